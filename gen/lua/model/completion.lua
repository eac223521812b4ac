-- What follows from a function's keys once all of them are read. Each fact is derived here, once.
local Problems = require("util.problems")
local call_lists = require("model.call_lists")
local calls = require("model.calls")
local checks_of = require("model.checks")
local endings = require("model.endings")
local keeping = require("model.keeping")
local keeps_key = require("model.keys.keeps")
local keys = require("model.keys")
local list = require("util.list")
local lives = require("model.lives")
local parts = require("model.parts")
local reserved = require("spec.reserved")
local release_context_key = require("model.keys.release_context")
local release_facts = require("model.release_facts")
local signature = require("model.signature")
local slots = require("model.slots")
local types = require("model.types")

local OLDEST_DRIVER = 12000

---@param reading Reading
local function read_ref(reading)
  local fn = reading.fn
  local param = fn.params[1]
  if fn.word ~= "ref" then
    return
  elseif
    #fn.params ~= 1
    or param.direction ~= "in"
    or not types.fits(param.type, fn.handle.raw)
  then
    Problems.fail_check("a ref takes one %s", fn.handle.raw.text)
  end
  fn.raw = { text = param.name, value = param, type = param.type }
end

--- What a body of the runtime keeps is a fact of its C, so the spec can only agree with it.
---@param reading Reading
local function follow_body(reading)
  local fn = reading.fn
  local offered = fn.body and fn.body.offered
  if not (offered and fn.is_maker) then
    return
  end
  local stated = fn.slots
  fn.slots = {}
  keeps_key.read(reading, offered.keeps)
  for _, slot in ipairs(stated) do
    local actual = slots.of(fn, slot.source.value, slot.source.field)
    if not actual or slot.is_field and actual.name ~= slot.name then
      local where = slot.is_field and (" in the field '%s'"):format(slot.name) or ""
      Problems.fail_check("%s does not keep '%s'%s", fn.body.name, slot.source.text, where)
    end
  end
  if offered.release_context then
    release_context_key.read(reading, offered.release_context)
  elseif fn.release_context then
    Problems.fail_check("%s does not release in a context", fn.body.name)
  end
end

---@param reading Reading
local function check_release(reading)
  local fn = reading.fn
  local by_body = fn.body and #fn.body.release_calls > 0
  if fn.is_maker and not (fn.releases[1] or fn.no_release or fn.borrowed or by_body) then
    Problems.fail_check("a %s needs 'release' or 'no_release'", fn.word)
  elseif by_body and fn.no_release then
    Problems.fail_check("'no_release' is wrong: the result of %s has a release", fn.body.name)
  end
end

---@param reading Reading
local function save_what_the_release_needs(reading)
  local model, fn = reading.model, reading.fn
  local gives_status = list.find(fn.releases, function(call)
    return call.callee.returns
  end)
  if fn.release_context and not (fn.body or gives_status) then
    Problems.fail_check("'release_context' needs a release that gives CUresult")
  end
  local arguments = list.of(fn.release_context)
  for _, call in ipairs(fn.releases) do
    list.extend(arguments, call.arguments)
  end
  for _, argument in ipairs(arguments) do
    if argument.value and not (argument.field and slots.of(fn, argument.value, argument.field)) then
      slots.save_for_release(model, fn, argument.value)
    end
  end
end

--- A context, or a handle to keep, can come from a call. Such calls run before the box is filled,
--- so that they have nothing to undo. With the context known from the start, all calls run in it.
---@param reading Reading
local function split_off_queries(reading)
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
end

---@param reading Reading
local function find_green_context(reading)
  local fn = reading.fn
  local call = fn.making
  if call and call.if_green then
    call.green_context = fn.context and calls.use_of(call.if_green, fn.context.value)
    if not (call.green_context and call.green_context.field) then
      Problems.fail_check("'if_green' must pass a field of the 'context', such as h_ctx.green_ctx")
    end
    reserved.check_unused(fn.params, "is_green")
  end
end

--- A parameter that reaches nothing is nearly always one that was meant to be kept.
---@param reading Reading
local function find_unused_parameters(reading)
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
  fn.unused = list.filter(fn.is_fallible and not fn.body and fn.params or {}, function(param)
    return not used[param]
  end)
  local message = "nothing uses '%s': pass it to a call, keep it, store it, or remove it"
  for _, param in ipairs(fn.unused) do
    if reading.model.spec.format > 1 then
      Problems.fail_check(message, param.name)
    end
    reading.model.problems:warn(fn.declaration, "params", message, param.name)
  end
