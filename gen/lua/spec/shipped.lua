-- The families that handlegen ships, and what each of their declarations needs of the others.
local Problems = require("util.problems")
local host = require("host")
local list = require("util.list")
local load = require("spec.load")
local mentions = require("spec.mentions")
local shapes = require("spec.shapes")
local text = require("util.text")

---@class Shipped
---@field families table<string, Declaration[]> By family.
---@field private named table<string, Declaration> Its types and functions, and what amends them.
---@field private parts table<string, Part>
local Shipped = {}
Shipped.__index = Shipped

--- Every spec has these files, so they are no families.
Shipped.COMMON_FILES = { "errors.lua", "layer.lua", load.LOCK }

--- The default spec, and the families that it leaves out.
Shipped.FOLDERS = { "spec/", "libraries/" }

local TYPE_WORDS = list.set({ "handle", "transaction", "callback" })
local MAKER_WORDS = list.set({ "factory", "wrap", "ref", "constant" })

--- These come with any other declaration of their family.
local FAMILY_WORDS = list.set({ "api", "resource" })

---@param declaration Declaration
---@return string
function Shipped.family_of(declaration)
  return (declaration.source.name:gsub("%.lua$", ""))
end

--- The names of the default spec's families.
---@return string[]
function Shipped.default_families()
  local common = list.set(Shipped.COMMON_FILES)
  return list.filter_map(list.keys(host.embedded("spec/")), function(file)
    return not common[file] and file:match("^(.*)%.lua$")
  end)
end

---@param vocabulary Vocabulary
---@param parts table<string, Part>
---@return Shipped
function Shipped.read(vocabulary, parts)
  local self = setmetatable({ families = {}, named = {}, parts = parts }, Shipped)
  local common = list.set(Shipped.COMMON_FILES)
  for _, folder in ipairs(Shipped.FOLDERS) do
    for _, source in ipairs(load.shipped(folder)) do
      for _, declaration in
        ipairs(
          not common[source.name] and load.declarations({ source }, vocabulary, Problems.new())
            or {}
        )
      do
        local family = Shipped.family_of(declaration)
        self.families[family] = list.concat(self.families[family] or {}, { declaration })
        self.named[declaration.name] = not FAMILY_WORDS[declaration.word] and declaration or nil
      end
    end
  end
  return self
end

--- The declarations that a family's or a function's name stands for, or nil and a message.
---@param name string
---@return Declaration[]?
---@return string?
function Shipped:find(name)
  if self.families[name] or self.named[name] then
    return self.families[name] or { self.named[name] }
  end
  local hint = text.suggest(name, list.merge(self.families, self.named))
  return nil,
    ("unknown family '%s'%s. The families are %s"):format(
      name,
      hint,
      table.concat(list.keys(self.families), ", ")
    )
end

--- A runtime part names types too, through its roles and those of the parts below it.
---@private
---@param part Part
---@param names string[] Gains them.
function Shipped:add_role_types(part, names)
  list.extend(names, list.pluck(list.pluck(part.role, "settings"), "type"))
  for _, other in ipairs(part.parts) do
    self:add_role_types(self.parts[other], names)
  end
end

--- The names that a declaration cannot do without. A type's sample counts only where it is taken.
---@private
---@param declaration Declaration
---@return string[]
function Shipped:names_needed_by(declaration)
  local settings = list.merge(declaration.settings or {})
  settings.tests = not TYPE_WORDS[declaration.word] and settings.tests or nil
  local mentioned = mentions({ settings })
  local names = list.keys(mentioned)
  for name, part in pairs(self.parts) do
    local offered = list.concat(part.offers, list.pluck(list.concat(part.step, part.body), "name"))
    local is_used = declaration.word == "runtime" and declaration.name == name
      or list.find(offered, function(offer)
        return mentioned[offer]
      end)
    if is_used then
      self:add_role_types(part, names)
    end
  end
  return list.extend(
    names,
    list.of(
      declaration.word == "api" and "choose_library_copy",
      settings.reset_by and "destroy_library_spares"
    )
  )
end

--- The declarations that one needs directly, but for those whose names are present.
---@param declaration Declaration
---@param present table<string, boolean>
---@return Declaration[]
function Shipped:needs_of(declaration, present)
  return list.filter_map(self:names_needed_by(declaration), function(name)
    return not present[name] and self.named[name]
  end)
end

--- A function that takes a handle is of no use, and cannot be tested, unless another gives one.
---@private
---@param type string
---@param chosen Declaration[]
---@return Declaration?
function Shipped:missing_maker(type, chosen)
  local function makes_it(declaration)
    return MAKER_WORDS[declaration.word] and declaration.settings.returns == type
  end
  local declared = self.named[type]
  local sample = declared and declared.settings.tests and self.named[declared.settings.tests.sample]
  if sample or declared and declared.word ~= "handle" or list.find(chosen, makes_it) then
    return sample
  end
  local home = declared and self.families[Shipped.family_of(declared)] or self.families.opaque
  return list.find(home, makes_it)
end

--- These declarations and all that they need, in the order of their files and lines.
---@param wanted Declaration[]
---@param own Declaration[] The spec's, whose names are never taken from here.
---@param takes_whole_families boolean
---@return Declaration[]
function Shipped:with_needs(wanted, own, takes_whole_families)
  local chosen, is_chosen, present = {}, {}, {}
  for _, declaration in ipairs(own) do
    present[tostring(declaration.name)] = true
  end
  local function take(declaration)
    if not declaration or is_chosen[declaration] then
      return
    end
    is_chosen[declaration] = true
    table.insert(chosen, declaration)
    for _, relative in ipairs(self.families[Shipped.family_of(declaration)]) do
      take(
        (takes_whole_families or FAMILY_WORDS[relative.word] and not present[relative.name])
            and relative
          or nil
      )
    end
    for _, needed in ipairs(self:needs_of(declaration, present)) do
      take(needed)
    end
  end
  for _, declaration in ipairs(wanted) do
    take(declaration)
  end
  local function take_makers_for(declaration)
    local params = declaration.word ~= "callback" and (declaration.settings or {}).params
    for _, param in ipairs(shapes.codes.fits(params) and params or {}) do
      local type = param:match("^([%w_]+) [%w_]+$") or param:match("^inout ([%w_]+)")
      local is_ours = type == "OpaqueHandle" or is_chosen[self.named[type]]
      local maker = is_ours and self:missing_maker(type, list.concat(own, chosen))
      take(maker and not present[maker.name] and maker or nil)
    end
  end
  for _, declaration in ipairs(takes_whole_families and {} or own) do
    take_makers_for(declaration)
  end
  for _, declaration in ipairs(chosen) do
    take_makers_for(declaration)
  end
  table.sort(chosen, function(a, b)
    if a.source ~= b.source then
      return a.source.name < b.source.name
    end
    return a.line < b.line
  end)
  return chosen
end

return Shipped
