-- The types that a spec can name, and parameters declared with them.
local Problems = require("util.problems")
local ctype = require("toolkit.ctype")
local library_type = require("model.library_types")
local list = require("util.list")
local reserved = require("spec.reserved")
local text = require("util.text")

---@alias TypeKind "plain"|"handle"|"transaction"|"callback"|"host"|"deallocation_stream"

---@class Type: CType
---@field kind TypeKind Of the base.
---@field declared Handle|Callback|nil For a handle, a transaction or a callback.
---@field category "integer"|"real"|"void"|"enum"|"pointer"|"record" Of the whole type.
---@field element Handle? For an array of handles, which is passed as it is.
---@field resolved CType
---@field c_name string How C spells it.
---@field written string As a spec does. For a library's type, `text` is what that stands for.
---@field library LibraryType?

---@class Value
---@field name string
---@field type Type For an output, what it points to.
---@field origin "param"|"local"|"field"|"raw"|"out"
---@field direction "in"|"out"|"inout"|nil
---@field optional boolean?
---@field default string? For a field, or a parameter that C++ may leave out.
---@field given_by Call? For a local.

local types = {}

local BUILT_IN_KINDS = { HostObject = "host", DeallocationStream = "deallocation_stream" }

--- The lock has only what the spec named of a library when `update` last ran.
---@param model Model
---@return string
function types.advice(model)
  return model.spec.by_word.api[1] and "; if it is a library's, run 'handlegen update'" or ""
end

---@param model Model
---@param name string
local function reject_unknown(model, name)
  if model.spec.broken[name] then
    Problems.fail_check()
  end
  local known = {}
  for _, names in ipairs({ model.declared, model.toolkit.types, ctype.BUILTIN, BUILT_IN_KINDS }) do
    for key in pairs(names) do
      known[key] = true
    end
  end
  Problems.fail_check("unknown type '%s'%s%s", name, text.suggest(name, known), types.advice(model))
end

---@param model Model
---@param written CType
---@return Type
function types.of(model, written)
  local type = model.types[written.text]
  if type then
    return type
  end
  local base, declared = written.base, model.declared[written.base]
  local kind = declared and declared.kind or BUILT_IN_KINDS[base] or "plain"
  local library = kind == "plain" and library_type(model, written) or nil
  if library and library.driver_name then
    return types.of(model, ctype.make(library.driver_name, written.const, written.pointers))
  elseif kind == "plain" and not (library or ctype.BUILTIN[base] or model.toolkit.types[base]) then
    reject_unknown(model, base)
  end
  local resolved = library and library.resolved or ctype.resolve(written, model.toolkit.types)
  local is_pointer = resolved.pointers > 0 or kind == "host" or kind == "callback"
  type = ctype.make(base, written.const, written.pointers) --[[@as Type]]
  type.kind, type.declared, type.resolved = kind, declared, resolved
  type.written, type.library, type.text =
    type.text, library, library and library.spelled or type.text
  type.c_name = kind == "plain" and type.text
    or kind == "host" and "void *"
    or model.prefix .. type.text
  if base == "OpaqueHandle" and written.const and written.pointers == 1 then
    type.kind, type.declared, type.element = "plain", nil, declared
    type.c_name = ("const %s *"):format(declared.c_name)
  end
  type.category = is_pointer and "pointer"
    or ctype.BUILTIN[resolved.base]
    or resolved.base:find("^enum ") and "enum"
    or "record"
  model.types[written.text] = type
  return type
end

---@param model Model
---@param spelled string
---@return Type
function types.named(model, spelled)
  local written, name = ctype.parse(spelled)
  if not written or name then
    Problems.fail_check("'%s' is not a type", spelled)
  end
  return types.of(model, written --[[@as CType]])
end

---@param model Model
---@param type Type
---@param change integer
---@return Type
function types.with_pointers(model, type, change)
  local pointers = type.pointers + change
  return types.of(model, ctype.make(type.base, type.const and pointers > 0, pointers))
