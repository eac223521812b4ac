-- What callers see of a function, and what it needs of the driver.

local Problems = require("util.problems")
local apis = require("model.apis")
local call_lists = require("model.call_lists")
local checks_of = require("model.checks")
local list = require("util.list")
local parts = require("model.parts")
local reserved = require("spec.reserved")
local signature = require("model.signature")

local interface = {}

local OLDEST_DRIVER = 12000

---@param reading Reading
---@return Additions
function interface.gather_driver_functions(reading)
  local model, fn = reading.model, reading.fn
  local body = fn.body or { calls = {}, may_call = {}, release_calls = {} }
  local made = list.concat(fn.queries, fn.actions)
  local release_calls = list.concat(call_lists.driver_functions(fn.releases), body.release_calls)
  local needs = list.concat(
    call_lists.driver_functions(list.concat(made, list.pluck(made, "undo"))),
    body.calls,
    release_calls
  )
  -- A library can be in use with no driver, and then there is no current context to go back to.
  local has_calls = #release_calls > 0
    or apis.called_by(fn.releases)[1] and fn.release_context ~= fn.current_context
  list.extend(needs, fn.lease and fn.lease.calls or {})
  if fn.release_context and has_calls or fn.context and #needs == 0 then
    list.extend(needs, list.of(model.driver.cuCtxGetCurrent, model.driver.cuCtxSetCurrent))
  end
  if fn.release_safety.stream then
    table.insert(needs, model.driver.cuStreamIsCapturing)
  end
  local versions = list.pluck(list.pluck(needs, "variant"), "version")
  return {
    calls = list.concat(
      call_lists.driver_functions(call_lists.with_companions(made)),
      body.calls,
      body.may_call
    ),
    release_calls = release_calls,
    apis = apis.called_by(made),
    library_needs = list.unique(
      list.filter_map(list.concat(call_lists.with_companions(made), fn.releases), function(call)
        return call.callee.api and call ~= fn.release_safety.adopted and call.callee
      end)
    ),
    needs = list.unique(needs),
    minimum_driver = versions[1] and math.max(OLDEST_DRIVER, table.unpack(versions)),
  }
end

---@param reading Reading
---@return Additions
function interface.list_parameters(reading)
  local fn = reading.fn
  local parameters = signature.of_function(reading.model, fn)
  local statuses = list.pluck(apis.called_by(list.concat(fn.queries, fn.actions)), "status")
  local wide = #list.pluck(statuses, "is_wide")
  if wide > 0 and (wide < #statuses or fn.lease) then
    Problems.fail_check("a 64-bit status cannot go with 'recycles', or with a narrower one")
  elseif statuses[1] then
    reserved.check_unused(list.concat(fn.params, fn.locals), "library_status")
  end
  local descriptor = list.find(parameters, function(parameter)
    local is_new = parameter.name == "out" or fn.making ~= nil
    return is_new and (parameter.type.declared or {}).role == "descriptor"
  end)
  return {
    parameters = parameters,
    checks = checks_of(fn),
    needs_descriptors = fn.is_maker and descriptor ~= nil,
  }
end

--- Whether lookups find the handle, and whether other handles of its object can exist.
---@param reading Reading
---@return Additions
function interface.identify_result(reading)
  local fn, life = reading.fn, reading.fn.owned[1]
  local is_registered = fn.is_maker
    and fn.handle.has_registry
    and not (fn.unregistered or fn.borrowed)
  local twice = life and life.call == fn.making and (life.entry.made_twice or {}).value
  local has_one_owner = twice == "one_owner" and #fn.releases > 0
  if has_one_owner then
    parts.include(reading.model, "imports")
  end
  if has_one_owner and #fn.owned > 1 then
    Problems.fail_check(
      "the imports of one %s share a handle, so it can own nothing else",
      life.entry.resource.name
    )
  end
  return {
    is_registered = is_registered,
    has_one_owner = has_one_owner,
    has_twins = is_registered and fn.handle.is_found and (#fn.releases == 0 or twice == "same"),
  }
end

return interface
