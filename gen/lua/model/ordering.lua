-- The order of a function's calls, and what they need of its parameters.

local Problems = require("util.problems")
local call_lists = require("model.call_lists")
local calls = require("model.calls")
local list = require("util.list")
local lives = require("model.lives")
local reserved = require("spec.reserved")

local ordering = {}

--- A context, or a handle to keep, can come from a call. Such calls run before the box is filled,
--- so that they have nothing to undo. With the context known from the start, all calls run in it.
---@param reading Reading
---@return Additions?
function ordering.split_off_queries(reading)
  local fn = reading.fn
  local function is_query(call)
    return call ~= fn.making
      and not call.undo
      and not (fn.owned[1] and fn.owned[1].call == call)
      and list.find(fn.locals, function(value)
        return value.given_by == call
      end)
  end
  local has_context = fn.context and fn.context.value.origin ~= "local"
  while not has_context and #fn.actions > 1 and is_query(fn.actions[1]) do
    local call = table.remove(fn.actions, 1)
    table.insert(fn.queries, call)
    has_context = fn.context and fn.context.value.given_by == call
  end
  local kept = list.pluck(
    list.filter(fn.slots, function(slot)
      return slot.is_kept
    end),
    "source"
  )
  for _, argument in ipairs(list.extend(list.of(fn.context), kept)) do
    if argument.value.given_by and not list.set(fn.queries)[argument.value.given_by] then
      Problems.fail_check(
        "'%s' must come from one of the first calls, before any that makes something",
        argument.text
      )
    end
  end
  return { actions = fn.actions, queries = fn.queries }
end

---@param reading Reading
---@return Additions?
function ordering.find_green_context(reading)
  local fn = reading.fn
  local call = fn.making and fn.making.if_green
  if not call then
    return nil
  end
  local green = fn.context and calls.use_of(call, fn.context.value)
  if not (green and green.field) then
    Problems.fail_check("'if_green' must pass a field of the 'context', such as h_ctx.green_ctx")
  end
  reserved.check_unused(fn.params, "is_green")
  return { green_context = green }
end

--- A parameter that reaches nothing is nearly always one that was meant to be kept.
---@param reading Reading
---@return Additions?
function ordering.find_unused_parameters(reading)
  local fn = reading.fn
  local arguments = list.concat(list.pluck(fn.slots, "source"), list.of(fn.context, fn.raw))
  local stored = list.pluck(list.pluck(fn.slots, "source"), "call")
  for _, call in
    ipairs(list.concat(call_lists.with_companions(list.concat(fn.queries, fn.actions)), stored))
  do
    list.extend(arguments, call.arguments)
  end
  list.extend(arguments, list.pluck(fn.releases, "through"))
  local used = list.set(list.concat(list.pluck(arguments, "value"), { fn.borrows_without }))
  local unused = list.filter(fn.is_fallible and not fn.body and fn.params or {}, function(param)
    return not used[param]
  end)
  local message = "nothing uses '%s': pass it to a call, keep it, store it, or remove it"
  for _, param in ipairs(unused) do
    if reading.model.spec.format > 1 then
      Problems.fail_check(message, param.name)
    end
    reading.model.problems:warn(fn.declaration, "params", message, param.name)
  end
  return { unused = unused }
end

---@param reading Reading
function ordering.check_numbers(reading)
  for _, call in ipairs(list.concat(reading.fn.actions, reading.fn.releases)) do
    lives.check_numbers(reading.model, call)
  end
end

return ordering
