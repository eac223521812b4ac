local Problems = require("util.problems")
local handles = require("model.handles")
local list = require("util.list")
local text = require("util.text")

---@param reading Reading
---@param name string
local function read(reading, name)
  local fn = reading.fn
  local param = fn.params[1]
  if #fn.params ~= 1 or param.type.kind ~= "handle" or param.direction ~= "in" then
    Problems.fail_check("an accessor takes one handle")
  end
  local handle = handles.require_valid(param.type)
  fn.field = handles.field(handle, name)
  if not fn.field then
    local hint = text.suggest(name, list.set(list.pluck(handle.fields, "name")))
    Problems.fail_check("%s has no field '%s'%s", handle.name, name, hint)
  end
  local held = handles.held_by(reading.model, fn.field.type)
  if held ~= fn.handle or not held and fn.field.type ~= fn.returns then
    Problems.fail_check("the field '%s' is %s, not %s", name, fn.field.type.text, fn.returns.text)
  end
end

---@type FunctionKey
return {
  words = "accessor",
  shape = "name",
  doc = "The field of the handle that the accessor reads.",
  example = '"context"',
  required = true,
  read = read,
}
