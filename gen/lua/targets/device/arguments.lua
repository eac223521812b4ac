-- The C for one argument of a catalogued call, such that the call works on a real GPU.
local arguments = {}

--- What an argument of this name gets where its entry has no sample.
local USUAL = { size = "SAMPLE_SIZE", stream = "device_stream()" }

---@param entry Entry|OtherCall
---@param name string
---@return string?
function arguments.sample(entry, name)
  return (entry.samples or {})[name] or USUAL[name]
end

--- The resource that an argument must be, where the catalogue says.
---@param catalogue Catalogue
---@param entry Entry|OtherCall
---@param name string
---@return Resource?
function arguments.resource(catalogue, entry, name)
  return catalogue.resources[(entry.parents or {})[name] or (entry.draws_on or {})[name]]
end

--- Why a call cannot be tried on a machine with one GPU, if there is a reason.
---@param entry Entry
---@return string?
function arguments.obstacle(entry)
  local resource = entry.resource
  return resource.needs_hardware and "it needs " .. resource.needs_hardware
    or entry.is_stated and ("the catalogue has no sample arguments for %s"):format(entry.name)
    or nil
end

return arguments
