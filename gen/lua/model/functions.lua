-- The public functions of a spec.
local Problems = require("util.problems")
local complete = require("model.completion")
local keys = require("model.keys")
local language = require("model.language")
local list = require("util.list")
local reserved = require("spec.reserved")

---@class Function
---@field name string
---@field c_name string
---@field word "factory"|"wrap"|"ref"|"constant"|"accessor"|"status"|"procedure"
---@field declaration Declaration
---@field is_maker boolean A factory or a wrap.
---@field is_fallible boolean
--- What its keys say:
---@field doc string
---@field returns Type?
---@field handle Handle The type that it returns, where that is a handle.
---@field params Value[]
---@field locals Value[]
---@field actions Call[] The calls of `create` or `call`, but for the queries.
---@field making Call? The action that gives the raw value.
---@field context Argument?
---@field raw Argument?
---@field field Value? What an accessor reads.
---@field body Body?
---@field slots Slot[]
---@field releases Call[]
---@field release_context Argument?
---@field no_release string?
---@field reuses Value?
---@field borrows_without Value?
---@field empty_gives_empty boolean?
---@field borrowed boolean?
---@field unregistered boolean?
---@field irreversible boolean?
---@field recycles boolean? What it releases is kept as a spare of its context.
---@field lease Lease? Its result is a library's object that is reused.
---@field ends Value? The handle whose resource it ends early.
---@field origin string?
---@field tests table?
--- What follows from them:
---@field shorthand_form Shorthand?
---@field queries Call[] The first calls, which only ask for locals, and run before all else.
---@field lives Life[] What its calls make or lend.
---@field owned Life[] Those that it made, and has not ended by the time it returns.
---@field current_context Argument? The caller's context, where it asks for that to keep it.
---@field green_context Argument? What `if_green` depends on.
---@field unchecked string[] What the catalogue could not check.
---@field unused Value[] Parameters, which only a spec of format 1 may leave unused.
---@field has_one_owner boolean Making the same object again gives the same handle.
---@field release_safety ReleaseSafety
---@field parameters Parameter[]
---@field checks Check[]
---@field calls Callee[] The driver functions that the call itself may reach.
---@field release_calls Callee[] Those that its result reaches later.
---@field apis Api[] The libraries that the call itself reaches.
---@field library_needs Callee[] Their functions without which it refuses to start.
---@field needs Callee[] Those without which it refuses to start.
---@field minimum_driver integer?
---@field is_registered boolean
---@field needs_descriptors boolean It refuses on a system that has none.
---@field has_twins boolean Other handles of the same object can exist beside its result.

local functions = {}

---@param names string[]
---@param written table
---@return boolean
local function has_any(names, written)
  return list.find(names, function(name)
    return written[name]
  end) ~= nil
end

---@param names string[]
---@return string
local function either(names)
  return "'" .. table.concat(names, "' or '") .. "'"
end

---@param declaration Declaration
---@param problems Problems
local function check_combinations(declaration, problems)
  local written = declaration.settings
  for _, group in ipairs(language.function_words[declaration.word].needs) do
    if not has_any(group, written) then
      problems:at(declaration, nil, "a %s needs %s", declaration.word, either(group))
    end
  end
  for _, key in ipairs(keys) do
    if written[key.name] and key.needs and not has_any(key.needs, written) then
      problems:at(declaration, key.name, "'%s' needs %s", key.name, either(key.needs))
    end
    for _, other in ipairs(written[key.name] and key.excludes or {}) do
      if written[other] then
        problems:at(declaration, other, "'%s' cannot go with '%s'", other, key.name)
      end
    end
  end
end

---@param fn Function
---@param format integer
local function check_name(fn, format)
  reserved.check_symbol(fn.name, format)
  if fn.is_fallible and fn.name:find("_ref$") then
    Problems.fail_check(
      "a name ending in _ref promises a direct result, and a %s can fail",
      fn.word
    )
  end
end

---@param reading Reading
---@return boolean passed
local function read_keys(reading)
  local fn, all_passed = reading.fn, true
  for _, key in ipairs(keys) do
    local value = fn.declaration.settings[key.name]
    if value and not key.read then
      fn[key.name] = value
    elseif
      value and not reading.model.problems:check(fn.declaration, key.name, key.read, reading, value)
    then
      if key.is_basis then
        return false
      end
      all_passed = false
    end
  end
  return all_passed
end

---@param model Model
---@param declaration Declaration
---@return Function?
local function read(model, declaration)
  local word, problems = language.function_words[declaration.word], model.problems
  local before = problems:count()
  local fields = {
    name = declaration.name,
    c_name = model.prefix .. declaration.name,
    word = declaration.word,
    declaration = declaration,
    is_maker = word.is_maker or false,
    is_fallible = word.is_fallible or false,
    params = {},
    locals = {},
    actions = {},
    slots = {},
    releases = {},
    queries = {},
    unchecked = {},
  }
  local fn = fields --[[@as Function]]
  local reading = { model = model, fn = fn, scope = { values = {}, declaration = declaration } }
  problems:check(declaration, nil, check_name, fn, model.spec.format)
  check_combinations(declaration, problems)
  local is_valid = read_keys(reading) and problems:count() == before and complete(reading)
  return is_valid and problems:count() == before and fn or nil
end

---@param model Model
function functions.build(model)
  for _, declaration in ipairs(model.spec.declarations) do
    if language.function_words[declaration.word] then
      local fn = read(model, declaration)
      model.functions[#model.functions + 1] = fn
      model.function_named[declaration.name] = fn
      model.spec.broken[declaration.name] = not fn or nil
    end
  end
end

return functions
