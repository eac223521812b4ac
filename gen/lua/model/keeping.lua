-- What a handle must keep alive, and where its calls and its release must run, by the catalogue.
-- None of this needs saying in a spec, so none of it can be forgotten.
local Problems = require("util.problems")
local apis = require("model.apis")
local call_lists = require("model.call_lists")
local calls = require("model.calls")
local catalogue = require("catalogue.index")
local handles = require("model.handles")
local list = require("util.list")
local lives = require("model.lives")
local slots = require("model.slots")

local keeping = {}

---@param model Model
---@param call Call
---@return boolean
local function needs_context(model, call)
  local life = lives.begun_by(model, call)
  if life or call.ending then
    return life and life.entry.in_context or call.ending ~= nil and call.ending.needs_context.value
  end
  return list.find(call.callee.calls or { call.callee }, function(callee)
    return catalogue.holds(model.catalogue, callee.name, "needs_context")
  end) ~= nil
end

--- A context parameter that no call takes is the one to run in, if a call needs one.
---@param reading Reading
---@return Additions
function keeping.choose_context(reading)
  local model, fn = reading.model, reading.fn
  local function any_action(holds)
    return list.find(fn.actions, holds)
  end
  local unpassed = list.filter(fn.params, function(param)
    return handles.is_context(param.type)
      and not any_action(function(call)
        return calls.use_of(call, param)
      end)
  end)
  if
    fn.declaration.settings.context == nil
    and #unpassed == 1
    and any_action(function(call)
      return needs_context(model, call)
    end)
  then
    fn.context = calls.argument(model, reading.scope, unpassed[1].name)
  end
  local switch = any_action(function(call)
    local life = lives.begun_by(model, call)
    return catalogue.holds(model.catalogue, call.callee.name, "changes_context")
      or life and life.entry.pushes_context
  end)
  local later = any_action(function(call)
    local life = lives.begun_by(model, call)
    return life and life.entry.in_context
  end)
  if switch and fn.context then
    Problems.fail_check(
      "%s changes the current context, so it cannot go with 'context'",
      switch.callee.name
    )
  elseif switch and later then
    Problems.fail_check(
      "%s changes the current context, which hides where the result of %s lives; use 'context'",
      switch.callee.name,
      later.callee.name
    )
  end
  return { context = fn.context }
end

