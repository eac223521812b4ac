-- What the fake calls the type of each resource's objects.
local list = require("util.list")

local fake_types = {}

--- A library's types can all be `void *` or `int`, so its objects are known by what ends them.
---@param model Model
---@param resource Resource
---@return string
function fake_types.of(model, resource)
  local ending = resource.api ~= "driver" and model.catalogue.endings[resource][1]
  return ending and ending.name or resource.type
end

--- The same by the resource's type, where a value of that type is sure to be an object.
---@param model Model
---@return table<string, string>
function fake_types.by_type(model)
  local names = {}
  for _, resource in ipairs(list.values(model.catalogue.resources)) do
    names[resource.type] = fake_types.of(model, resource)
  end
  names.int, names["void *"] = nil, nil
  return names
end

return fake_types
