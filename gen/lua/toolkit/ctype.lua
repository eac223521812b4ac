-- C types, in one spelling however a header or a spec wrote them.
local list = require("util.list")
local text = require("util.text")

---@class CType
---@field base string
---@field const boolean Of the base.
---@field pointers integer
---@field text string

local ctype = {}

local INTEGER_WORDS = list.set(text.words("signed unsigned char short int long"))
local TAGS = list.set({ "struct", "union", "enum" })

---@type table<string, "integer"|"real"|"void">
ctype.BUILTIN = { void = "void", float = "real", double = "real" }
for name in
  ([[bool,char,signed char,unsigned char,short,unsigned short,int,unsigned int,long,unsigned long,
long long,unsigned long long,size_t,intptr_t,uintptr_t,int8_t,int16_t,int32_t,int64_t,uint8_t,
uint16_t,uint32_t,uint64_t]]):gmatch("[^,\n]+")
do
  ctype.BUILTIN[name] = "integer"
end

---@param base string
---@param const boolean
---@param pointers integer
---@return CType
function ctype.make(base, const, pointers)
  local stars = pointers > 0 and " " .. ("*"):rep(pointers) or ""
  local spelled = (const and "const " or "") .. base .. stars
  return { base = base, const = const, pointers = pointers, text = spelled }
end

---@param counts table<string, integer>
---@return string
local function integer_name(counts)
  local size = counts.char and "char"
    or counts.short and "short"
    or counts.long and (counts.long > 1 and "long long" or "long")
    or "int"
  return (counts.unsigned and "unsigned " or counts.signed and counts.char and "signed " or "")
    .. size
end

---@param declaration string
---@return CType?, string? name
local function parse(declaration)
  local spaced = declaration:gsub("%[[^%]]*%]", " * "):gsub("%*", " * ")
  local base, name, tag, counts
  local const, pointers = false, 0
  for word in spaced:gmatch("%S+") do
    if word == "*" then
      pointers = pointers + 1
    elseif word == "const" then
      const = const or pointers == 0
    elseif not word:find("^[%a_][%w_]*$") or name then
      return nil
    elseif INTEGER_WORDS[word] and not base and pointers == 0 then
      counts = counts or {}
      counts[word] = (counts[word] or 0) + 1
    elseif TAGS[word] and not base and not counts then
      tag = word .. " "
    elseif not base and not counts and pointers == 0 then
      base = (tag or "") .. word
    elseif word ~= "__restrict" and word ~= "__restrict__" then
      name = word
    end
  end
  base = counts and integer_name(counts) or base
  return base and ctype.make(base, const and pointers > 0, pointers), name
end

---@type table<string, { [1]: CType?, [2]: string? }>
local parsed = {}

--- Reads a type, and the name after it if there is one. The result is shared: never change it.
---@param declaration string
---@return CType?, string? name
function ctype.parse(declaration)
  local result = parsed[declaration]
  if not result then
    result = { parse(declaration) }
    parsed[declaration] = result
  end
  return result[1], result[2]
end

--- Reads a list of parameters, which may be "void". Nil where one cannot be read.
---@param declarations string
---@return CType[]? types
---@return string[] names
function ctype.parse_list(declarations)
  local types, names = {}, {}
  if not declarations:find("^%s*void%s*$") and declarations:find("%S") then
    for declaration in (declarations .. ","):gmatch("([^,]*),") do
      local type, name = ctype.parse(declaration)
      if not type then
        return nil, names
      end
      types[#types + 1] = type
      names[#types] = name or ("argument" .. #types)
    end
  end
  return types, names
end

--- "int x" or "int *x".
---@param spelled string
---@param name string
---@return string
function ctype.declare(spelled, name)
  return spelled:sub(-1) == "*" and spelled .. name or spelled .. " " .. name
end

--- `type` without the typedef in its base. `definitions` are already free of typedefs.
---@param type CType
---@param definitions table<string, string>
---@return CType
function ctype.resolve(type, definitions)
  local definition = definitions[type.base] and ctype.parse(definitions[type.base])
  if not definition then
    return type
  end
  return ctype.make(definition.base, type.const, type.pointers + definition.pointers)
end

return ctype
