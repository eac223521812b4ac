-- What the generated tests expect a function to ask of the driver.
local builtins = require("targets.tests.builtins")
local call_lists = require("model.call_lists")
local catalogue = require("catalogue.index")
local list = require("util.list")
local lives = require("model.lives")

local expectations = {}

---@param names string[]
---@return string|false
local function name_list(names)
  return #names > 0 and ('NAMES("%s")'):format(table.concat(names, '", "'))
end

---@param fn Function
---@return boolean
local function pushes_context(fn)
  return #list.pluck(list.pluck(fn.lives, "entry"), "pushes_context") > 0
end

--- The calls whose handles the fake checks and which it otherwise skips, because they would need
--- a history, or sizes that fit together, and no generated test can guess those.
---@param model Model
---@param fn Function
---@return string[]
local function skipped_calls(model, fn)
  local undos = list.pluck(fn.actions, "undo")
  local listed, is_undo = list.concat(fn.actions, undos, fn.releases), list.set(undos)
  return list.unique(list.filter_map(listed, function(call)
    local name, life = call.callee.name, lives.begun_by(model, call)
    local is_real = life and life.entry.verb == "makes"
      or pushes_context(fn)
      or fn.owned[1] and (call.ending or is_undo[call])
      or call.cancels
      or call.ending and call.ending.resource.is_memory
    local is_everyday = builtins.is_by_hand(name)
      and not (life or call == fn.making or name == "cuCtxGetCurrent" or call.ending)
    return not is_real
      and (is_everyday or catalogue.holds(model.catalogue, name, "needs_history"))
      and name
  end))
end

--- The parameters whose objects a function ends, or takes over to end later.
---@param fn Function
---@param listed Call[]
---@return string[]
function expectations.ended_parameters(fn, listed)
  local names = {}
  for _, call in ipairs(listed) do
    local it = call.ending
      and not call.ending.resource.is_attachment
      and lives.argument(call, call.ending, "it")
    local others = not call.ending
      and call.callee.kind ~= "driver"
      and not fn.borrows_without
      and not call.callee.name:find("^cuh_deallocator_") -- its sample callback frees nothing
      and call.arguments
    for _, argument in ipairs(it and { it } or others or {}) do
      local name = lives.identity(fn, argument)
      names[#names + 1] = (it or argument.value and argument.value.origin == "raw")
          and list.find(fn.params, function(param)
            return param.name == name and param.direction == "in" and param.type.kind == "plain"
          end)
          and name
        or nil
    end
  end
  return list.unique(names)
end

--- Whether a successful call leaves something that no release will end.
---@param fn Function
---@return boolean
function expectations.leaves_to_caller(fn)
  return #fn.owned > 0 and (#fn.releases == 0 or #fn.unchecked > 0)
end

--- Even a status of one byte holds this, and the next few.
local FIRST_UNMAPPED_CODE = 101

---@param fn Function
---@return table
function expectations.of_libraries(fn)
  local api, taken = fn.apis[1], {}
  for _, one in ipairs(fn.apis) do
    for _, value in ipairs(list.concat({ one.success }, list.pluck(one.statuses, "value"))) do
      taken[math.abs(value)] = true
    end
  end
  local code = FIRST_UNMAPPED_CODE
  while taken[code] or taken[code + 1] do
    code = code + 1
  end
  local reasonless = list.filter(fn.library_needs, function(callee)
    return callee.real.returns_object and not callee.real.has_reason
  end)
  return {
    library_success = api and tostring(api.success) or false,
    library_failure = api and api.settings.fails_if_negative and -code or code,
    reasonless = name_list(list.pluck(reasonless, "name")),
    null_result = reasonless[1] and reasonless[1].api.settings.null_result or false,
  }
end

---@param model Model
---@param round Round
---@return table
function expectations.of_calls(model, round)
  local fn = round.fn
  local green = round.is_green and fn.making.if_green
  local made = list.concat(
    fn.queries,
    list.map(fn.actions, function(call)
      return call == fn.making and green or call
    end)
  )
  local direct = list.filter(made, function(call)
    return call.callee.kind ~= "step"
  end)
  local fallible = list.filter(made, function(call)
    return call.callee.returns
  end)
  local last = fn.actions[#fn.actions]
  local release = fn.releases[1] and fn.releases[#fn.releases].callee
    or fn.is_maker and fn.body and fn.release_calls[1]
  local has_fixed_context = not fn.context or fn.context.value.origin == "param"
  return {
    needs = name_list(
      list.pluck(list.concat(fn.needs, fn.library_needs, { green and green.callee or nil }), "name")
    ),
    calls = name_list(
      list.concat(
        list.of(fn.release_safety.made_on and "cuStreamIsCapturing"),
        list.pluck(fn.body and fn.calls or call_lists.api_functions(fallible), "name"),
        list.pluck(fn.lease and fn.lease.calls or {}, "name")
      )
    ),
    reported = name_list(
      list.pluck(
        call_lists.driver_functions(list.filter(fn.releases, function(call)
          return call.callee.kind == "step" and call.callee.returns
        end)),
        "name"
      )
    ),
    skipped = name_list(skipped_calls(model, fn)),
    is_generated = not fn.body
      and not fn.lease
      and #call_lists.api_functions(made) == #direct
      and not (fn.current_context and fn.queries[1].callee.kind == "step")
      and has_fixed_context,
    release = release and release.kind ~= "step" and release.name or false,
    switches = fn.context ~= nil and not green,
    operation = fn.context
        and not green
        and last.callee.kind ~= "step"
        and last.callee.returns
        and last.callee.name ~= "cuCtxGetCurrent"
        and last.callee.name
      or false,
    breaks_capture = #list.pluck(list.pluck(direct, "callee"), "breaks_capture") > 0,
    spoils_captures = not fn.lease
      and list.find(list.pluck(list.concat(made, fn.releases), "ending"), function(ending)
          return ending.breaks_capture.value == "always"
        end)
        ~= nil,
    changes_context = pushes_context(fn),
    leaves_context_changed = pushes_context(fn) and not list.find(made, function(call)
      return call.callee.name == "cuCtxPopCurrent"
    end),
    -- The calls that a body only may make are left to its further rounds.
    has_faults = fn.is_fallible
      and (
        fn.apis[1] ~= nil
        or #fn.calls > (fn.body and round.suffix == "" and #fn.body.may_call or 0)
        or fn.is_maker
        or fn.body ~= nil
          and (not fn.body.offered or list.find(fn.params, function(param)
            return param.direction == "out" and param.type.kind == "transaction"
          end) ~= nil)
      ),
    is_users_body = fn.body ~= nil and not fn.body.offered,
  }
end

return expectations
