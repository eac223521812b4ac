-- How the model's types, parameters and calls are spelled in C.
local ctype = require("toolkit.ctype")
local list = require("util.list")

local c = {}

---@param type Type
---@return string
function c.type(type)
  if type.kind == "plain" then
    return type.text
  end
  return type.kind == "host" and "void *" or "cuh_" .. type.text
end

---@param type Type
---@return string
function c.zero(type)
  if type.category == "record" then
    return ("(%s){0}"):format(c.type(type))
  end
  return type.category == "pointer" and "NULL" or type.text == "bool" and "false" or "0"
end

--- The parameters as the header has them, with the result first and `restore_status` last.
---@class Parameter
---@field name string
---@field type Type
---@field is_pointer boolean An output: the parameter points to `type`.
---@field value Value? Nil for the two that the spec does not list.

---@param model Model
---@param fn Function|{ params: Value[] }
---@return Parameter[]
function c.parameters(model, fn)
  local result = list.filter_map(fn.params, function(value)
    return {
      name = value.name,
      type = value.type,
      is_pointer = value.direction ~= "in",
      value = value,
    }
  end)
  if fn.is_maker then
    table.insert(result, 1, { name = "out", type = fn.returns, is_pointer = true })
  end
  if fn.context then
    table.insert(
      result,
      { name = "restore_status", type = model.types.CUresult, is_pointer = true }
    )
  end
  return result
end

---@param parameters Parameter[]
---@param spell (fun(type: Type): string)?
---@return string
function c.parameter_list(parameters, spell)
  local declared = list.filter_map(parameters, function(parameter)
    local name = (parameter.is_pointer and "*" or "") .. parameter.name
    return ctype.declare((spell or c.type)(parameter.type), name)
  end)
  return #declared > 0 and table.concat(declared, ", ") or spell and "" or "void"
end

---@param fn Function
---@param spell (fun(type: Type): string)?
---@return string
function c.result(fn, spell)
  return fn.is_fallible and "CUresult" or fn.returns and (spell or c.type)(fn.returns) or "void"
end

---@param callee Callee
---@return string
function c.driver_pointer(callee)
  return "cuh_driver." .. callee.name:sub(3)
end

---@param handle Handle
---@param expression string
---@return string
function c.raw_of(handle, expression)
  if handle.settings.raw_can_die then
    return ("cuh_%s_as_cu(%s)"):format(handle.name, expression)
  end
  return expression .. ".raw"
end

---@alias Resolver fun(value: Value): string

--- The argument's value or field, before any conversion.
---@param argument Argument
---@param resolve Resolver
---@return string
function c.source(argument, resolve)
  if argument.literal then
    return argument.literal
  end
  local value = argument.value --[[@as Value]]
  if argument.field then
    return ("cuh_%s_get_%s(%s)"):format(value.type.text, argument.field.name, resolve(value))
  end
  return resolve(value)
end

---@param argument Argument
---@param resolve Resolver
---@return string
function c.argument(argument, resolve)
  local spelled, type = c.source(argument, resolve), argument.type
  if type and type.kind == "deallocation_stream" then
    spelled = argument.as_raw and spelled .. ".raw" or spelled
  elseif type and argument.as_raw then
    spelled = c.raw_of(type.declared --[[@as Handle]], spelled)
  end
  if argument.as_pointer and argument.value.origin ~= "out" then
    spelled = "(void *)(intptr_t)" .. spelled
  end
  return (argument.operator or "") .. spelled
end

---@param call Call
---@param resolve Resolver
---@return string
function c.call(call, resolve)
  local arguments = list.filter_map(call.arguments, function(argument)
    return c.argument(argument, resolve)
  end)
  local callee = call.callee
  local head = callee.kind == "driver" and c.driver_pointer(callee) .. "("
    or callee.kind == "library" and ("cuh_library_destroy(&cuh_%s_library, box->library_copy, "):format(
      callee.name
    )
    or callee.name .. "("
  return head .. table.concat(arguments, ", ") .. ")"
end

--- Names values as the public function has them.
---@type Resolver
function c.in_call(value)
  return value.origin == "out" and "&raw" or value.name
end

return c
