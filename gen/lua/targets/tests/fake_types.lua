-- What the fake calls the type of each resource's objects.
local ctype = require("toolkit.ctype")
local library_type = require("model.library_types")
local list = require("util.list")

local fake_types = {}

--- A library's types can all be `void *` or `int`, so its objects are known by what ends them. One
--- that has a type of the driver's keeps that, since the driver's functions take it too.
---@param model Model
---@param resource Resource
---@return string
function fake_types.of(model, resource)
  local ending = resource.api ~= "driver" and model.catalogue.endings[resource][1]
  if not ending or model.toolkit.types[resource.type] then
    return resource.type
  end
  local written = ctype.parse(resource.type)
  local librarys = written and library_type(model, written)
  return librarys and librarys.driver_name or ending.name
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