end

--- Reads "[out|inout] Type name".
---@param model Model
---@param declaration string
---@return Value
function types.value(model, declaration)
  local direction, rest = declaration:match("^%s*(%a+)%s(.*)")
  if direction ~= "out" and direction ~= "inout" then
    direction, rest = "in", declaration
  end
  local written, name = ctype.parse(rest)
  if not (written and name) then
    Problems.fail_check("'%s' is not a type followed by a name", declaration)
  end
  ---@cast name string
  local type = types.of(model, written --[[@as CType]])
  if direction ~= "in" then
    if type.pointers == 0 or type.const then
      Problems.fail_check("'%s' is an output, so it must be a pointer to non-const", name)
    end
    type = types.with_pointers(model, type, -1)
  end
  if type.category == "void" or type.kind ~= "plain" and type.pointers > 0 then
    Problems.fail_check("'%s' cannot have the type '%s'", name, type.text)
  elseif type.library and type.library.record then
    Problems.fail_check(
      "the layer has no header that defines %s, so take '%s' as a pointer to it",
      type.written,
      name
    )
  end
  return { name = name, type = type, direction = direction, origin = "param" }
end

---@param value Value
local function check_direction(value)
  local kind = value.type.kind
  local allowed = kind == "plain" and value.direction ~= "inout"
    or kind == "handle" and value.direction ~= "inout"
    or kind == "transaction" and value.direction ~= "in"
    or (kind == "host" or kind == "callback") and value.direction == "in"
  if not allowed then
    Problems.fail_check("'%s' cannot be an '%s' %s", value.name, value.direction, value.type.text)
  end
end

--- Reads the `params` of a declaration. Nil where any is wrong.
---@param model Model
---@param declaration Declaration
---@param translate (fun(model: Model, written: string): string)? For a runtime part's declaration.
---@return Value[]?
function types.params(model, declaration, translate)
  local seen, is_valid = {}, true
  -- Hand-written functions have no generated variables for a name to collide with.
  local is_generated = declaration.word ~= "procedure" and declaration.word ~= "step"
  local params = list.filter_map(declaration.settings.params or {}, function(written)
    local value
    is_valid = model.problems:check(declaration, "params", function()
      value = types.value(model, translate and translate(model, written) or written)
      if not translate and (is_generated or value.name ~= "status") then
        reserved.check_variable(value.name, model)
      end
      check_direction(value)
      if seen[value.name] then
        Problems.fail_check("two parameters are named '%s'", value.name)
      end
      seen[value.name] = true
    end) and is_valid
    return value
  end)
  return is_valid and params or nil
end

--- Whether a value of type `given` can be passed as `wanted`, with no conversion.
---@param given Type
---@param wanted Type
---@return boolean
function types.fits(given, wanted)
  if given.kind ~= "plain" or wanted.kind ~= "plain" then
    return given == wanted
  end
  local a, b = given.resolved, wanted.resolved
  if wanted.library and b.base:find("^enum ") and b.pointers == 0 and given.text == "int" then
    return true
  end
  -- CUdeviceptr and CUtexObject are one C type, and never the same thing.
  local are_rivals = given.base ~= wanted.base
    and given.base:find("^CU")
    and wanted.base:find("^CU")
  return a.base == b.base
    and a.pointers == b.pointers
    and (b.const or not a.const)
    and not (are_rivals and ctype.BUILTIN[a.base])
end

--- Whether `void *` stands for a library's pointer, as it does in a handle that names no header.
---@param given Type
---@param wanted Type
---@return boolean
function types.stands_in_for(given, wanted)
  return wanted.library ~= nil
    and given.kind == "plain"
    and given.resolved.base == "void"
    and given.resolved.pointers == wanted.resolved.pointers
    and wanted.resolved.pointers > wanted.pointers
end

return types
