-- How the generated tests call each function, and what they expect of it.
local c = require("targets.c.spelling")
local ctype = require("toolkit.ctype")
local expectations = require("targets.tests.expectations")
local handles = require("model.handles")
local list = require("util.list")
local signature = require("model.signature")
local slots = require("model.slots")

---@class TestIndex
---@field rounds table<Function, Round[]>
---@field model Model
---@field accessors table<Handle, Function[]>
---@field ref_of table<Handle, Function>
---@field makers table<string, Function> Those whose result is some test's argument.
---@field fixtures table<string, string> Their prototypes.

--- A test has a variable for each parameter, outputs too.
---@type Resolver
local function as_in_test(value)
  return value.name
end

---@param index TestIndex
---@param sample Sample
---@return table
local function input_view(index, sample)
  local param = sample.param
  local type = param.type.c_name
  if sample.maker then
    index.makers[sample.maker.name] = sample.maker
  elseif sample.fixture then
    index.fixtures[sample.fixture] = ctype.declare(type, sample.fixture .. "(void)")
  end
  return {
    name = param.name,
    declaration = ("%s = %s"):format(ctype.declare(type, param.name), sample.value),
    is_handle = param.type.kind == "handle" or param.type.kind == "transaction",
  }
end

--- The raw values that a successful call takes over from its caller.
---@param fn Function
---@return string[]
local function adopted(fn)
  local by_body = fn.body and #fn.release_calls > 0 and fn.raw and fn.raw.value
  return by_body and { fn.raw.text } or expectations.ended_parameters(fn, fn.releases)
end

--- What an accessor gives for a field that `slot` filled, or that nothing did.
---@param prefix string
---@param accessor Function
---@param slot Slot?
---@param handle string The C expression to read.
---@return table?
local function reading_view(prefix, accessor, slot, handle)
  local source, field = slot and slot.source, accessor.field --[[@as Value]]
  local expected
  if source and (source.call or source.value and source.value.origin == "local") then
    return nil
  elseif accessor.handle then
    -- An OpaqueHandle has no raw value to compare.
    local claim = accessor.handle.declaration
        and ("%sas_intptr(got) == %sas_intptr(%%s)"):format(prefix, prefix)
      or "got.box == %s.box"
    expected = source and claim:format(c.source(source, as_in_test))
  else
    expected = source and c.source(source, as_in_test) or field.default or c.zero(field.type)
  end
  return {
    call = ("%s(%s)"):format(accessor.c_name, handle),
    is_handle = accessor.handle ~= nil,
    expected = expected or false,
  }
end

---@param index TestIndex
---@param fn Function
---@return table[]
local function reading_views(index, fn)
  if fn.word == "accessor" then
    return {
      reading_view(index.model.prefix, fn, nil, ("(%s){0}"):format(fn.params[1].type.c_name)),
    }
  end
  return list.filter_map(fn.is_maker and index.accessors[fn.handle] or {}, function(accessor)
    return reading_view(index.model.prefix, accessor, slots.of(fn, accessor.field), "out")
  end)
end

---@param fn Function
---@return table[]
local function kept_views(fn)
  local values = list.filter_map(fn.slots, function(slot)
    return slot.is_kept
      and not slot.source.field
      and slot.source.value.origin == "param"
      and slot.source.value
  end)
  return list.map(values --[=[@as Value[]]=], function(value)
    return { name = value.name, is_host = value.type.kind == "host" }
  end)
end

--- Every argument that the tests leave out in turn, with the status that must follow.
---@param fn Function
---@return table[] omissions
---@return table<string, boolean> names
local function omission_views(fn)
  local omissions = list.map(fn.checks, function(check)
    local is_empty = check.status == "CUDA_SUCCESS" or fn.is_fallible
    local status = fn.is_fallible and check.status or "CUDA_SUCCESS"
    return { name = check.param.name, status = status, gives_nothing = tostring(is_empty) }
  end)
  for _, param in ipairs(fn.params) do
    if param.optional then
      table.insert(
        omissions,
        { name = param.name, status = "CUDA_SUCCESS", gives_nothing = "false" }
      )
    end
  end
  if fn.is_maker then
    table.insert(
      omissions,
      1,
      { name = "out", status = "CUDA_ERROR_INVALID_VALUE", gives_nothing = "true" }
    )
  end
  return omissions, list.set(list.pluck(omissions, "name"))
