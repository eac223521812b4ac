local Problems = require("util.problems")
local slots = require("model.slots")

---@param reading Reading
---@param name string
local function read(reading, name)
  local fn = reading.fn
  local field = slots.field_named(fn, name)
  if not fn.handle.has_registry or field.type.kind ~= "handle" then
    Problems.fail_check("'reuses' needs a type with a registry, and a field that holds a handle")
  elseif #fn.actions > 0 and (not fn.no_release or fn.unregistered) then
    Problems.fail_check("with 'create', 'reuses' needs a registered handle that has no release")
  end
  fn.reuses = field
end

---@type FunctionKey
return {
  words = "factory wrap",
  shape = "name",
  doc = "If the registry already has a handle of this raw value, and this field of it is set, the function gives that handle instead of a new one. `create_stream_handle_with_owner` uses it to recognise a stream that the layer made, since only those have a `context`.",
  example = '"context"',
  read = read,
  trait = function(fn)
    return fn.reuses and "reuses a handle with its " .. fn.reuses.name
  end,
}
