-- The handle, transaction and callback types of a spec.
local Problems = require("util.problems")
local list = require("util.list")
local reserved = require("spec.reserved")
local types = require("model.types")

---@class Handle
---@field kind "handle"|"transaction"
---@field name string
---@field doc string
---@field declaration Declaration? Nil for OpaqueHandle, which every layer has.
---@field settings table The keys of its declaration.
---@field raw Type Not for a transaction.
---@field fields Value[]
---@field is_valid boolean

---@class Callback
---@field kind "callback"
---@field name string
---@field doc string
---@field declaration Declaration
---@field params Value[]

local handles = {}

--- Rejects a handle type whose own fault is reported already.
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

--- The handle type that a value of `type` keeps alive, if any.
---@param model Model
---@param type Type
---@return Handle?
function handles.held_by(model, type)
  if type.kind == "deallocation_stream" then
    return model.handle_of_raw.CUstream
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
  reserved.check_variable(field.name)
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
  local problems, before = model.problems, model.problems:count()
  handle.is_valid = problems:check(declaration, "raw", function()
    handle.raw = types.named(model, handle.settings.raw)
    local category = handle.raw.category
    if handle.raw.kind ~= "plain" or category ~= "pointer" and category ~= "integer" then
      Problems.fail_check("the raw type must be a pointer or an integer, not '%s'", handle.raw.text)
    end
    local rival = model.handle_of_raw[handle.raw.text]
    if handle.raw.text:find("^CU") and not (rival and rival.name < handle.name) then
      model.handle_of_raw[handle.raw.text] = handle
    end
  end)
  for _, written in ipairs(handle.settings.fields or {}) do
    handle.is_valid = problems:check(declaration, "fields", add_field, model, handle, written)
      and handle.is_valid
  end
  if handle.settings.skips_superseded and not handle.settings.registry then
    problems:at(declaration, "skips_superseded", "'skips_superseded' needs 'registry'")
  end
  if handle.settings.python and not handle.settings.python:find("^%a%w*%.%a[%w_]*$") then
    problems:at(declaration, "python", "'python' must read module.Class")
  end
  handle.is_valid = handle.is_valid and problems:count() == before
end

---@param model Model
local function check_deallocation_streams(model)
  local stream = model.handle_of_raw.CUstream
  for _, handle in ipairs(model.handles) do
    for _, field in ipairs(handle.fields) do
      if field.type.kind == "deallocation_stream" and not stream then
        handle.is_valid = false
        if not next(model.spec.broken) then
          model.problems:at(handle.declaration, "fields", "no handle type wraps CUstream")
        end
      end
    end
  end
end

--- Names come first, so that declarations can refer to each other in any order.
---@param model Model
function handles.build(model)
  ---@type Handle
  local opaque = {
    kind = "handle",
    name = "OpaqueHandle",
    doc = "Keeps something alive, and tells nothing about it. Any handle converts to one.",
    settings = {},
    raw = types.named(model, "void *"),
    fields = {},
    is_valid = true,
  }
  model.handles, model.declared.OpaqueHandle = { opaque }, opaque
  local lists =
    { handle = model.handles, transaction = model.transactions, callback = model.callbacks }
  for _, declaration in ipairs(model.spec.declarations) do
    local word, name = declaration.word, declaration.name
    if lists[word] and model.problems:check(declaration, nil, reserved.check_symbol, name) then
      local declared = {
        kind = word,
        name = name,
        doc = declaration.body.doc,
        declaration = declaration,
        settings = declaration.body,
        fields = {},
        is_valid = true,
      }
      model.declared[name] = declared
      table.insert(lists[word], declared)
    end
  end
  for index = 2, #model.handles do
    complete(model, model.handles[index])
  end
  check_deallocation_streams(model)
  for _, callback in ipairs(model.callbacks) do
    callback.params = types.params(model, callback.declaration) or {}
  end
end

return handles