end

---@param parameters Parameter[]
---@param omittable table<string, boolean>? Nil for a plain call, outside any trial.
---@return string
local function arguments_of(parameters, omittable)
  local arguments = list.map(parameters, function(parameter)
    local name = parameter.name
    if not parameter.value and name ~= "out" then
      local width = parameter.type.text == "int64_t" and "wide_" or ""
      return omittable and ("trial_%s%s()"):format(width, name) or "NULL"
    elseif omittable and omittable[name] then
      return (parameter.is_pointer and "ADDRESS_OF(%s)" or "GIVEN(%s)"):format(name)
    end
    return (parameter.is_pointer and "&" or "") .. name
  end)
  return table.concat(arguments, ", ")
end

---@param parameters Parameter[]
---@return table[]
local function output_views(parameters)
  return list.filter_map(parameters, function(parameter)
    local is_output = parameter.name == "out"
      or parameter.value and parameter.value.direction == "out"
    return is_output
      and {
        name = parameter.name,
        declaration = ctype.declare(parameter.type.c_name, parameter.name),
        is_handle = parameter.type.kind ~= "plain",
      }
  end)
end

--- Whether a default-stream token is passed as a deallocation stream, and so must be bound.
---@param round Round
---@return boolean
local function binds_token(round)
  return list.find(round.samples, function(sample)
    local slot = slots.of(round.fn, sample.param)
    local is_token = sample.maker and sample.maker.word == "constant"
    return is_token and slot and slot.type.kind == "deallocation_stream"
  end) ~= nil
end

--- The fixtures that set a call up and check its effect, as the calls of them.
---@param index TestIndex
---@param fn Function
---@return table
local function effect_view(index, fn)
  local stated = list.merge(fn.body and fn.body.offered or {}, fn.tests or {})
  local parameters = signature.of_values(fn.params)
  if stated.arrange then
    index.fixtures[stated.arrange] = ("void %s(void)"):format(stated.arrange)
  end
  if stated.effect then
    index.fixtures[stated.effect] = ("bool %s(%s)"):format(
      stated.effect,
      signature.declare(parameters)
    )
  end
  return {
    arrange = stated.arrange or false,
    effect = stated.effect and ("%s(%s)"):format(stated.effect, arguments_of(parameters)) or false,
    reports = stated.reports or false,
  }
end

---@param index TestIndex
---@param round Round
---@return table
local function subject_view(index, round)
  local fn = round.fn
  local parameters = fn.parameters
  local omissions, omittable = omission_views(fn)
  local binds = binds_token(round)
  local subject = {
    name = fn.name .. round.suffix,
    function_name = fn.name,
    inputs = list.map(round.samples, function(sample)
      return input_view(index, sample)
    end),
    outputs = output_views(parameters),
    omissions = omissions,
    call = ("%s(%s)"):format(fn.c_name, arguments_of(parameters, omittable)),
    result = fn.returns and not fn.is_maker and ctype.declare(fn.returns.c_name, "result") or false,
    result_is_handle = fn.handle ~= nil and not fn.is_maker,
    is_fallible = fn.is_fallible,
    status = fn.is_fallible and "status" or "CUDA_SUCCESS",
    gives_handle = fn.handle ~= nil and fn.word ~= "accessor",
    has_restore_status = fn.context ~= nil,
    target = fn.context
        and fn.context.value.origin == "param"
        and c.source(fn.context, as_in_test) .. ".raw"
      or "NULL",
    adopts = adopted(fn),
    raw = fn.raw
        and not (fn.raw.value and fn.raw.value.given_by)
        and fn.handle.declaration
        and c.argument(fn.raw, as_in_test)
      or false,
    handle = fn.is_maker and "out" or "result",
    is_borrowed = fn.word == "ref"
      or fn.word == "constant"
      or fn.borrowed and not fn.handle.is_found
      or false,
    -- What is only lent may have a handle already, which the lookup then prefers.
    found_by = fn.is_registered
        and fn.handle.is_found
        and (not fn.making or #fn.owned > 0)
        and index.ref_of[fn.handle]
        and index.ref_of[fn.handle].name
      or false,
    kept = kept_views(fn),
    readings = reading_views(index, fn),
    leaves_to_caller = expectations.leaves_to_caller(fn),
    is_never_ended = fn.is_maker and #fn.owned > 0 and #fn.releases == 0 or false,
    ends = fn.ends and { fn.ends.name .. ".raw" } or expectations.ended_parameters(fn, fn.actions),
    ends_early = fn.ends ~= nil,
    leased_in = fn.lease and fn.context.text or false,
    may_end_on_failure = fn.context ~= nil,
    allocations = #list.of(
      fn.is_maker and not fn.borrowed,
      binds,
      fn.ends and fn.actions[1].ending.waits_for_graphs
    ),
    needs_descriptors = fn.needs_descriptors,
    releases_in_context = fn.release_context ~= nil
      and (binds or fn.release_context.type.kind ~= "deallocation_stream"),
    irreversible = fn.irreversible or false,
  }
  subject = list.merge(
    subject,
    expectations.of_calls(index.model, round),
    expectations.of_libraries(fn),
    effect_view(index, fn)
  )
  subject.has_success_checks = (
    subject.raw
    or subject.is_borrowed
    or subject.found_by
    or subject.effect
    or subject.ends[1]
    or subject.kept[1]
    or subject.readings[1]
  ) ~= nil
  return subject
