-- How the model's values and calls are spelled in C.
local calls = require("model.calls")
local catalogue = require("catalogue.index")
local clashes = require("spec.clashes")
local list = require("util.list")
local newer_names = require("spec.released.newer_names")
local text = require("util.text")

local c = {}

--- Gives the C expression for a value, or for one field of it. Its second result is true where
--- that expression is the field already, or is the `void *` that an argument asks for.
---@alias Resolver fun(value: Value, argument: Argument): string, boolean?

--- What starts the names of a function's statics.
---@param model Model
---@param fn Function
---@return string
function c.stem(model, fn)
  return clashes.static_stem(model.prefix, fn.name)
end

---@param type Type
---@return string
function c.zero(type)
  if type.category == "record" then
    return ("(%s){0}"):format(type.c_name)
  end
  return type.category == "pointer" and "NULL" or type.text == "bool" and "false" or "0"
end

---@param handle Handle
---@param expression string
---@return string
function c.raw_of(handle, expression)
  if handle.raw_can_die then
    return ("%s_as_cu(%s)"):format(handle.c_name, expression)
  end
  return expression .. ".raw"
end

--- The argument's value or field, before any conversion.
---@param argument Argument
---@param resolve Resolver
---@return string
---@return boolean? is_final
function c.source(argument, resolve)
  if argument.literal then
    return argument.literal
  end
  local value = argument.value --[[@as Value]]
  local spelled, is_final = resolve(value, argument)
  if argument.field and not is_final then
    return ("%s_get_%s(%s)"):format(value.type.c_name, argument.field.name, spelled)
  end
  return spelled, is_final and not argument.field
end

---@param argument Argument
---@param resolve Resolver
---@return string
function c.argument(argument, resolve)
  local spelled, is_final = c.source(argument, resolve)
  local type = argument.type
  if type and type.kind == "deallocation_stream" then
    spelled = argument.as_raw and spelled .. ".raw" or spelled
  elseif type and argument.as_raw then
    spelled = c.raw_of(type.declared --[[@as Handle]], spelled)
  end
  if argument.as_pointer and not is_final then
    spelled = "(void *)(intptr_t)" .. spelled
  end
  if argument.record then
    spelled = ("(const %s *)%s"):format(argument.record, spelled)
  end
  return (argument.cast and ("(%s)"):format(argument.cast) or "")
    .. (argument.operator or "")
    .. spelled
end

---@param call Call
---@param resolve Resolver
---@return string
function c.call(call, resolve)
  local arguments = list.map(call.arguments, function(argument)
    return c.argument(argument, resolve)
  end)
  return ("%s(%s)"):format(call.callee.c_name, table.concat(arguments, ", "))
end

--- A library's call as a CUresult. Where `raw` is given, no caller can hear of a failure, so it is
--- reported.
---@param model Model
---@param callee Callee
---@param call string
---@param raw string?
---@return string
function c.with_result(model, callee, call, raw)
  if not (callee.api and callee.returns) then
    return call
  end
  local api = ("&%s%s_api"):format(model.prefix, callee.api.name)
  if raw then
    local report = newer_names.of_runtime(model, "api_report")
    return ('%s(%s, "%s", %s, %s)'):format(report, api, callee.name, raw, call)
  end
  return ("%s(%s, library_status, %s)"):format(
    newer_names.of_runtime(model, callee.api.status.is_wide and "api_wide_result" or "api_result"),
    api,
    call
  )
end

--- The variable that describes the leases of a resource.
---@param model Model
---@param resource Resource
---@return string
function c.lease_kind(model, resource)
  return ("%sleases_of_%s"):format(model.prefix, text.identifier(resource.name))
end

--- Whether a call is the destroy that a lease's end takes the place of.
---@param fn Function
---@param call Call
---@return boolean
function c.ends_lease(fn, call)
  return fn.lease ~= nil and (call == fn.releases[1] or call == fn.making.undo)
end

--- As `c.call`, but through the runtime where the layer shares, leases or relays what the call is about.
---@param model Model
---@param fn Function
---@param call Call
---@param resolve Resolver
---@param raw string? Names the object in a report, for a call in a release or an undo.
---@return string
function c.call_for_box(model, fn, call, resolve, raw)
  local lease = ("&box->%slease, base"):format(model.prefix)
  if c.ends_lease(fn, call) then
    return ("%s(%s)"):format(newer_names.of_runtime(model, "lease_end"), lease)
  elseif fn.lease and call == fn.making then
    return ("%s(%s, &raw, library_status)"):format(
      newer_names.of_runtime(model, "lease_begin"),
      lease
    )
  end
  local shared, relayed = fn.release_safety.shared, fn.release_safety.relayed
  local name, arguments =
    call.callee.c_name, list.map(call.arguments, function(argument)
      return c.argument(argument, resolve)
    end)
  local sharer = ("&box->%ssharer"):format(model.prefix)
  if shared and call == shared.call then
    local context = c.source(fn.release_context, resolve)
    local is_raw = fn.release_context.value.origin == "local"
    name = newer_names.of_runtime(model, "sharer_join")
    arguments = list.concat({ sharer, is_raw and context or context .. ".raw" }, arguments)
  elseif shared and call.callee.name == model.catalogue.endings[shared.entry.resource][1].name then
    name, arguments =
      newer_names.of_runtime(model, "sharer_leave"), list.concat({ sharer }, arguments)
  elseif relayed and call == relayed.call then
    local at = catalogue.position(relayed.entry, "callback") --[[@as integer]]
    local relay = ("(%s)(%sFunction)%s_relay"):format(
      call.callee.params[at].text,
      model.prefix,
      c.stem(model, fn)
    )
    arguments[at] = ("%s != NULL ? %s : NULL"):format(arguments[at], relay)
    arguments[catalogue.position(relayed.entry, "data")] = "box"
  elseif call == fn.release_safety.adopted then
    name, arguments = name .. "_of_copy", list.concat({ "box->library_copy.destroy" }, arguments)
  end
  return c.with_result(
    model,
    call.callee,
    ("%s(%s)"):format(name, table.concat(arguments, ", ")),
    raw
  )
end

--- Whether the driver gives the raw value as a `void *`, though the handle holds an integer.
---@param fn Function
---@return boolean
function c.makes_pointer(fn)
  local position = calls.position_of(fn.making, "out")
  return position ~= nil and fn.making.arguments[position].as_pointer or false
end

--- Names values as the public function has them.
---@param fn Function
---@return Resolver
function c.in_call(fn)
  return function(value, argument)
    if value.origin == "out" then
      return "&raw", true
    elseif value.origin == "raw" and c.makes_pointer(fn) then
      return argument.as_pointer and "raw" or ("(%s)(uintptr_t)raw"):format(value.type.text), true
    end
    return value.name
  end
end

--- A number that some integer type cannot hold gets a cast, so that no compiler warns of it.
---@param field Value
---@return string?
function c.default(field)
  local number = tonumber(field.default or "")
  local lowest = field.type.text == "int" and -2147483647 or 0
  local highest = field.type.text == "int" and 2147483647 or 127
  if not number or number >= lowest and number <= highest then
    return field.default
  end
  return ("(%s)%s%s"):format(field.type.c_name, field.default, number > 0 and "u" or "")
end

return c