end

---@param reading Reading
local function derive_release_facts(reading)
  local facts = release_facts(reading.model, reading.fn)
  reading.fn.release_facts = facts
  if facts.pool or facts.counts_frees then
    parts.include(reading.model, "pool_frees")
  end
  if facts.shared then
    parts.include(reading.model, "sharing")
  end
end

---@param reading Reading
local function gather_driver_functions(reading)
  local model, fn = reading.model, reading.fn
  local body = fn.body or { calls = {}, may_call = {}, release_calls = {} }
  local made = list.concat(fn.queries, fn.actions)
  local certain = call_lists.driver_functions(list.concat(made, list.pluck(made, "undo")))
  list.extend(certain, body.calls)
  fn.release_calls = list.extend(call_lists.driver_functions(fn.releases), body.release_calls)
  fn.calls = list.concat(
    call_lists.driver_functions(call_lists.with_companions(made)),
    body.calls,
    body.may_call
  )
  fn.needs = list.extend(certain, fn.release_calls)
  if fn.release_context and #fn.release_calls > 0 or fn.context and #fn.needs == 0 then
    list.extend(fn.needs, list.of(model.driver.cuCtxGetCurrent, model.driver.cuCtxSetCurrent))
  end
  if fn.release_facts.stream then
    table.insert(fn.needs, model.driver.cuStreamIsCapturing)
  end
  fn.needs = list.unique(fn.needs)
  for _, callee in ipairs(fn.needs) do
    fn.minimum_driver = math.max(fn.minimum_driver or OLDEST_DRIVER, callee.variant.version)
  end
end

---@param reading Reading
local function derive_interface(reading)
  local fn = reading.fn
  fn.parameters = signature.of_function(reading.model, fn)
  fn.checks = checks_of(fn)
  fn.needs_descriptors = fn.is_maker
    and list.find(fn.parameters, function(parameter)
        local is_new = parameter.name == "out" or fn.making ~= nil
        return is_new and (parameter.type.declared or {}).role == "descriptor"
      end)
      ~= nil
  fn.is_registered = fn.is_maker and fn.handle.has_registry and not (fn.unregistered or fn.borrowed)
  local made_twice = fn.owned[1] and fn.owned[1].call == fn.making and fn.owned[1].entry.made_twice
  fn.has_one_owner = made_twice and made_twice.value == "one_owner" and #fn.releases > 0 or false
  fn.has_twins = fn.is_registered
      and not fn.has_one_owner
      and (#fn.releases == 0 or made_twice and made_twice.value == "same")
    or false
  if fn.has_one_owner then
    parts.include(reading.model, "imports")
  end
  if fn.has_one_owner and (#fn.owned > 1 or fn.is_registered) then
    Problems.fail_check(
      "the imports of one %s share a handle, so it can own nothing else and cannot be registered",
      fn.owned[1].entry.resource.name
    )
  end
end

---@param reading Reading
local function check_numbers(reading)
  for _, call in ipairs(list.concat(reading.fn.actions, reading.fn.releases)) do
    lives.check_numbers(reading.model, call)
  end
end

--- Each stage, with the key whose line its problems get.
---@type { [1]: fun(reading: Reading), [2]: string? }[]
local STAGES = {
  { read_ref, "params" },
  { follow_body, "keeps" },
  { keeping.choose_context, "context" },
  { find_green_context, "create" },
  { endings.follow_actions, "create" },
  { endings.follow_release, "release" },
  { keeping.keep_what_it_lives_in, "keeps" },
  { keeping.place_release, "release_context" },
  { check_release },
  { check_numbers },
  { save_what_the_release_needs, "release" },
  { split_off_queries, "create" },
  { find_unused_parameters, "params" },
  { derive_release_facts },
  { gather_driver_functions },
  { derive_interface },
}
for _, key in ipairs(keys) do
  list.extend(STAGES, list.of(key.check and { key.check, key.name }))
end

---@param reading Reading
---@return boolean passed
return function(reading)
  return not list.find(STAGES, function(stage)
    return not reading.model.problems:check(reading.fn.declaration, stage[2], stage[1], reading)
  end)
end
