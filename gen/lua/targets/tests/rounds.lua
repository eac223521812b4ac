-- The rounds of each function's tests, with arguments as the fake driver takes them.
local Chooser = require("targets.samples.chooser")
local Problems = require("util.problems")
local calls = require("model.calls")
local fake_types = require("targets.tests.fake_types")
local list = require("util.list")

---@class Round
---@field fn Function
---@field suffix string Tells a function's rounds apart.
---@field is_green boolean? It takes the path of `if_green`.
---@field samples Sample[]

--- An owning handle proves the most, and a borrowed one the least.
---@param fn Function
---@return integer
local function rank(fn)
  local owns = fn.releases[1] or #fn.release_calls > 0
  return fn.word == "factory" and (owns and 1 or 3) or fn.word == "wrap" and (owns and 2 or 4) or 5
end

---@param type Type
---@param name string The object's type in the fake.
---@return string
local function new_object(type, name)
  local maker = type.library and type.category == "integer" and "trial_numbered_object"
    or "trial_object"
  return ('(%s)%s("%s")'):format(type.c_name, maker, name)
end

---@param sample Sample
---@param object_types table<string, string> The fake's name for each type that is an object.
---@return string?
local function stock_value(sample, object_types)
  local fn, param, type = sample.fn, sample.param, sample.param.type
  local ending = fn.raw and fn.raw.value == param and fn.releases[#fn.releases]
  if type.kind == "host" then
    return "trial_host_object()"
  elseif
    type.kind ~= "plain" or ending and ending.callee.kind == "step" and not type.text:find("^CU")
  then
    return nil -- only a fixture can make what a hand-written step will accept
  elseif fn.releases[1] and fn.releases[1].through and fn.releases[1].through.value == param then
    return ('fake_address_of("%s")'):format(fn.releases[1].callee.name)
  elseif object_types[type.written] then
    return new_object(type, object_types[type.written])
  elseif type.resolved.base == "function" and type.pointers == 0 then
    return ("(%s)trial_callback"):format(type.c_name)
  elseif type.text == "const char *" then
    return '"sample"'
  elseif type.category == "pointer" or type.category == "record" then
    return type.category == "pointer" and "trial_memory()" or "{0}"
  end
  -- Distinct numbers show swapped arguments; a device's must exist in the fake driver.
  return type.text == "bool" and "true"
    or type.category == "enum" and "0"
    or (type.text == "CUdevice" or (sample.destination or {}).name == "device") and "1"
    or tostring(sample.position)
end

---@param model Model
---@return Speller
local function speller(model)
  local object_types = fake_types.by_type(model)
  for _, raw in ipairs(list.pluck(model.handles, "raw")) do
    object_types[raw.text] = object_types[raw.text] or raw.text:match("^CU.*")
  end
  return {
    rank = rank,
    spell = function(sample)
      local type, resource, expression = sample.param.type, sample.resource, sample.expression
      if resource then
        local is_ended = type.kind == "plain" and assert(sample.destination).name == "it"
        return is_ended
            and not resource.is_attachment
            and type.written ~= "int"
            and new_object(type, fake_types.of(model, resource))
          or nil
      elseif expression then
        return type.kind == "plain" and calls.literal_for(model, expression, type) or nil
      end
      return sample.literal
        or sample.maker and ("sample_%s()"):format(sample.maker.name)
        or sample.fixture and sample.fixture .. "()"
        or stock_value(sample, object_types)
    end,
  }
end

---@param chooser Chooser
---@param offered table<string, boolean>
---@param fn Function
---@return Round[]
local function rounds_of(chooser, offered, fn)
  for _, key in ipairs({ "arrange", "effect" }) do
    local fixture = (fn.tests or {})[key]
    if fixture and not offered[fixture] then
      Problems.fail_check("no C file in the templates' fixtures/ defines '%s'", fixture)
    end
  end
  local rounds = { { fn = fn, suffix = "", samples = chooser:samples_of(fn) } }
  if fn.tests and fn.tests.also_with then
    rounds[2] = { fn = fn, suffix = "_again", samples = chooser:choose(fn, fn.tests.also_with) }
  end
  local green = fn.green_context
  if green then
    local maker = list.find(chooser.makers[fn.context.type.declared] or {}, function(candidate)
      return list.set(list.pluck(candidate.slots, "name"))[green.field.name]
    end) --[[@as Function]]
    -- A layer that can make no green context never takes that path.
    local samples = maker and chooser:choose(fn, { [fn.context.value.name] = maker.name })
    rounds[#rounds + 1] = samples
      and { fn = fn, suffix = "_in_green_context", samples = samples, is_green = true }
  end
  return rounds
end

---@param model Model
---@param offered table<string, boolean>
---@return table<Function, Round[]>
return function(model, offered)
  local chooser, rounds = Chooser.new(model, offered, speller(model)), {}
  for _, fn in ipairs(model.functions) do
    model.problems:check(fn.declaration, "tests", function()
      rounds[fn] = rounds_of(chooser, offered, fn)
    end)
  end
  return rounds
end