--- Keeps a value unless it is kept already, in the handle's field for it if there is one.
---@param reading Reading
---@param argument Argument
local function keep(reading, argument)
  local model, fn, value = reading.model, reading.fn, argument.value
  if not value or slots.of(fn, value) or argument.field and slots.of(fn, value, argument.field) then
    return
  end
  local source = calls.argument(model, reading.scope, value.name)
  local held = handles.held_by(model, value.type)
    or value.type.text == "CUcontext" and model.roles.context
  local fields = list.filter(fn.handle.fields, function(field)
    return held and field.type.declared == held and not slots.of(fn, field)
  end)
  if
    value.type.kind == "handle"
    or value.type.kind == "host"
    or held and value.origin == "local"
  then
    slots.keep(model, fn, source, #fields == 1 and fields[1] or nil)
  elseif value.given_by and not lives.begun_by(model, value.given_by) then
    -- A local that a step worked out, such as a part of a range, lives in what it came from.
    for _, origin in ipairs(value.given_by.arguments) do
      if origin.value and origin.value ~= value then
        keep(reading, origin)
      end
    end
  end
end

--- A resource is in its parent's context, so the handle's field for a context shows that one.
---@param reading Reading
---@param parent Argument
local function inherit_context(reading, parent)
  local function only_context_field(handle)
    local fields = list.filter(handle.fields, function(field)
      return handles.is_context(field.type)
    end)
    return #fields == 1 and fields[1] or nil
  end
  local model, fn = reading.model, reading.fn
  local is_handle = parent.value and not parent.field and parent.type.kind == "handle"
  local from = is_handle and only_context_field(parent.type.declared)
  local into = only_context_field(fn.handle)
  if from and into and from.type == into.type and not slots.of(fn, into) then
    local written = parent.value.name .. "." .. from.name
    slots.keep(model, fn, calls.argument(model, reading.scope, written), into)
  end
end

--- A context that a step worked out, and that the handle shows as its own, must be the one to run in.
---@param reading Reading
local function check_no_other_context_is_shown(reading)
  local shown = list.find(reading.fn.slots, function(slot)
    local giver = slot.source.value and slot.source.value.given_by
    return slot.is_field
      and handles.is_context(slot.type)
      and giver
      and giver.callee.name ~= "cuCtxGetCurrent"
  end)
  if shown and reading.model.spec.format > 1 and reading.fn.declaration.settings.context == nil then
    local message =
      "it keeps '%s' as its context, but is made in the caller's; add context = \"%s\""
    Problems.fail_check(message, shown.source.text, shown.source.text)
  end
end

--- Has the function ask for the caller's context first, and keep it where no accessor shows it.
---@param reading Reading
---@return Argument?
local function keep_current_context(reading)
  local model, fn, scope, type =
    reading.model, reading.fn, reading.scope, reading.model.roles.context
  if type and not fn.current_context then
    local name = "current_context"
    while scope.values[name] or handles.field(fn.handle, name) do
      name = "the_" .. name
    end
    -- A library can be in use where there is no driver at all.
    local ask = apis.called_by(list.concat(fn.actions, fn.releases))[1] and "cuh_api_context"
      or "cuCtxGetCurrent"
    scope.new_locals = fn.locals
    table.insert(fn.queries, calls.parse(model, scope, ("%s(&%s)"):format(ask, name)))
    scope.new_locals, scope.values[name].given_by = nil, fn.queries[1]
    fn.current_context = calls.argument(model, scope, name)
    slots.keep(model, fn, fn.current_context)
    if not type.has_registry then
      model.problems:warn(
        fn.declaration,
        nil,
        "it cannot keep the current context alive, since %s has no registry",
        type.name
      )
    end
  end
  return fn.current_context
end

--- Keeps the context that the resource is in, and gives it where that is certain.
---@param reading Reading
---@return Argument?
local function keep_context(reading)
  local fn = reading.fn
  -- An adopted resource can only be in the context that the spec keeps with it, if it keeps one.
  local stated = fn.context
    or not fn.actions[1]
      and list.find(list.pluck(fn.slots, "source"), function(source)
        return handles.is_context(source.type)
      end)
  if not stated then
    return keep_current_context(reading)
  end
  keep(reading, stated)
  if stated.value.optional then
    keep_current_context(reading)
    return nil
  end
  return stated
end

--- Whether a resource that none of the function's own driver calls made could be lost with a context.
---@param model Model
---@param fn Function
---@return boolean
local function takes_over_something_in_a_context(model, fn)
  if fn.owned[1] or not fn.releases[1] then
    return false
  end
  local step = fn.making and fn.making.callee.kind == "step" and fn.making.callee
  return step and (fn.context ~= nil or #step.calls > 0)
    or list.find(call_lists.api_functions(fn.releases), function(callee)
        return list.find(model.catalogue.entries[callee.name] or {}, function(entry)
          return entry.resource.lives_in_context or entry.resource.ends_with_context
        end)
      end)
      ~= nil
end

--- Keeping the current context takes a query and a local too.
---@param fn Function
---@return Additions
local function what_is_kept(fn)
  return {
    slots = fn.slots,
    queries = fn.queries,
    locals = fn.locals,
    current_context = fn.current_context,
  }
end

---@param reading Reading
---@return Additions?
function keeping.keep_what_it_lives_in(reading)
  local model, fn = reading.model, reading.fn
  if not fn.is_maker or fn.borrowed then
    return nil
  end
  if fn.raw and fn.raw.value and fn.raw.value.type.kind == "host" then
    keep(reading, fn.raw)
  end
  if fn.borrows_without then
    keep(reading, calls.argument(model, reading.scope, fn.borrows_without.name))
  end
  for _, call in ipairs(list.concat(fn.actions, list.pluck(fn.actions, "if_green"))) do
    local life = lives.begun_by(model, call)
    local in_context = life and life.entry.in_context
    if in_context then
      check_no_other_context_is_shown(reading)
      keep_context(reading)
    elseif life and life.entry.verb == "makes" and life.entry.resource.ends_with_context then
      keep_context(reading)
    end
    local pool = life and fn.releases[1] and lives.pool_of(model, life)
    if pool then
      keep(reading, pool)
    end
    for _, name in ipairs(list.keys(life and life.entry.parents or {})) do
      local parent = assert(lives.argument(call, assert(life).entry, name))
      if not in_context then
        inherit_context(reading, parent)
      end
      keep(reading, parent)
    end
    for _, argument in ipairs(call.arguments) do
      -- The driver holds a host object as a callback's data, and a library may hold anything.
      if
        argument.type and (argument.type.kind == "host" or call.callee.api and argument.as_raw)
      then
        keep(reading, argument)
      end
    end
  end
  if takes_over_something_in_a_context(model, fn) then
    keep_context(reading)
  end
  return what_is_kept(fn)
end

--- The stream that a release is ordered on or waits for, if there is one.
---@param fn Function
---@return Argument?
local function release_stream(fn)
  for _, call in ipairs(fn.releases) do
    local stream = call.ending and lives.argument(call, call.ending, "stream")
      or list.find(call.arguments, function(argument)
        return argument.type and argument.type.kind == "deallocation_stream"
      end)
      or call.callee.waits and call.arguments[1]
    if stream then
      return stream
    end
  end
end

---@param reading Reading
---@return Additions
function keeping.place_release(reading)
  local model, fn = reading.model, reading.fn
  local stream = release_stream(fn)
  local is_recorded = stream and stream.type and stream.type.kind == "deallocation_stream"
  local in_own_context = list.find(fn.releases, function(call)
    return needs_context(model, call) or fn.lease
  end)
  local stated = fn.release_context
  if in_own_context and (fn.actions[1] or not stated) then
    local own = keep_context(reading)
    if not own then
      Problems.fail_check(
        "%s must run in the resource's context, so the function needs a 'context' that is not optional",
        in_own_context.callee.name
      )
    elseif stated and lives.identity(fn, stated) ~= lives.identity(fn, own) then
      Problems.fail_check(
        "%s needs the context that the resource was made in, which is not '%s'; leave out 'release_context'",
        in_own_context.callee.name,
        stated.text
      )
    end
    fn.release_context = stated or own
  elseif stream and not stated and list.pluck(list.pluck(fn.releases, "callee"), "returns")[1] then
    -- A default stream means something only in the context that it was given in.
    fn.release_context = is_recorded and calls.argument(model, slots.release_scope(fn), stream.text)
      or keep_context(reading)
  elseif not stated and list.pluck(list.pluck(fn.releases, "ending"), "wants_context")[1] then
    fn.release_context = keep_context(reading)
  end
  return list.merge(what_is_kept(fn), { release_context = fn.release_context })
end

return keeping
