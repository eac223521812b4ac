-- The macro for C that a body offers. It takes a function's owners last, as handles of any type
-- that it only borrows.
local list = require("util.list")

---@class Shorthand
---@field name string
---@field owners Parameter[] The opaque handles, or the array of them and its length.
---@field others Parameter[]
---@field is_array boolean

--- A function of the spec's own keeps its name, and so does the first function with this body.
---@param model Model
---@param name string
---@return boolean
local function is_taken(model, name)
  return list.find(model.spec.declarations, function(other)
    return other.name == name
  end) ~= nil or list.find(model.functions, function(other)
    return (other.shorthand_form or {}).name == name
  end) ~= nil
end

---@param reading Reading
return function(reading)
  local fn = reading.fn
  local name = fn.body and (fn.body.offered or {}).shorthand
  if not name or is_taken(reading.model, name) then
    return
  end
  local owners, others = {}, {}
  for position, parameter in ipairs(fn.parameters) do
    local is_owner = parameter.type.text == "OpaqueHandle" and not parameter.is_pointer
    local is_length = position > 1 and fn.parameters[position - 1].type.element
    table.insert((is_owner or parameter.type.element or is_length) and owners or others, parameter)
  end
  local is_array = #owners == 2 and owners[1].type.element ~= nil
  fn.shorthand_form = owners[1]
    and { name = name, owners = owners, others = others, is_array = is_array }
end
