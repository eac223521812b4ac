-- The arguments with which the generated tests call each function.
local Problems = require("util.problems")
local calls = require("model.calls")
local list = require("util.list")
local lives = require("model.lives")
local slots = require("model.slots")
local text = require("util.text")

--- Exactly one of the fields after `param` is set.
---@class Sample
---@field param Value
---@field literal string?
---@field maker Function? Its result is passed.
---@field fixture string? A hand-written function whose result is passed.
---@field object string? The raw type of a new object in the fake driver.
---@field destroy string? The library's destroy whose address is passed.
---@field stock "host"|"text"|"memory"|"function"|"zeros"|nil

---@class Round
---@field fn Function
---@field suffix string Tells a function's rounds apart.
---@field is_green boolean? It takes the path of `if_green`.
---@field samples Sample[] For every parameter but the outputs.

---@class Planner
---@field model Model
---@field offered table<string, boolean> The functions that hand-written C defines.
---@field rounds table<Function, Round|false> False while it is being planned, or if it cannot be.
---@field raw_types table<string, boolean> The driver's types that some handle holds.
---@field makers table<Handle, Function[]>
---@field default_maker table<Handle, Function>

local plan_function

--- An owning handle proves the most, and a borrowed one the least.
---@param fn Function
---@return integer
local function rank(fn)
  local owns = fn.releases[1] or #fn.release_calls > 0
  return fn.word == "factory" and (owns and 1 or 3) or fn.word == "wrap" and (owns and 2 or 4) or 5
end

---@param planner Planner
---@param handle Handle
---@return Function?
local function find_maker(planner, handle)
  if not planner.default_maker[handle] then
    planner.default_maker[handle] = list.find(planner.makers[handle] or {}, function(fn)
      return planner.rounds[fn] ~= false and pcall(plan_function, planner, fn)
    end)
  end
  return planner.default_maker[handle]
end

---@param planner Planner
---@param param Value
---@param written string
---@return Sample
local function given_sample(planner, param, written)
  local model = planner.model
  local maker = model.function_named[written]
  if written:find("^fixture_[%w_]+$") then
    if not planner.offered[written] then
      Problems.fail_check(
        "no C file in the templates' fixtures/ defines '%s'%s",
        written,
        text.suggest(written, planner.offered)
      )
    end
    return { param = param, fixture = written }
  elseif calls.is_literal(written) and calls.literal_fits(written, param.type) then
    return { param = param, literal = written }
  elseif maker and maker.returns == param.type and maker.word ~= "accessor" then
    plan_function(planner, maker)
    return { param = param, maker = maker }
  elseif model.spec.broken[written] then
    Problems.fail_check()
  end
  local hint = maker and "" or text.suggest(written, model.function_named)
  Problems.fail_check("the sample '%s' does not give a %s%s", written, param.type.text, hint)
  error("unreachable")
end

--- What the catalogue knows of the driver's argument that a parameter ends up in.
---@param model Model
---@param fn Function
---@param param Value
---@return { entry: Entry, name: string }?
local function destination_of(model, fn, param)
  for _, call in ipairs(list.concat(fn.queries, fn.actions, fn.releases)) do
    local entry = call.ending or lives.entries(model, call)[1]
    for position, argument in ipairs(entry and call.arguments or {}) do
      if lives.identity(fn, argument) == param.name and entry.arguments[position] then
        return { entry = entry, name = entry.arguments[position] }
      end
    end
  end
end

--- A maker of this handle that fills each field through which the function reaches another handle.
---@param planner Planner
---@param fn Function
---@param param Value
---@return Function?
local function find_fitting_maker(planner, fn, param)
  local arguments = list.of(fn.context, fn.release_context)
  for _, call in ipairs(list.concat(fn.queries, fn.actions)) do
    list.extend(arguments, call.arguments)
  end
  local fields = list.filter_map(arguments, function(argument)
    return argument.value == param and argument.field or nil
  end)
  return fields[1]
    and list.find(planner.makers[param.type.declared] or {}, function(maker)
      return not list.find(fields, function(field)
        return not slots.of(maker, assert(field))
      end) and planner.rounds[maker] ~= false and pcall(plan_function, planner, maker)
    end)
end