end

--- A sample's own inputs can call for more samples.
---@param index TestIndex
---@return table[]
local function sample_views(index)
  local views, pending = {}, list.keys(index.makers)
  while #pending > 0 do
    for _, name in ipairs(pending) do
      local fn = index.makers[name]
      views[name] = {
        name = name,
        type = fn.returns.c_name,
        inputs = list.map(index.rounds[fn][1].samples, function(sample)
          return input_view(index, sample)
        end),
        outputs = list.filter(output_views(fn.parameters), function(output)
          return output.name ~= "out"
        end),
        call = ("%s(%s)"):format(fn.c_name, arguments_of(fn.parameters)),
        leaves_to_caller = expectations.leaves_to_caller(fn),
        is_fallible = fn.is_fallible,
        leased_in = fn.lease and fn.context.text or false,
        adopts = adopted(fn),
      }
    end
    pending = list.filter(list.keys(index.makers), function(name)
      return not views[name]
    end)
  end
  return list.values(views)
end

---@param model Model
---@param rounds table<Function, Round[]>
---@return TestIndex
local function index_of(model, rounds)
  ---@type TestIndex
  local index = {
    rounds = rounds,
    model = model,
    accessors = {},
    ref_of = {},
    makers = {},
    fixtures = {},
  }
  for _, fn in ipairs(model.functions) do
    if fn.word == "ref" then
      index.ref_of[fn.handle] = fn
    elseif fn.word == "accessor" then
      local handle = handles.require_valid(fn.params[1].type)
      index.accessors[handle] = index.accessors[handle] or {}
      table.insert(index.accessors[handle], fn)
    end
  end
  return index
end

---@param model Model
---@param rounds table<Function, Round[]>
---@param families table[] From the layer's view.
---@return table
return function(model, rounds, families)
  local index, ignored, views = index_of(model, rounds), {}, {}
  for _, family in ipairs(families) do
    local subjects = {}
    for _, view in ipairs(family.functions) do
      local fn = model.function_named[view.name]
      for _, call in ipairs(list.concat(fn.actions, fn.releases)) do
        -- What gives no status has no way to pass a failure on.
        list.extend(
          ignored,
          not call.callee.returns and list.pluck(call.callee.calls or { call.callee }, "name") or {}
        )
      end
      for _, round in ipairs(rounds[fn]) do
        table.insert(subjects, subject_view(index, round))
      end
    end
    views[#views + 1] = #subjects > 0
        and { name = family.name, identifier = family.name:gsub("-", "__"), subjects = subjects }
      or nil
  end
  local samples = sample_views(index)
  return {
    families = views,
    samples = samples,
    fixtures = list.values(index.fixtures),
    places = list.map(model.functions, function(fn)
      return { name = fn.name, file = fn.declaration.source.name }
    end),
    best_effort_calls = list.keys(list.set(ignored)),
  }
end
