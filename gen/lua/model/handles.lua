-- The handle, transaction and callback types of a spec.
local Problems = require("util.problems")
local list = require("util.list")
local parts = require("model.parts")
local reserved = require("spec.reserved")
local roles = require("model.roles")
local types = require("model.types")

---@class Handle
---@field kind "handle"|"transaction"
---@field name string
---@field c_name string
---@field doc string
---@field declaration Declaration? Nil for OpaqueHandle, which every layer has.
---@field role string?
---@field raw Type Not for a transaction.
---@field fields Value[]
---@field has_registry boolean A descriptor has one, so that the layer can tell which it owns.
---@field is_found boolean A ref gives the registered handle.
---@field skips_superseded boolean
---@field raw_can_die boolean
---@field null_is_none boolean
---@field python string? Its class in cuda.bindings, where the spec names one.
---@field sample string? What makes one for the tests, where the spec or its role says.
---@field can_end_early boolean? Some function ends its resource while it is held.
---@field is_valid boolean

---@class Callback: Handle
---@field kind "callback"
---@field params Value[]

local handles = {}

--- The handle type. Where its own fault is reported already, the check fails in silence.
---@param type Type
---@return Handle
function handles.require_valid(type)
  local handle = type.declared --[[@as Handle]]
  if not handle.is_valid then
    Problems.fail_check()
  end
  return handle
end

---@param handle Handle
---@param name string
---@return Value?
function handles.field(handle, name)
  return list.find(handle.fields, function(field)
    return field.name == name
  end)
end

---@param type Type?
---@return boolean
function handles.is_context(type)
  return type ~= nil
    and type.kind == "handle"
    and type.declared.raw ~= nil
    and type.declared.raw.text == "CUcontext"
end

--- The handle type that a value of `type` keeps alive, if any.
---@param model Model
---@param type Type
---@return Handle?
function handles.held_by(model, type)
  if type.kind == "deallocation_stream" then
    return model.roles.stream
  end
  return type.kind == "handle" and type.declared --[[@as Handle]] or nil
end

---@param model Model
---@param handle Handle
---@param written string
local function add_field(model, handle, written)
  local declaration, default = written:match("^(.-)%s*=%s*(.*)$")
  local field = types.value(model, declaration or written)
  field.origin, field.default = "field", default
  reserved.check_variable(field.name, model)
  local type = field.type
  local is_scalar = type.category == "integer" or type.category == "enum"
  if not (is_scalar or type.kind == "handle" or type.kind == "deallocation_stream") then
    Problems.fail_check("the field '%s' must be an integer, an enum or a handle", field.name)
  elseif default and not (is_scalar and (default:find("^%-?%d+$") or default == "true")) then
    Problems.fail_check("the default of '%s' must be a whole number or true", field.name)
  elseif handles.field(handle, field.name) or field.name == "shared" then
    Problems.fail_check("the field name '%s' is taken", field.name)
  end
  table.insert(handle.fields, field)
end

---@param model Model
---@param handle Handle
local function complete(model, handle)
  local declaration = handle.declaration --[[@as Declaration]]
  local settings = declaration.settings
  local problems, before = model.problems, model.problems:count()
  handle.is_valid = problems:check(declaration, "raw", function()
    handle.raw = types.named(model, settings.raw)
    local category = handle.raw.category
    if handle.raw.kind ~= "plain" or category ~= "pointer" and category ~= "integer" then
      Problems.fail_check("the raw type must be a pointer or an integer, not '%s'", handle.raw.text)
    end
  end)
  for _, written in ipairs(settings.fields or {}) do
    handle.is_valid = problems:check(declaration, "fields", add_field, model, handle, written)
      and handle.is_valid
  end
  if settings.skips_superseded and not settings.registry then
    problems:at(declaration, "skips_superseded", "'skips_superseded' needs 'registry'")
  end
  if settings.python and not settings.python:find("^%a%w*%.%a[%w_]*$") then
    problems:at(declaration, "python", "'python' must read module.Class")
  end
  handle.is_valid = handle.is_valid and problems:count() == before
end

--- A deallocation stream is hand-written C, which needs a stream type.
---@param model Model
---@param handle Handle
local function include_field_types(model, handle)
  for _, field in ipairs(handle.fields) do
    if field.type.kind == "deallocation_stream" then
      handle.is_valid = model.problems:check(
        handle.declaration,
        "fields",
        parts.take_offer,
        model,
        field.type.text
      ) and handle.is_valid
    end
  end
end

---@param model Model
---@param kind string
---@param name string
---@param settings table The keys of its declaration.
---@return Handle
local function declare(model, kind, name, settings)
  -- The other fields are filled in once every type has its name.
  ---@diagnostic disable-next-line: missing-fields
  model.declared[name] = {
    kind = kind,
    name = name,
    c_name = model.prefix .. name,
    doc = settings.doc,
    role = settings.role,
    fields = {},
    has_registry = settings.registry or settings.role == "descriptor",
    is_found = settings.registry or false,
    skips_superseded = settings.skips_superseded or false,
    raw_can_die = settings.raw_can_die or false,
    null_is_none = settings.null_is_none or false,
    python = settings.python,
    sample = settings.tests and settings.tests.sample,
    is_valid = true,
  }
  return model.declared[name]
end

--- Names come first, so that declarations can refer to each other in any order.
---@param model Model
function handles.build(model)
  local doc = "Keeps something alive, and tells nothing about it. Any handle converts to one."
  model.handles[1] = declare(model, "handle", "OpaqueHandle", { doc = doc })
  model.handles[1].raw = types.named(model, "void *")
  local lists =
    { handle = model.handles, transaction = model.transactions, callback = model.callbacks }
  for _, declaration in ipairs(model.spec.declarations) do
    local word, name = declaration.word, declaration.name
    if
      lists[word]
      and model.problems:check(declaration, nil, reserved.check_symbol, name, model.spec.format)
    then
      local declared = declare(model, word, name, declaration.settings)
      declared.declaration = declaration
      table.insert(lists[word], declared)
    end
  end
  for index = 2, #model.handles do
    complete(model, model.handles[index])
  end
  for _, callback in ipairs(model.callbacks) do
    callback.params = types.params(model, callback.declaration) or {}
  end
  roles.assign(model)
  for _, handle in ipairs(model.handles) do
    include_field_types(model, handle)
  end
end

return handles