---@param planner Planner
---@param fn Function
---@param param Value
---@param position integer
---@return Sample?
local function default_sample(planner, fn, param, position)
  local type = param.type
  local ending = fn.raw and fn.raw.value == param and fn.releases[#fn.releases]
  local destination = type.kind == "plain" and destination_of(planner.model, fn, param) or nil
  local suggested = destination and (destination.entry.samples or {})[destination.name] or ""
  if
    destination
    and destination.name == "it"
    and not destination.entry.resource.is_attachment
    and type.text ~= "int"
  then
    return { param = param, object = destination.entry.resource.type }
  elseif calls.is_literal(suggested) and calls.literal_fits(suggested, type) then
    return { param = param, literal = suggested }
  elseif type.kind == "handle" or type.kind == "transaction" then
    local handle = type.declared --[[@as Handle]]
    local maker = find_fitting_maker(planner, fn, param)
    if not maker and fn.context and fn.context.field and fn.context.value == param then
      Problems.fail_check(
        "no function fills the field that '%s' reads, so there would never be a context",
        fn.context.text
      )
    elseif not maker and handle.sample then
      return given_sample(planner, param, handle.sample)
    end
    maker = maker or find_maker(planner, handle)
    return maker and { param = param, maker = maker }
  elseif type.kind == "host" then
    return { param = param, stock = "host" }
  elseif ending and ending.callee.kind == "step" and not type.text:find("^CU") then
    return nil -- only a fixture can make what a hand-written step will accept
  elseif fn.releases[1] and fn.releases[1].through and fn.releases[1].through.value == param then
    return { param = param, destroy = fn.releases[1].callee.name }
  elseif ending and ending.callee.kind == "library" then
    return { param = param, object = ending.callee.name }
  elseif planner.raw_types[type.text] then
    return { param = param, object = type.text }
  elseif type.kind == "callback" then
    return type.declared.sample and given_sample(planner, param, type.declared.sample)
  elseif type.resolved.base == "function" and type.pointers == 0 then
    return { param = param, stock = "function" }
  elseif type.text == "const char *" then
    return { param = param, stock = "text" }
  elseif type.category == "pointer" or type.category == "record" then
    return { param = param, stock = type.category == "pointer" and "memory" or "zeros" }
  end
  -- Distinct numbers show swapped arguments; a device's must exist in the fake driver.
  local literal = type.text == "bool" and "true"
    or type.category == "enum" and "0"
    or (type.text == "CUdevice" or destination and destination.name == "device") and "1"
    or tostring(position)
  return { param = param, literal = literal }
end

--- The samples that hand-written C asks for, by the parameter that reaches it.
---@param fn Function
---@return table<string, any>
local function samples_of_the_runtime(fn)
  local found = list.merge(fn.body and fn.body.offered and fn.body.offered.samples or {})
  for _, call in ipairs(list.concat(fn.queries, fn.actions, fn.releases)) do
    for position, value in ipairs(call.callee.samples and call.callee.values or {}) do
      local argument = call.arguments[position]
      local passed = (argument.value and argument.value.origin == "raw" and fn.raw or argument).value
      if passed and passed.origin == "param" and call.callee.samples[value.name] ~= nil then
        found[passed.name] = call.callee.samples[value.name]
      end
    end
  end
  return found
end

---@param planner Planner
---@param fn Function
---@param overrides table<string, any>
---@return Sample[]
local function plan_arguments(planner, fn, overrides)
  local given = list.merge(samples_of_the_runtime(fn), fn.tests and fn.tests.samples or {})
  local names = list.set(list.pluck(fn.params, "name"))
  for _, name in ipairs(list.extend(list.keys(given), list.keys(overrides))) do
    if not names[name] then
      Problems.fail_check(
        "a sample is for '%s', which is no parameter%s",
        name,
        text.suggest(name, names)
      )
    end
  end
  return list.filter_map(fn.params, function(param, position)
    local written = overrides[param.name]
    if written == nil then
      written = given[param.name]
    end
    if param.direction == "out" then
      return nil
    elseif written ~= nil then
      return given_sample(planner, param, tostring(written))
    end
    local message =
      "the tests cannot make a %s for '%s'; name a function or a fixture in tests.samples"
    return default_sample(planner, fn, param, position)
      or Problems.fail_check(message, param.type.text, param.name)
  end)
end

---@param planner Planner
---@param fn Function
---@return Round
function plan_function(planner, fn)
  if planner.rounds[fn] == false then
    Problems.fail_check("the sample '%s' depends on itself", fn.name)
  elseif not planner.rounds[fn] then
    planner.rounds[fn] = false
    local planned, result = pcall(plan_arguments, planner, fn, {})
    planner.rounds[fn] = planned and { fn = fn, suffix = "", samples = result } or nil
    if not planned then
      error(result, 0)
    end
  end
  return planner.rounds[fn] --[[@as Round]]
end

---@param planner Planner
---@param fn Function
---@return Round[]
local function rounds_of(planner, fn)
  for _, key in ipairs({ "arrange", "effect" }) do
    local fixture = (fn.tests or {})[key]
    if fixture and not planner.offered[fixture] then
      Problems.fail_check("no C file in the templates' fixtures/ defines '%s'", fixture)
    end
  end
  local rounds = { plan_function(planner, fn) }
  if fn.tests and fn.tests.also_with then
    local planned = plan_arguments(planner, fn, fn.tests.also_with)
    rounds[2] = { fn = fn, suffix = "_again", samples = planned }
  end
  local green = fn.green_context
  if green then
    local maker = list.find(planner.makers[fn.context.type.declared] or {}, function(candidate)
      return list.find(candidate.slots, function(slot)
        return slot.name == green.field.name
      end)
    end) --[[@as Function]]
    if not maker then
      Problems.fail_check("the tests cannot make a context that has a green context")
    end
    local planned = plan_arguments(planner, fn, { [fn.context.value.name] = maker.name })
    rounds[#rounds + 1] =
      { fn = fn, suffix = "_in_green_context", samples = planned, is_green = true }
  end
  return rounds
end

---@param model Model
---@param offered table<string, boolean>
---@return table<Function, Round[]>
return function(model, offered)
  ---@type Planner
  local planner = {
    model = model,
    offered = offered,
    rounds = {},
    raw_types = {},
    makers = {},
    default_maker = {},
  }
  for _, handle in ipairs(model.handles) do
    planner.raw_types[handle.raw.text] = handle.raw.text:find("^CU") ~= nil
  end
  for _, fn in ipairs(model.functions) do
    if fn.handle and fn.word ~= "accessor" then
      planner.makers[fn.handle] = planner.makers[fn.handle] or {}
      table.insert(planner.makers[fn.handle], fn)
    end
  end
  for _, makers in pairs(planner.makers) do
    table.sort(makers, function(a, b)
      if rank(a) ~= rank(b) then
        return rank(a) < rank(b)
      end
      return a.name < b.name
    end)
  end
  for _, resource in pairs(model.catalogue.resources) do
    planner.raw_types[resource.type] = resource.type ~= "int"
  end
  local rounds = {}
  for _, fn in ipairs(model.functions) do
    model.problems:check(fn.declaration, "tests", function()
      rounds[fn] = rounds_of(planner, fn)
    end)
  end
  return rounds
end
