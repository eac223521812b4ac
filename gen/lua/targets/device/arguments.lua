-- The C for the arguments of a catalogued call, such that the call works on a real GPU.
local apis = require("model.apis")

local arguments = {}

--- What an argument of this name gets where its entry has no sample.
arguments.USUAL = { size = "SAMPLE_SIZE", stream = "device_stream()" }

--- The tests include no library's header, so its constants become numbers.
---@param model Model
---@param expression string
---@return string
function arguments.with_constants(model, expression)
  return (
    expression:gsub("[%a_][%w_]*", function(name)
      local value = apis.constant(model, name)
      return value and ("%s /* %s */"):format(value, name)
    end)
  )
end

--- The library's function that fills an argument in, where its sample is a call such as `f(&name)`.
---@param model Model
---@param entry Entry|OtherCall
---@param name string
---@return Callee?
function arguments.filler(model, entry, name)
  local filler = ((entry.samples or {})[name] or ""):match("^([%w_]+)%(&" .. name .. "%)$")
  return model.api_of[filler] and model.api_of[filler].callees[filler]
end

---@param model Model
---@param entry Entry|OtherCall
---@param name string
---@return string?
function arguments.sample(model, entry, name)
  local filler, sample = arguments.filler(model, entry, name), (entry.samples or {})[name]
  return filler and ("*sample_from_%s()"):format(filler.name)
    or sample and arguments.with_constants(model, sample)
    or arguments.USUAL[name]
end

--- Why no machine can try a call, if there is a reason.
---@param entry Entry
---@return string?
function arguments.obstacle(entry)
  local resource = entry.resource
  return resource.needs_hardware and "it needs " .. resource.needs_hardware
    or entry.is_stated and ("the catalogue has no sample arguments for %s"):format(entry.name)
    or nil
end

--- The name of the `Use` that shows a resource to work.
---@param resource Resource?
---@return string
function arguments.use_of(resource)
  local use = resource and resource.use or "use_nothing"
  return use:find("(", 1, true) and "use_by_" .. use:match("[%w_]+") or use
end

return arguments
