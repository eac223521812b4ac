-- What the runtime must know of a release in order to run it only when that is safe.
local apis = require("model.apis")
local catalogue = require("catalogue.index")
local list = require("util.list")
local lives = require("model.lives")
local parts = require("model.parts")
local roles = require("model.roles")
local slots = require("model.slots")

---@class ReleaseSafety
---@field stream Argument? That it is ordered on.
---@field made_on Argument? The stream that its resource was made on, perhaps in a capture.
---@field followed_stream Value? The deallocation stream field that it only frees on or waits for.
---@field follows_free_stream boolean It is only a free on that stream, which decides its context.
---@field pool Slot? That must outlast it.
---@field early_wait Call? Its first call, which waits for a stream that has a context of its own.
---@field shared Life? What it shares with other handles, of which only the last ends it.
---@field relayed Life? The callback that it uninstalls.
---@field adopted Call? A library's destroy, which must be that of the copy that made the object.
---@field work_stream Slot? That a library's object works on, whose capture claims it at its release.
---@field counts_frees boolean It waits for the frees of what was drawn from it.
---@field waits_for_device boolean
---@field runs_user_code boolean
---@field waiting_bytes Argument? The size of the memory whose free waits.
---@field lives_in_context boolean A reset of its context ends it.
---@field tie string? How it is tied to its maker's thread: "while it lives" or "for good".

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

--- The deallocation stream field that the release uses in no other way than to wait for it.
---@param fn Function
---@return Value?
local function awaited_stream(fn)
  local found
  for _, call in ipairs(fn.releases) do
    for _, argument in ipairs(call.arguments) do
      if argument.type and argument.type.kind == "deallocation_stream" then
        if call.callee.name ~= "cuh_wait_for_stream" or not fn.release_context then
          return nil
        end
        found = argument.value
      end
    end
  end
  return found
end

---@param fn Function
---@return Argument?
local function size_argument(fn)
  local life = fn.owned[1]
  local size = life and lives.argument(life.call, life.entry, "size")
  return size and not size.operator and size or nil
end

--- A graphics resource needs its thread's OpenGL context. Anything else only must not meet that thread.
---@param fn Function
---@return string?
local function tie_of(fn)
  local tied = list.find(
    list.pluck(list.pluck(fn.releases, "ending"), "resource"),
    function(resource)
      return resource.is_tied_to_thread
    end
  )
  return tied and (tied.type == "CUlinkState" and "while it lives" or "for good")
end

---@param model Model
---@param fn Function
---@return boolean
local function ends_something_in_a_context(model, fn)
  return list.find(fn.releases, function(call)
    if call.ending then
      return call.ending.resource.lives_in_context
    end
    return list.find(
      call.callee.waits and {} or call.callee.calls or { call.callee },
      function(callee)
        return list.find(model.catalogue.entries[callee.name] or {}, function(entry)
          return entry.verb == "ends" and entry.resource.lives_in_context
        end)
      end
    )
  end) ~= nil
end

--- A spec whose stream type cannot have keeps has no way to give anything to a graph.
---@param model Model
---@param fn Function
---@return Slot?
local function work_stream(model, fn)
  local can_keep = not list.find(model.parts.keep.role, function(role)
    return roles.shortcoming(model, role)
  end)
  local is_librarys = apis.called_by(fn.releases)[1] and not fn.lease
  return can_keep
      and is_librarys
      and list.find(fn.slots, function(slot)
        return slot.is_kept and slot.type.declared == model.roles.stream
      end)
    or nil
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
  local follows_free_stream = freed_on ~= nil and freed_on == (fn.release_context or {}).value
  local waits_for_device = list.find(fn.releases, function(call)
    return waits(model, call) and not fn.lease
  end) ~= nil
  local function owned(accept)
    return fn.releases[1] and list.find(fn.owned, accept) or nil
  end
  return {
    stream = stream,
    followed_stream = follows_free_stream and freed_on or awaited_stream(fn),
    follows_free_stream = follows_free_stream,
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
    work_stream = work_stream(model, fn),
    counts_frees = ends_a_resource_that(fn, "outlasts_frees"),
    tie = tie_of(fn),
    lives_in_context = ends_something_in_a_context(model, fn),
    waits_for_device = waits_for_device,
    waiting_bytes = waits_for_device and size_argument(fn) or nil,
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
  if safety.followed_stream then
    parts.include(reading.model, "free")
  end
  if safety.work_stream then
    parts.include(reading.model, "claim")
  end
  if safety.tie then
    parts.include(reading.model, "ties")
  end
  if safety.shared then
    parts.include(reading.model, "sharing")
  end
  return { release_safety = safety }
end
