-- The families that handlegen ships, and which of them each one needs.
local Problems = require("util.problems")
local host = require("host")
local list = require("util.list")
local load = require("spec.load")
local text = require("util.text")

local families = {}

--- Every spec has these files, so they are no families.
families.COMMON_FILES = { "errors.lua", "layer.lua", load.LOCK }

--- The keys whose values are sentences, in which a name is only mentioned.
local PROSE = list.set({ "doc", "no_release", "reason" })

--- The files of the default spec.
---@return table<string, string>
function families.shipped_files()
  return host.embedded("spec/")
end

---@param value any
---@param words table<string, boolean>
local function gather_words(value, words)
  if type(value) == "string" then
    for word in value:gmatch("[%a_][%w_]*") do
      words[word] = true
    end
  elseif type(value) == "table" then
    for key, inner in pairs(value) do
      gather_words(not PROSE[key] and inner, words)
    end
  end
end

--- A runtime part names types too, through its roles and those of the parts below it.
---@param part Part
---@param all_parts table<string, Part>
---@param words table<string, boolean>
local function gather_role_types(part, all_parts, words)
  for _, role in ipairs(part.role) do
    gather_words(role.settings.type, words)
  end
  for _, name in ipairs(part.parts) do
    gather_role_types(all_parts[name], all_parts, words)
  end
end

---@param declaration Declaration
---@param all_parts table<string, Part>
---@return string[]
local function names_used_by(declaration, all_parts)
  local words = {}
  gather_words(declaration.settings, words)
  for name, part in pairs(all_parts) do
    local offered = list.concat(part.offers, list.pluck(list.concat(part.step, part.body), "name"))
    local is_used = declaration.word == "runtime" and declaration.name == name
      or list.find(offered, function(offer)
        return words[offer]
      end)
    if is_used then
      gather_role_types(part, all_parts, words)
    end
  end
  return list.keys(words)
end

--- OpaqueHandle is built in, so it counts as given by a function that makes one.
---@param declaration Declaration
---@return string[]
function families.names_given_by(declaration)
  local makes_opaque = declaration.word == "wrap" and declaration.settings.returns == "OpaqueHandle"
  return list.of(declaration.name, makes_opaque and "OpaqueHandle" or nil)
end

--- Gives the files of the wanted families and of all that they need, in name order.
---@param wanted string[]
---@param present table<string, boolean> The names that the spec declares already.
---@param vocabulary Vocabulary
---@param all_parts table<string, Part>
---@return string[]
function families.with_needs(wanted, present, vocabulary, all_parts)
  local shipped, common = families.shipped_files(), list.set(families.COMMON_FILES)
  local declared_in, home_of = {}, {}
  for _, file in ipairs(list.keys(shipped)) do
    if not common[file] then
      local source = { name = file, path = file, text = shipped[file] }
      local family = file:sub(1, -#".lua" - 1)
      declared_in[family] = load.declarations({ source }, vocabulary, Problems.new())
      for _, declaration in ipairs(declared_in[family]) do
        for _, name in ipairs(families.names_given_by(declaration)) do
          home_of[name] = family
        end
      end
    end
  end

  local chosen, pending = {}, list.concat(wanted)
  for _, family in ipairs(pending) do
    if not declared_in[family] then
      Problems.exit_now(
        "handlegen",
        nil,
        ("unknown family '%s'%s. The families are %s"):format(
          family,
          text.suggest(family, declared_in),
          table.concat(list.keys(declared_in), ", ")
        )
      )
    end
    for _, declaration in ipairs(not chosen[family .. ".lua"] and declared_in[family] or {}) do
      for _, name in ipairs(names_used_by(declaration, all_parts)) do
        list.extend(pending, { not present[name] and home_of[name] or nil })
      end
    end
    chosen[family .. ".lua"] = true
  end
  return list.keys(chosen)
end

return families
