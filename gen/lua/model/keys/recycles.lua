local Problems = require("util.problems")
local callees = require("model.callees")
local calls = require("model.calls")
local list = require("util.list")
local parts = require("model.parts")
local reserved = require("spec.reserved")
local slots = require("model.slots")

--- As CUH_MOST_LEASE_OWNERS in the runtime.
local MOST_LEASE_OWNERS = 6

--- A library's object, which is reused in the order of the streams that it has worked on.
---@class Lease
---@field stream Value
---@field calls Callee[] What the runtime asks of the driver for it.

---@param reading Reading
local function read_lease(reading)
  local model, fn = reading.model, reading.fn
  parts.include(model, "leases")
  local streams = list.filter(fn.params, function(param)
    return param.type.declared == model.roles.stream
  end)
  if #streams ~= 1 then
    Problems.fail_check(
      "with 'recycles', a library's object needs one stream, which is the one that it will work on"
    )
  elseif not slots.of(fn, streams[1]) then
    slots.keep(model, fn, calls.argument(model, reading.scope, streams[1].name))
  end
  fn.lease = {
    stream = streams[1],
    calls = callees.listed(model, model.parts.leases.calls, fn.declaration, "recycles"),
  }
end

---@param reading Reading
local function read(reading)
  local model, making = reading.model, reading.fn.making
  if making and making.callee.api then
    read_lease(reading)
    return
  end
  parts.include(model, "spares")
  reading.fn.recycles = true
end

---@param model Model
---@param fn Function
local function check_lease(model, fn)
  local life, context = fn.owned[1], fn.context
  if not (life and life.call == fn.making and life.entry.resource.reset_by) then
    Problems.fail_check("'recycles' needs a resource with 'reset_by'")
  elseif
    #fn.owned > 1
    or #fn.making.arguments > 1
    or fn.handle.raw.category ~= "pointer"
    or fn.declaration.settings.release
  then
    Problems.fail_check(
      "with 'recycles', the making call takes only a pointer's 'out', nothing else is made, and there is no 'release'"
    )
  elseif #list.pluck(fn.slots, "is_kept") > MOST_LEASE_OWNERS then
    Problems.fail_check("with 'recycles', a handle keeps at most %d others", MOST_LEASE_OWNERS)
  elseif
    not (
      context
      and context.type.declared == model.roles.context
      and not context.field
      and context.value.origin == "param"
    )
  then
    Problems.fail_check("with 'recycles', the 'context' must be a parameter")
  end
end

--- A spare stands in for a new resource, so each call must make the same thing, and nothing else.
---@param reading Reading
local function check(reading)
  local fn = reading.fn
  local life, context = fn.owned[1], fn.context and fn.context.value
  if fn.lease then
    check_lease(reading.model, fn)
    return
  elseif not fn.recycles then
    return
  elseif not (life and life.entry.reusable_with and #fn.actions == 1 and #fn.releases == 1) then
    Problems.fail_check(
      "'recycles' needs one making call whose result the catalogue knows is safe to reuse, such as cuEventCreate"
    )
  end
  local is_uniform = #fn.params == 1
    and context == fn.params[1]
    and fn.params[1].type.declared == reading.model.roles.context
    and not fn.context.field
    and #list.pluck(fn.slots, "is_kept") == 1
  if not is_uniform then
    Problems.fail_check("with 'recycles', the one parameter must be the 'context', which is kept")
  end
  reserved.check_unused(fn.params, "spare")
  for _, argument in ipairs(fn.making.arguments) do
    if argument.literal and not list.set(life.entry.reusable_with)[argument.literal] then
      local message = "what is made with %s is not known to be safe to reuse; pass one of %s"
      Problems.fail_check(message, argument.text, table.concat(life.entry.reusable_with, ", "))
    end
  end
end

---@type FunctionKey
return {
  words = "factory",
  shape = "flag",
  doc = "The last release keeps the resource as a spare of its context, and the next call hands that out instead of making one. The catalogue allows this only where reuse is safe. A library's object also takes a stream, is reset, and is never handed out while work on another stream or a graph could use it.",
  example = "true",
  needs = { "create" },
  excludes = { "borrowed", "no_release", "reuses", "empty_gives_empty", "optional" },
  can_fail = true,
  read = read,
  check = check,
  trait = function(fn)
    return (fn.recycles or fn.lease) and "recycles"
  end,
}
