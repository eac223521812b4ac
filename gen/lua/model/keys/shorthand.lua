local Problems = require("util.problems")
local list = require("util.list")
local reserved = require("spec.reserved")

--- A macro for C that takes a function's owners last, as handles of any type that it only borrows.
---@class Shorthand
---@field name string
---@field owners Parameter[] The opaque handles, or the array of them and its length.
---@field others Parameter[]
---@field is_array boolean

local MOST_OWNERS = 8

---@param reading Reading
local function check(reading)
  local model, fn = reading.model, reading.fn
  local name = fn.declaration.settings.shorthand
  if not name then
    return
  end
  reserved.check_symbol(name, model.spec.format)
  local owners, others = {}, {}
  for position, parameter in ipairs(fn.parameters) do
    local is_owner = parameter.type.text == "OpaqueHandle" and not parameter.is_pointer
    local is_length = position > 1 and fn.parameters[position - 1].type.element
    table.insert((is_owner or parameter.type.element or is_length) and owners or others, parameter)
  end
  local is_array = #owners == 2 and owners[1].type.element ~= nil
  local optional = list.pluck(list.pluck(owners, "value"), "optional")
  if not is_array and (#owners == 0 or #owners > MOST_OWNERS or #optional < #owners) then
    local message =
      "'shorthand' needs up to %d optional OpaqueHandles, or one array of them and its length"
    Problems.fail_check(message, MOST_OWNERS)
  end
  -- A function of the spec's own keeps its name, also beside a family that has gained this one.
  local is_taken = list.find(model.spec.declarations, function(other)
    return other.name == name
      or other ~= fn.declaration and (other.settings or {}).shorthand == name
  end)
  if is_taken and not fn.declaration.source.is_shipped then
    Problems.fail_check("'%s' is taken at %s:%d", name, is_taken.source.path, is_taken.line)
  end
  fn.shorthand_form = not is_taken
      and { name = name, owners = owners, others = others, is_array = is_array }
    or nil
end

---@type FunctionKey
return {
  words = "status",
  shape = "name",
  doc = "The name of a macro for C that calls the function. It takes the other parameters first, and then the owners: handles of any type, which it only borrows. An array becomes up to eight of them.",
  example = '"keep"',
  check = check,
}
