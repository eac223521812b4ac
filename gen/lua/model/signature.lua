-- The parameters of a function as the header has them, and how C declares them.
local ctype = require("toolkit.ctype")
local list = require("util.list")
local types = require("model.types")

---@class Parameter
---@field name string
---@field type Type
---@field is_pointer boolean It is an output, and points to `type`.
---@field value Value? Nil for those that the spec does not list.

local signature = {}

---@param values Value[]
---@return Parameter[]
function signature.of_values(values)
  return list.map(values, function(value)
    return {
      name = value.name,
      type = value.type,
      is_pointer = value.direction ~= "in",
      value = value,
    }
  end)
end

--- The result comes first, and `library_status` and `restore_status` last.
---@param model Model
---@param fn Function
---@return Parameter[]
function signature.of_function(model, fn)
  local result = signature.of_values(fn.params)
  if fn.is_maker then
    table.insert(result, 1, { name = "out", type = fn.returns, is_pointer = true })
  end
  local api = list.pluck(list.pluck(list.concat(fn.queries, fn.actions), "callee"), "api")[1]
  if api then
    local type = types.named(model, api.status.is_wide and "int64_t" or "int")
    table.insert(result, { name = "library_status", type = type, is_pointer = true })
  end
  if fn.context then
    table.insert(
      result,
      { name = "restore_status", type = model.types.CUresult, is_pointer = true }
    )
  end
  return result
end

--- With `spell` it is for Cython, where an empty list is not "void".
---@param parameters Parameter[]
---@param spell (fun(type: Type): string)?
---@return string
function signature.declare(parameters, spell)
  local declared = list.map(parameters, function(parameter)
    local name = (parameter.is_pointer and "*" or "") .. parameter.name
    return ctype.declare(spell and spell(parameter.type) or parameter.type.c_name, name)
  end)
  return #declared > 0 and table.concat(declared, ", ") or spell and "" or "void"
end

---@param fn Function
---@param spell (fun(type: Type): string)?
---@return string
function signature.result(fn, spell)
  local returns = not fn.is_fallible and fn.returns
  return returns and (spell and spell(returns) or returns.c_name)
    or fn.is_fallible and "CUresult"
    or "void"
end

return signature
