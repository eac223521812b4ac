-- What the runtime must know of a release in order to run it only when that is safe.
local apis = require("model.apis")
local catalogue = require("catalogue.index")
local list = require("util.list")
local lives = require("model.lives")
local parts = require("model.parts")
local slots = require("model.slots")

---@class ReleaseSafety
---@field stream Argument? That it is ordered on.
---@field made_on Argument? The stream that its resource was made on, perhaps in a capture.
---@field free_stream Value? The deallocation stream field of a release that is only a free.
---@field follows_free_stream boolean That field also decides its context.
---@field pool Slot? That must outlast it.
---@field early_wait Call? Its first call, which waits for a stream that has a context of its own.
---@field shared Life? What it shares with other handles, of which only the last ends it.
---@field relayed Life? The callback that it uninstalls.
---@field adopted Call? A library's destroy, which must be that of the copy that made the object.
---@field counts_frees boolean It waits for the frees of what was drawn from it.
---@field waits_for_device boolean
---@field runs_user_code boolean
---@field is_tied_to_thread boolean

---@param fn Function
---@param fact string
---@return boolean
local function ends_a_resource_that(fn, fact)
  return #list.pluck(list.pluck(list.pluck(fn.releases, "ending"), "resource"), fact) > 0
end

---@param model Model
---@param call Call
---@return boolean
local function waits(model, call)
  return call.callee.waits
    or call.ending and call.ending.running_work.value == "waits"
    or not call.ending
      and list.find(call.callee.calls or { call.callee }, function(callee)
        return catalogue.may_wait(model.catalogue, callee.name)
      end) ~= nil
end

---@param fn Function
---@return Call?
local function early_wait(fn)
  local first, context = fn.releases[1], fn.release_context
  local is_recorded = first
    and list.find(first.arguments, function(argument)
      return argument.type and argument.type.kind == "deallocation_stream"
    end)
  local is_elsewhere = context and context.type.kind ~= "deallocation_stream"
  return is_recorded and is_elsewhere and first.callee.waits and fn.releases[2] and first or nil
end

---@param fn Function
---@param stream Argument? That the release is ordered on.
---@return Value?
local function free_stream(fn, stream)
  local is_only_a_free = #fn.releases == 1 and ends_a_resource_that(fn, "is_memory")
  if is_only_a_free and stream and stream.type and stream.type.kind == "deallocation_stream" then
    return stream.value
  end
end

---@param model Model
---@param fn Function
---@return ReleaseSafety
local function safety_of(model, fn)
  local ordered = list.find(fn.releases, function(call)
    return call.ending and lives.argument(call, call.ending, "stream")
  end)
  local memory = ordered
    and list.find(fn.owned, function(life)
      return life.entry.resource == ordered.ending.resource and life.entry.resource.is_memory
    end)
  local pool = memory and lives.pool_of(model, memory)
  local stream = ordered and lives.argument(ordered, ordered.ending, "stream")
  local freed_on = free_stream(fn, stream)
  local function owned(accept)
    return fn.releases[1] and list.find(fn.owned, accept) or nil
  end
  return {
    stream = stream,
    free_stream = freed_on,
    follows_free_stream = freed_on ~= nil and freed_on == (fn.release_context or {}).value,
    made_on = memory and lives.argument(memory.call, memory.entry, "stream"),
    pool = pool and pool.type.kind == "handle" and slots.of(fn, pool.value, pool.field) or nil,
    early_wait = early_wait(fn),
    adopted = list.find(fn.releases, function(call)
      return call.callee.api and not list.set(apis.called_by(fn.actions))[call.callee.api]
    end),
    shared = owned(function(life)
      return life.entry.made_twice and life.entry.made_twice.value == "refused"
    end),
    relayed = owned(function(life)
      return life.entry.callback
    end),
    counts_frees = ends_a_resource_that(fn, "outlasts_frees"),
    is_tied_to_thread = ends_a_resource_that(fn, "is_tied_to_thread"),
    waits_for_device = list.find(fn.releases, function(call)
      return waits(model, call) and not fn.lease
    end) ~= nil,
    runs_user_code = list.find(fn.slots, function(slot)
      return slot.type.kind == "host"
    end) ~= nil or list.find(fn.releases, function(call)
      return call.callee.kind ~= "driver" and not (call.callee.any_caller or fn.lease)
    end) ~= nil,
  }
end

---@param reading Reading
---@return Additions
return function(reading)
  local safety = safety_of(reading.model, reading.fn)
  if safety.pool or safety.counts_frees then
    parts.include(reading.model, "pool_frees")
  end
  if safety.shared then
    parts.include(reading.model, "sharing")
  end
  return { release_safety = safety }
end
