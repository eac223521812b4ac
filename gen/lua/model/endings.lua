-- Holds a function's undos and its release against the catalogue, and writes those that the spec
-- leaves out.
local Problems = require("util.problems")
local callees = require("model.callees")
local calls = require("model.calls")
local catalogue = require("catalogue.index")
local list = require("util.list")
local lives = require("model.lives")
local slots = require("model.slots")

local endings = {}

local WAIT = "cuh_wait_for_stream"

---@param model Model
---@param callee Callee
---@return boolean
local function is_unknown(model, callee)
  return callee.kind ~= "step"
    and not catalogue.entries_of(model.catalogue, callee.name, #callee.params)[1]
    and (
      callee.api ~= nil
      or callee.locked.variants[1].version > catalogue.COVERS
      or model.catalogue.entries[callee.name] ~= nil
    )
end

---@param reading Reading
---@param life Life
---@param scope Scope
---@param stream string
---@return Call
local function usual_ending(reading, life, scope, stream)
  local model, resource = reading.model, life.entry.resource
  local ending = model.catalogue.endings[resource][1]
  if not ending then
    Problems.fail_check(
      "nothing is known to end the %s that %s makes; declare its `driver` facts",
      resource.name,
      life.entry.name
    )
  end
  local callee = callees.find(model, ending.name, scope.declaration)
  local written, missing = lives.spell_ending(life, ending, callee.params, stream)
  if not written then
    Problems.fail_check(
      "%s ends the %s that %s makes, and only the spec can give its %s: write that call",
      ending.name,
      resource.name,
      life.entry.name,
      missing
    )
  end
  return calls.parse(model, scope, written --[[@as string]])
end

---@param life Life
---@return string
local function stream_of(life)
  local stream = lives.argument(life.call, life.entry, "stream")
  return stream and stream.text or "NULL"
end

--- Fails the check unless `call` is free to end what it ends, which the function did not make.
---@param model Model
---@param fn Function
---@param call Call
---@return Entry?
local function check_adoption(model, fn, call)
  local candidates = lives.entries(model, call, "ends")
  local ending = list.find(candidates, function(entry)
    return entry.is_usual
  end) or candidates[1]
  local it = ending and lives.argument(call, ending, "it")
  if not it then
    if ending and fn.is_maker and fn.making then
      local message = "%s ends a %s, and %s makes none"
      Problems.fail_check(message, ending.name, ending.resource.name, fn.making.callee.name)
    end
    return ending
  end
  for _, life in ipairs(fn.lives) do
    local entry = life.entry
    if
      lives.identity(fn, life.subject) == lives.identity(fn, it)
      and not entry.resource.is_attachment
    then
      if entry.verb == "lends" then
        Problems.fail_check(
          "%s only lends its %s, so %s must not end it",
          entry.name,
          entry.resource.name,
          ending.name
        )
      end
      Problems.fail_check(
        "%s makes %s, which is ended once, by %s, and not by this %s",
        entry.name,
        entry.resource.name,
        lives.endings_of(model, entry.resource),
        ending.name
      )
    end
  end
  local source = it.value and it.value.origin == "raw" and fn.raw or it
  if fn.ends and source.value == fn.ends then
    return ending
  elseif
    source.as_raw and not ending.resource.is_attachment or not source.value and fn.is_maker
  then
    Problems.fail_check(
      "%s would end '%s', which is not this function's to end",
      ending.name,
      source.text
    )
  end
  return ending
end

--- Finds what each call begins or ends, and gives each call that needs one its undo.
---@param reading Reading
---@return Additions
function endings.follow_actions(reading)
  local model, fn = reading.model, reading.fn
  local scope = list.merge(reading.scope, { values = list.merge(reading.scope.values) })
  scope.values.raw = fn.making and { name = "raw", type = fn.handle.raw, origin = "raw" }
  fn.lives, fn.owned = {}, {}
  for index, call in ipairs(fn.actions) do
    for position, life in ipairs(fn.owned) do
      if lives.ending_by(model, fn, life, call) then
        call.cancels = table.remove(fn.owned, position).call
        break
      end
    end
    call.ending = not call.cancels and check_adoption(model, fn, call) or nil
    local life = lives.begun_by(model, call)
    fn.lives[#fn.lives + 1] = life
    if life and life.entry.verb == "makes" then
      local is_followed = fn.context and not fn.is_maker and not fn.irreversible
        or list.find(table.move(fn.actions, index + 1, #fn.actions, 1, {}), function(later)
          return later.callee.returns
        end)
      local value = life.subject.value
      if
        not life.entry.resource.is_attachment
        and (not value or value.origin == "param" and value.direction ~= "out")
      then
        Problems.fail_check(
          "the %s that %s makes is lost: pass 'out', an output or a local for it",
          life.entry.resource.name,
          life.entry.name
        )
      elseif not life.entry.resource.is_attachment and value and value.optional then
        Problems.fail_check(
          "'%s' receives the %s that %s makes, so it cannot be optional",
          value.name,
          life.entry.resource.name,
          life.entry.name
        )
      elseif
        call.undo
        and call.undo.callee.kind ~= "step"
        and not is_unknown(model, call.undo.callee)
        and not lives.ending_by(model, fn, life, call.undo)
      then
        Problems.fail_check(
          "the undo of %s must end its %s, with %s",
          life.entry.name,
          life.entry.resource.name,
          lives.endings_of(model, life.entry.resource)
        )
      end
      call.gives_on_failure = life.entry.gives_on_failure
      call.undo = call.undo
        or (is_followed or call.gives_on_failure) and usual_ending(
          reading,
          life,
          scope,
          stream_of(life)
        )
        or nil
      table.insert(fn.owned, life)
    elseif call.undo then
      check_adoption(model, fn, call.undo)
    end
  end
  return { lives = fn.lives, owned = fn.owned }
end

--- The name by which a release reaches the stream that its work runs on. A stream parameter that
--- has no other use goes into the handle's deallocation stream.
---@param reading Reading
---@param life Life
---@return string?
local function release_stream(reading, life)
  local fn = reading.fn
  local field = list.find(fn.handle.fields, function(candidate)
    return candidate.type.kind == "deallocation_stream"
  end)
  local streams = list.filter(fn.params, function(param)
    return param.type.declared and param.type.declared == reading.model.roles.stream
  end)
  local source = lives.argument(life.call, life.entry, "stream")
    or #streams == 1 and calls.argument(reading.model, reading.scope, streams[1].name)
  if
    field
    and not slots.of(fn, field)
    and source
    and source.type == (streams[1] or {}).type
    and source.type
  then
    slots.keep(reading.model, fn, calls.argument(reading.model, reading.scope, source.text), field)
  end
  return field and slots.of(fn, field) and field.name or source and source.text or nil
end

--- What is never ended would outlive the parent that its last release lets go of.
---@param reading Reading
local function check_for_orphans(reading)
  local fn = reading.fn
  for _, life in ipairs(fn.no_release and reading.model.spec.format > 1 and fn.owned or {}) do
    local parent = list.values(life.entry.parents or {})[1]
    if parent then
      local message = "the %s must be ended before its %s, so leave out 'no_release'"
      Problems.fail_check(message, life.entry.resource.name, parent)
    end
  end
end

--- A release that names the deallocation stream would otherwise get the default stream.
---@param reading Reading
local function fill_stream_of_stated_release(reading)
  local fn = reading.fn
  for _, call in ipairs(fn.owned[1] and fn.releases or {}) do
    for _, type in ipairs(list.pluck(call.arguments, "type")) do
      if type.kind == "deallocation_stream" then
        release_stream(reading, fn.owned[1])
      end
    end
  end
end

---@param reading Reading
local function derive_release(reading)
  local model, fn = reading.model, reading.fn
  local scope = slots.release_scope(fn)
  for index = #fn.owned, 1, -1 do
    local life = fn.owned[index]
    local ending = model.catalogue.endings[life.entry.resource][1]
    local pulls = ending and ending.running_work.value == "pulls"
    local stream = (pulls or ending and catalogue.position(ending, "stream"))
        and release_stream(reading, life)
      or nil
    if pulls and stream and scope.values[stream] and scope.values[stream].type.kind ~= "plain" then
      table.insert(fn.releases, calls.parse(model, scope, ("%s(%s)"):format(WAIT, stream)))
    end
    table.insert(fn.releases, usual_ending(reading, life, scope, stream or "NULL"))
  end
end

---@param model Model
---@param fn Function
---@param ending Entry
---@param has_waited boolean
local function check_wait(model, fn, ending, has_waited)
  if ending.running_work.value ~= "pulls" or has_waited then
    return
  end
  local message =
    '%s takes the %s from under work that still uses it, which kills the process. Give the function a stream, keep it in a DeallocationStream field, and wait first: release = { "%s(stream)", "%s(...)" }'
  message = message:format(ending.name, ending.resource.name, WAIT, ending.name)
  if model.spec.format > 1 then
    Problems.fail_check("%s", message)
  end
  model.problems:warn(fn.declaration, "release", "%s", message)
end

--- Whether hand-written or unknown code in the release may be what ends this life.
---@param model Model
---@param fn Function
---@param life Life
---@return boolean
local function may_end_unseen(model, fn, life)
  local names = list.set(list.pluck(model.catalogue.endings[life.entry.resource], "name"))
  return list.find(fn.releases, function(call)
    return not call.callee.api and is_unknown(model, call.callee)
      or list.find(call.callee.calls or {}, function(callee)
        return names[callee.name]
      end)
  end) ~= nil
end

---@param reading Reading
local function check_release(reading)
  local model, fn = reading.model, reading.fn
  local left, has_waited = list.concat(fn.owned), false
  for _, call in ipairs(fn.releases) do
    call.ending = nil
    for position = #left, 1, -1 do
      call.ending = lives.ending_by(model, fn, left[position], call)
      if call.ending and position < #left then
        Problems.fail_check(
          "the %s was made later, so it must end before %s",
          left[#left].entry.resource.name,
          call.callee.name
        )
      elseif call.ending then
        table.remove(left)
        break
      end
    end
    call.ending = call.ending or check_adoption(model, fn, call)
    if call.ending then
      check_wait(model, fn, call.ending, has_waited)
    elseif call.callee.name == "cuCtxSetCurrent" then
      Problems.fail_check(
        "a release must leave the thread's context as it is; use 'release_context'"
      )
    end
    has_waited = has_waited
      or call.callee.waits
      or catalogue.holds(model.catalogue, call.callee.name, "waits")
  end
  for _, life in ipairs(left) do
    local entry = life.entry
    if not may_end_unseen(model, fn, life) then
      Problems.fail_check(
        "the release never ends the %s that %s makes; that takes %s",
        entry.resource.name,
        entry.name,
        lives.endings_of(model, entry.resource)
      )
    end
    table.insert(fn.unchecked, ("whether the release ends the %s"):format(entry.resource.name))
  end
end

--- Notes what the catalogue has no facts for, and warns of it.
---@param reading Reading
local function note_what_is_unchecked(reading)
  local model, fn = reading.model, reading.fn
  local suspects = list.filter(list.concat(fn.actions, fn.releases), function(call)
    local gives_result = call == fn.making and not lives.begun_by(model, call)
    return call.callee.kind ~= "step" and gives_result
      or call.callee.kind == "driver" and fn.is_maker and is_unknown(model, call.callee)
  end)
  local last = fn.releases[#fn.releases]
  if
    last
    and last.callee.kind == "driver"
    and not (suspects[1] or list.pluck(fn.releases, "ending")[1])
  then
    local meant = not fn.actions[1]
      and list.find(list.values(model.catalogue.resources), function(resource)
        return resource.type == fn.handle.raw.text
          and not resource.is_attachment
          and resource.ended_by[1]
      end)
    if meant then
      Problems.fail_check(
        "%s ends nothing. %s ends a %s",
        last.callee.name,
        lives.endings_of(model, meant),
        meant.name
      )
    end
    suspects = { last }
  end
  local names =
    table.concat(list.unique(list.pluck(list.pluck(suspects, "callee"), "name")), " and ")
  if names ~= "" then
    table.insert(fn.unchecked, ("the lifetime, as the catalogue has no facts for %s"):format(names))
    model.problems:warn(
      fn.declaration,
      nil,
      "its lifetime is unchecked, as the catalogue has no facts for %s; %s can state them",
      names,
      suspects[1].callee.api and "a `resource`" or "a `driver` declaration"
    )
  end
end

---@param reading Reading
---@return Additions
function endings.follow_release(reading)
  check_for_orphans(reading)
  fill_stream_of_stated_release(reading)
  local fn = reading.fn
  local result = list.find(fn.lives, function(life)
    return life.call == fn.making
  end)
  if fn.owned[1] and fn.borrowed then
    Problems.fail_check(
      "%s makes %s, which a borrowed handle would leak",
      fn.owned[1].entry.name,
      fn.owned[1].entry.resource.name
    )
  elseif fn.is_maker and not (fn.body or fn.releases[1] or fn.no_release or fn.borrowed) then
    derive_release(reading)
    if not fn.releases[1] and result then
      fn.no_release = ("%s only lends it."):format(result.entry.name)
    end
  end
  if fn.releases[1] then
    check_release(reading)
  end
  for _, ending in ipairs(fn.lease and {} or list.pluck(fn.releases, "ending")) do
    if ending.breaks_capture.value == "always" then
      local message =
        "%s invalidates any capture in the process, and the release calls it; see 'recycles'"
      reading.model.problems:warn(fn.declaration, nil, message, ending.name)
    end
  end
  note_what_is_unchecked(reading)
  return {
    releases = fn.releases,
    no_release = fn.no_release,
    slots = fn.slots,
    unchecked = fn.unchecked,
  }
end

return endings
