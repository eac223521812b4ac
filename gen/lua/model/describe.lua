-- Facts about a function, in words. The header, `explain`, `diff` and the reference share them.
local list = require("util.list")
local text = require("util.text")

local describe = {}

--- In name order, so that reordering a spec changes nothing.
---@param fn Function
---@return string[]
function describe.keeps(fn)
  local kept = list.filter_map(fn.slots, function(slot)
    return slot.is_kept and slot.source.text
  end)
  kept[#kept + 1] = fn.body and (fn.body.offered or {}).keeps_context and "current_context" or nil
  table.sort(kept)
  return kept
end

---@param callees Callee[]
---@return string[]
function describe.names(callees)
  return list.keys(list.set(list.pluck(callees, "name")))
end

--- What the last release calls, if anything.
---@param fn Function
---@return string?
function describe.release(fn)
  if fn.releases[1] then
    return fn.releases[#fn.releases].callee.name
  end
  return fn.is_maker
      and fn.release_calls[1]
      and table.concat(describe.names(fn.release_calls), ", ")
    or nil
end

--- Whether the last release runs under the capture guard.
---@param fn Function
---@return boolean
function describe.is_guarded(fn)
  local callees = list.concat(fn.release_calls, list.pluck(fn.releases, "callee"))
  return not fn.lease and #list.pluck(callees, "breaks_capture") > 0
end

--- The sentences that follow a function's description.
---@param fn Function
---@return string[]
function describe.notes(fn)
  local kept = describe.keeps(fn)
  local by_step = fn.releases[1] and fn.releases[#fn.releases].callee.kind == "step"
  local release = not by_step and describe.release(fn)
  local optional = list.pluck(
    list.filter(fn.params, function(param)
      return param.optional
    end),
    "name"
  )
  return list.of(
    #optional > 0 and ("May be null or empty: %s."):format(table.concat(optional, ", ")),
    fn.empty_gives_empty and "A null or empty input gives an empty handle.",
    #kept > 0 and ("Keeps alive: %s."):format(table.concat(kept, ", ")),
    fn.recycles
      and "The last release keeps it for reuse, and it remembers what was last done with it.",
    fn.lease
      and "The last release keeps it as a spare of its context, and neither waits nor breaks a capture. A borrowed context gives CUDA_ERROR_INVALID_CONTEXT.",
    fn.ends
      and "It refuses a borrowed handle. Afterwards the raw value must not be used, and the last release destroys nothing.",
    release
      and ("%s calls %s."):format(
        (fn.recycles or fn.lease) and "Ending a spare" or "The last release",
        release
      ),
    fn.needs_descriptors and "On Windows it gives CUDA_ERROR_NOT_SUPPORTED.",
    fn.no_release and "Releasing it destroys nothing. " .. fn.no_release,
    (fn.minimum_driver or 0) > 12000
      and ("Needs driver %s."):format(text.version(fn.minimum_driver))
  )
end

return describe
