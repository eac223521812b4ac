-- The types and functions in the preprocessed cuda.h and cudaTypedefs.h.
local ctype = require("toolkit.ctype")

---@class Prototype
---@field name string Without a version suffix.
---@field order integer The symbol's suffix, or the typedef's version.
---@field symbol string? Not for a typedef.
---@field params string As written.
---@field found ScannedDeclaration

---@class Prototypes
---@field version integer?
---@field types table<string, string>
---@field functions table<string, LockedFunction>
---@field unreadable table<string, ScannedDeclaration> By the function that it mentions.

---@param spaced string
---@param types table<string, string>
local function read_typedef(spaced, types)
  local callback = spaced:match("^typedef [^(]*%( %* ([%w_]+) %)")
  if callback then
    types[callback] = "function *"
    return
  end
  local tag, name = spaced:match("^typedef (%a+) {} ([%w_]+)$")
  local plain = tag and ("%s %s %s"):format(tag, name, name) or spaced:sub(9):gsub(" {}", "")
  local type, alias = ctype.parse(plain)
  if type and alias then
    types[alias] = ctype.resolve(type, types).text
  end
end

local UNREADABLE = "?"

--- The type of a parameter, with the plain name that stands for a versioned type if one does.
---@param written string
---@param types table<string, string>
---@return string
local function spell(written, types)
  local param = ctype.parse(written)
  if not param then
    return UNREADABLE
  end
  local plain = param.base:match("^(.*)_v%d+$")
  if plain and types[plain] == types[param.base] then
    return ctype.make(plain, param.const, param.pointers).text
  end
  local is_known = types[param.base] or ctype.BUILTIN[param.base] or param.base:find(" ")
  return is_known and param.text or UNREADABLE
end

--- Gives a function from a prototype to its parameter types, or to nil if it cannot be read.
---@param types table<string, string>
---@return fun(prototype: Prototype): string?
local function normalizer(types)
  local spellings = setmetatable({}, {
    __index = function(known, written)
      known[written] = " " .. spell(written, types)
      return known[written]
    end,
  })
  return function(prototype)
    local params = prototype.params:gsub("[^,]+", spellings):sub(2)
    return params == "void" and "" or not params:find(UNREADABLE, 1, true) and params or nil
  end
end

---@param a Prototype
---@param b Prototype
---@return boolean
local function newest_first(a, b)
  return a.order > b.order
end

--- Symbols and typedefs of one prototype pair up from the newest, which cuda.h never drops.
---@param result Prototypes
---@param normalize fun(prototype: Prototype): string?
---@param typedefs Prototype[]
---@param symbols Prototype[]
---@param selected_symbol string
---@return LockedFunction
local function pair_up(result, normalize, typedefs, symbols, selected_symbol)
  table.sort(typedefs, newest_first)
  table.sort(symbols, newest_first)
  local name, found = typedefs[1].name, typedefs[1].found
  ---@type LockedFunction
  local locked = { name = name, variants = {}, file = found.file, line = found.line }
  for _, typedef in ipairs(typedefs) do
    local params = normalize(typedef)
    if params then
      table.insert(locked.variants, 1, { version = typedef.order, symbol = false, params = params })
    else
      result.unreadable[name] = typedef.found
    end
  end
  for _, symbol in ipairs(symbols) do
    local params = normalize(symbol)
    local is_selected = symbol.symbol == selected_symbol
    if not params then
      result.unreadable[name] = symbol.found
    elseif is_selected then
      locked.file, locked.line, locked.written = symbol.found.file, symbol.found.line, symbol.params
      locked.deprecated = symbol.found.deprecated or nil
    end
    for index = #locked.variants, 1, -1 do
      local variant = locked.variants[index]
      if variant.params == params and not variant.symbol then
        variant.symbol = symbol.symbol
        locked.selected = is_selected and variant.version or locked.selected
        break
      end
    end
  end
  return locked
end

---@param groups table<string, Prototype[]>
---@param prototype Prototype
local function add(groups, prototype)
  local group = groups[prototype.name] or {}
  groups[prototype.name] = group
  for _, other in ipairs(group) do
    if other.order == prototype.order then
      return
    end
  end
  group[#group + 1] = prototype
end

---@param declarations ScannedDeclaration[]
---@return Prototypes
return function(declarations)
  ---@type Prototypes
  local result = { types = {}, functions = {}, unreadable = {} }
  local typedefs, symbols, renamed = {}, {}, {}
  for _, found in ipairs(declarations) do
    local spaced = found.text
    local symbol, params = spaced:match("^CUresult (cu[%w_]+) %((.*)%)$")
    local pfn = spaced:find("PFN_cu", 1, true)
    if symbol then
      local name, suffix = symbol:match("^(.*)_v(%d+)$")
      local order = math.tointeger(suffix) or 1
      add(
        symbols,
        { name = name or symbol, order = order, symbol = symbol, params = params, found = found }
      )
    elseif spaced:byte() == 35 then
      local name, value = spaced:match("^#define ([%w_]+) (.*)")
      if name == "CUDA_VERSION" then
        result.version = math.tointeger(tonumber(value))
      elseif name and name:find("^cu%u") then
        renamed[name] = value:match("%f[%w_]" .. name .. "[%w_]*")
      end
    elseif pfn then
      local name, version, rest = spaced:match("^PFN_(cu[%w_]-)_v(%d+)(.*)", pfn)
      params = name and spaced:find("^typedef CUresult %( %* P") and rest:match("^ %) %((.*)%)$")
      if params and #version < 10 then
        add(
          typedefs,
          { name = name, order = math.tointeger(version) or 0, params = params, found = found }
        )
      elseif name and not rest:find("^_pt") then
        result.unreadable[name] = found
      end
    elseif spaced:find("^typedef ") then
      read_typedef(spaced, result.types)
    else
      for name in spaced:gmatch("%f[%w_](cu%u[%w_]*)") do
        result.unreadable[name:gsub("_v%d+$", "")] = found
      end
    end
  end
  local normalize = normalizer(result.types)
  for name, group in pairs(typedefs) do
    local locked = pair_up(result, normalize, group, symbols[name] or {}, renamed[name] or name)
    result.functions[name] = locked.variants[1] and locked
  end
  return result
end
