-- What a function does with each argument that is null or empty.

local calls = require("model.calls")
local handles = require("model.handles")

---@class Check
---@field param Value
---@field status string The CUresult; CUDA_SUCCESS means an empty result.

--- Whether it is a context from which a step works out the one to run in.
---@param fn Function
---@param param Value
---@return boolean
local function gives_the_context(fn, param)
  local giver = fn.context and fn.context.value.given_by
  return giver ~= nil and handles.is_context(param.type) and calls.use_of(giver, param) ~= nil
end

---@param fn Function
---@param param Value
---@return string?
local function status_for(fn, param)
  local type = param.type
  local is_raw = fn.raw and fn.raw.value == param and type.kind == "plain"
  -- CUstream and its like are values that may be null; `T *` points to something that is read.
  local is_read = param.direction ~= "in"
    or type.kind ~= "plain"
    or type.pointers > 0 and not is_raw
  if param.optional or type.element then -- an array may be null where its length is zero
    return nil
  elseif fn.empty_gives_empty and (is_read or is_raw or type.category == "pointer") then
    return "CUDA_SUCCESS"
  elseif
    fn.context and fn.context.value == param and not fn.context.field
    or gives_the_context(fn, param)
  then
    return "CUDA_ERROR_INVALID_CONTEXT"
  end
  return is_read and "CUDA_ERROR_INVALID_VALUE" or nil
end

--- The context comes first, then the parameters in order.
---@param fn Function
---@return Check[]
return function(fn)
  local checks = {}
  for _, param in ipairs(fn.word ~= "accessor" and fn.params or {}) do
    local status = status_for(fn, param)
    if status then
      table.insert(
        checks,
        status == "CUDA_ERROR_INVALID_CONTEXT" and 1 or #checks + 1,
        { param = param, status = status }
      )
    end
  end
  return checks
end
