-- What the box behind a handle holds, beside the raw value.
local Problems = require("util.problems")
local handles = require("model.handles")
local list = require("util.list")
local text = require("util.text")
local types = require("model.types")

--- One member of a function's box.
---@class Slot
---@field name string
---@field type Type
---@field source Argument
---@field is_field boolean Every box of the handle type has it.
---@field is_kept boolean It holds a reference.

local slots = {}

--- The slot that holds a field, or that a parameter or a local went into.
---@param fn Function
---@param value Value
---@param field Value? For a slot that holds this field of the parameter.
---@return Slot?
function slots.of(fn, value, field)
  return list.find(fn.slots, function(slot)
    if value.origin == "field" then
      return slot.is_field and slot.name == value.name
    end
    return slot.source.value == value and slot.source.field == field
  end)
end

---@param fn Function
---@param name string
---@return Value
function slots.field_named(fn, name)
  local field = handles.field(fn.handle, name)
  if not field then
    local hint = text.suggest(name, list.set(list.pluck(fn.handle.fields, "name")))
    Problems.fail_check("%s has no field '%s'%s", fn.handle.name, name, hint)
  end
  return field --[[@as Value]]
end

---@param model Model
---@param fn Function
---@param source Argument
---@param field Value? Where the handle type has a field for it.
function slots.keep(model, fn, source, field)
  local type, written = source.type, source.text
  local is_local = source.value and source.value.origin == "local"
  local target = field and handles.held_by(model, field.type)
  -- A local is a raw value, which is looked up as a handle of the field's type.
  local held = type
    and (is_local and target and target.raw == type and target or handles.held_by(model, type))
  if is_local and not field and type and type.text == "CUcontext" and model.roles.context then
    held = model.roles.context
    type = types.named(model, held.name)
  elseif is_local and not field then
    Problems.fail_check("'%s' can only be kept in a field", written)
  end
  if not (held or type and type.kind == "host") or source.operator or source.as_pointer then
    Problems.fail_check("'%s' cannot be kept: it is neither a handle nor a host object", written)
  elseif field and (not held or target ~= held) then
    Problems.fail_check(
      "the field '%s' is %s, and cannot keep '%s'",
      field.name,
      field.type.text,
      written
    )
  elseif not field and slots.of(fn, source.value, source.field) then
    Problems.fail_check("'%s' is kept twice", written)
  end
  table.insert(fn.slots, {
    name = field and field.name or written:gsub("%.", "_"),
    type = field and field.type or type,
    source = source,
    is_field = field ~= nil,
    is_kept = true,
  })
end

--- What a release can name. A field hides a parameter of its name.
---@param fn Function
---@return Scope
function slots.release_scope(fn)
  local values = { raw = { name = "raw", type = fn.handle.raw, origin = "raw" } }
  for _, group in ipairs({ fn.params, fn.locals, fn.handle.fields }) do
    for _, value in ipairs(group) do
      values[value.name] = value
    end
  end
  for _, slot in ipairs(fn.slots) do
    local value = slot.source.value
    values[slot.name] = value and value.origin == "stored" and value or values[slot.name]
  end
  return { values = values, declaration = fn.declaration, is_release = true }
end

--- A release runs long after the call, so whatever it names has to be in the box.
---@param model Model
---@param fn Function
---@param value Value
function slots.save_for_release(model, fn, value)
  if value.origin ~= "param" and value.origin ~= "local" or slots.of(fn, value) then
    return
  end
  local source = { text = value.name, value = value, type = value.type }
  if value.type.kind == "handle" or value.type.kind == "host" then
    slots.keep(model, fn, source)
    return
  elseif value.direction == "out" then
    Problems.fail_check(
      "the release cannot use the output '%s': store it in a field, and use that",
      value.name
    )
  elseif value.type.pointers > 0 and value.type.base ~= "void" then
    Problems.fail_check(
      "the release cannot use '%s': what it points to may be gone by then",
      value.name
    )
  end
  table.insert(
    fn.slots,
    { name = value.name, type = value.type, source = source, is_field = false, is_kept = false }
  )
end

return slots
