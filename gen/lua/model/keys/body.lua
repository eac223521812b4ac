local Problems = require("util.problems")
local callees = require("model.callees")
local find_shorthand = require("model.shorthand")
local list = require("util.list")
local parts = require("model.parts")
local roles = require("model.roles")
local signature = require("model.signature")
local types = require("model.types")
local words = require("spec.words")

--- A hand-written function that does all of a public function's work but checking its arguments.
---@class Body
---@field name string
---@field c_name string
---@field cached string?
---@field c_cached string?
---@field calls Callee[]
---@field may_call Callee[]
---@field release_calls Callee[]
---@field bookkeeping boolean
---@field offered table? What its runtime part declares of it, with the spec's parameter names.

local KEYS = {
  name = words.required("name", "The C function.", '"cuh_answer_body"'),
  cached = words.optional(
    "name",
    "A C function that is asked first, with the host's lock still held. The body runs only if it gives an empty handle.",
    '"cuh_primary_context_cached"'
  ),
  calls = words.optional(
    "names",
    "The driver functions that the body needs. Without one of them the function refuses to start.",
    '{ "cuMemPoolImportPointer" }'
  ),
  may_call = words.optional(
    "names",
    "The driver functions whose presence the body checks for itself.",
    '{ "cuCtxGetCurrent" }'
  ),
  release_calls = words.optional(
    "names",
    "The driver functions that its result needs when it is released.",
    '{ "cuMemFreeAsync" }'
  ),
  bookkeeping = words.optional(
    "flag",
    "The body is called with the host's lock still held, and gives it up itself before it waits or calls the driver.",
    "true"
  ),
}

---@param parameters Parameter[]
---@return string
local function types_of(parameters)
  return table.concat(
    list.map(parameters, function(parameter)
      return parameter.type.text .. (parameter.is_pointer and " *" or "")
    end),
    ", "
  )
end

--- Checks that the function fits the C, and gives the part's facts under the function's names.
---@param reading Reading
---@param declaration Declaration The part's.
---@return table
local function fit_offer(reading, declaration)
  local model, fn, declared = reading.model, reading.fn, declaration.settings
  local theirs = signature.of_values(types.params(model, declaration, roles.translate) or {})
  local ours, names = signature.of_function(model, fn), {}
  if declaration.word ~= "body" then
    Problems.fail_check("%s is a step, not a body", declaration.name)
  elseif types_of(theirs) ~= types_of(ours) or (declared.returns ~= nil) ~= fn.is_fallible then
    Problems.fail_check(
      "%s is %s (%s), and this function is %s (%s)",
      declaration.name,
      declared.returns or "void",
      types_of(theirs),
      signature.result(fn),
      types_of(ours)
    )
  end
  local may_be_empty = list.set(declared.optional or {})
  for position, parameter in ipairs(theirs) do
    local own = ours[position]
    names[parameter.name] = own.name
    if own.value and own.value.optional and not may_be_empty[parameter.name] then
      Problems.fail_check(
        "%s cannot do without '%s', so it cannot be optional",
        declaration.name,
        own.name
      )
    end
  end
  local offered = {
    keeps = {},
    samples = {},
    release_context = declared.release_context,
    reports = declared.reports,
    keeps_context = declared.keeps_context,
    shorthand = declared.shorthand,
    arrange = declared.arrange,
    effect = declared.effect,
    amounts_to = declared.amounts_to and (declared.amounts_to:gsub("[%w_]+", names)),
  }
  for key, name in pairs(declared.keeps or {}) do
    offered.keeps[key] = names[name]
  end
  for name, sample in pairs(declared.samples or {}) do
    offered.samples[names[name]] = sample
  end
  return offered
end

---@param reading Reading
---@param value string|table
local function read(reading, value)
  local model, fn = reading.model, reading.fn
  ---@type table<string, any>
  local stated = type(value) == "table" and value or { name = value }
  local offer = parts.take_offer(model, stated.name)
  local declaration = offer and offer.declaration
  local declared = declaration and declaration.settings or {}
  local function listed(key)
    local names = list.unique(list.concat(declared[key] or {}, stated[key] or {}))
    return callees.listed(model, names, fn.declaration, key)
  end
  local cached = stated.cached or declared.cached
  if cached and not fn.is_maker then
    Problems.fail_check("only a factory or a wrap can have 'cached'")
  end
  fn.body = {
    name = stated.name,
    c_name = callees.hand_written_name(model, stated.name),
    cached = cached,
    c_cached = cached and callees.hand_written_name(model, cached),
    calls = listed("calls"),
    may_call = listed("may_call"),
    release_calls = listed("release_calls"),
    bookkeeping = (declaration and declared or stated).bookkeeping or false,
    offered = declaration and fit_offer(reading, declaration),
  }
end

---@type FunctionKey
return {
  words = "factory wrap status procedure",
  shape = "name_or_table",
  doc = "A hand-written C function that does the work once the arguments are checked. For one of your own, use a table to say what it needs.",
  example = '{ name = "cuh_answer_body", calls = { "cuDeviceGetCount" } }',
  keys = KEYS,
  excludes = {
    "context",
    "create",
    "call",
    "release",
    "stores",
    "reuses",
    "unregistered",
    "borrows_without",
  },
  can_fail = true,
  is_basis = true,
  read = read,
  check = find_shorthand,
  trait = function(fn)
    return fn.body and fn.body.cached and "cached by " .. fn.body.cached
  end,
}
