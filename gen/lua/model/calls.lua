-- Calls such as "cuEventCreate(out, flags)", and whether their arguments fit.
local Problems = require("util.problems")
local apis = require("model.apis")
local call_text = require("spec.call_text")
local callees = require("model.callees")
local conventions = require("model.conventions")
local handles = require("model.handles")
local list = require("util.list")
local reserved = require("spec.reserved")
local text = require("util.text")
local types = require("model.types")

---@class Argument
---@field text string As written.
---@field literal string? Its C, where it names no value.
---@field value Value?
---@field field Value? Of the handle that `value` is.
---@field operator "&"|"*"|nil
---@field as_pointer boolean? An integer that is passed as `void *`.
---@field type Type? Of `value` or `field`.
---@field cast string? The type that a library takes it as.
---@field record string? What stands in for the library's struct that it passes by value.
---@field as_raw boolean? The handle is passed as its raw value.
---@field call Call? For a stored value that a step computes.

---@class Call
---@field callee Callee
---@field arguments Argument[]
---@field text string In one spelling.
---@field written string As the spec has it, which is how its line is found.
---@field undo Call? Reverses it when a later call fails.
---@field gives_on_failure boolean? Its own failure may leave something for `undo` to end.
---@field if_green Call? Replaces it on a green context.
---@field ending Entry? How the catalogue says that it ends a resource.
---@field cancels Call? The earlier action whose resource it ends.
---@field through Argument? For a library's destroy, the function that the caller supplies.

---@class Scope
---@field values table<string, Value>
---@field declaration Declaration
---@field is_release boolean?
---@field new_locals Value[]? Where `&name` may make a local, it is added here.

local calls = {}

--- Every ABI passes a larger struct in memory, whatever its members are.
local LARGEST_IN_REGISTERS = 64

---@param word string
---@return boolean
local function is_literal(word)
  return word == "NULL"
    or word == "true"
    or word == "false"
    or word:find("^%-?%d+$") ~= nil and #word < 19
    or word:find("^CU[%u%d_]*_[%u%d_]+$") ~= nil
end

---@param literal string
---@param wanted Type
---@return boolean
local function literal_fits(literal, wanted)
  local category = wanted.category
  if literal == "NULL" then
    return category == "pointer"
  end
  return category == "integer"
    or category == "enum"
    or category == "pointer" and literal:find("^CU") ~= nil
end

--- The layer includes no library's header, so a library's constant is spelled as its value.
---@param model Model
---@param word string
---@return string?
local function spell_literal(model, word)
  local constant = apis.constant(model, word)
  return constant and ("%s /* %s */"):format(constant, word) or is_literal(word) and word or nil
end

--- The C for a number or a constant that fits the type, or nil.
---@param model Model
---@param word string
---@param wanted Type
---@return string?
function calls.literal_for(model, word, wanted)
  local literal = spell_literal(model, word)
  return literal and literal_fits(literal, wanted) and literal or nil
end

---@param scope Scope
---@param name string
---@return Value
function calls.lookup(scope, name)
  local value = scope.values[name]
  if not value then
    Problems.fail_check("unknown name '%s'%s", name, text.suggest(name, scope.values))
  end
  return value
end

---@param model Model
---@param scope Scope
---@param name string
---@param wanted Type?
local function declare_local(model, scope, name, wanted)
  if scope.new_locals and not scope.values[name] and wanted and wanted.pointers > 0 then
    reserved.check_variable(name, model)
    local type = types.with_pointers(model, wanted, -1)
    scope.values[name] = { name = name, type = type, origin = "local" }
    table.insert(scope.new_locals, scope.values[name])
  end
end

--- Reads one argument, without checking its type. `wanted` only types a new local.
---@param model Model
---@param scope Scope
---@param written string
---@param wanted Type?
---@return Argument
function calls.argument(model, scope, written, wanted)
  written = written:gsub("%s", "")
  local literal = (is_literal(written) or not scope.values[written])
    and spell_literal(model, written)
  if literal then
    return { text = written, literal = literal }
  end
  local inner = written:match("^pointer%((.*)%)$")
  local operator, name, rest = (inner or written):match("^([&*]?)([%a_][%w_]*)(.*)$")
  local field_name = rest and rest:match("^%.([%a_][%w_]*)$")
  if written:find("+", 1, true) then
    local message = "'%s' cannot contain '+'. For a part of a range, call the step cuh_range_part"
    Problems.fail_check(message, written)
  elseif not name or rest ~= "" and not field_name or operator ~= "" and (inner or field_name) then
    Problems.fail_check("cannot read the argument '%s'", written)
  end
  if operator == "&" then
    declare_local(model, scope, name, wanted)
  end
  local value = calls.lookup(scope, name)
  ---@type Argument
  local argument = { text = written, value = value, type = value.type, as_pointer = inner and true }
  argument.operator = operator ~= "" and operator or nil
  if field_name then
    argument.field = value.type.kind == "handle"
        and handles.field(handles.require_valid(value.type), field_name)
      or nil
    if not argument.field then
      Problems.fail_check("%s has no field '%s'", value.type.text, field_name)
    end
    argument.type = argument.field.type
  end
  return argument
end

---@param model Model
---@param argument Argument
---@param wanted Type
---@return Type
local function type_as_passed(model, argument, wanted)
  local type = argument.type --[[@as Type]]
  local value = argument.value --[[@as Value]]
  local held = handles.held_by(model, type)
  if held and wanted.kind == "plain" then
    argument.as_raw = true
    if not held.is_valid then
      Problems.fail_check()
    end
    type = held.raw
  elseif held then
    type = types.named(model, held.name)
  end
  if argument.as_pointer then
    if type.category ~= "integer" then
      Problems.fail_check("pointer() takes an integer, and '%s' is %s", value.name, type.text)
    end
    type = types.named(model, "void *")
  end
  local change = (value.direction == "out" and 1 or 0)
    + (argument.operator == "&" and 1 or argument.operator == "*" and -1 or 0)
  if type.pointers + change < 0 then
    Problems.fail_check("'%s' is not a pointer", value.name)
  end
  return change == 0 and type or types.with_pointers(model, type, change)
end

--- Nil if the argument fits; otherwise what it is.
---@param model Model
---@param argument Argument
---@param wanted Type
---@return string?
function calls.misfit(model, argument, wanted)
  if argument.literal then
    return not literal_fits(argument.literal, wanted) and "a literal of another type" or nil
  end
  local given = type_as_passed(model, argument, wanted)
  -- As in C, `void *` takes any address. That is how user data, and some results, are passed.
  local is_address = given.kind == "host"
    or given.kind == "plain"
      and given.pointers == 1
      and not given.const
      and (argument.operator == "&" or argument.value.direction == "out")
  if wanted.text == "void *" and is_address and not argument.as_pointer then
    return nil
  end
  if types.stands_in_for(given, wanted) then
    argument.cast = wanted.text
    return nil
  end
  return not types.fits(given, wanted) and given.text or nil
end

--- What a library asks of an argument beyond its type.
---@param callee Callee
---@param argument Argument
---@param wanted Type
---@param misfit string?
local function check_for_library(callee, argument, wanted, misfit)
  local takes, record = callee.api.settings.takes, wanted.library and wanted.library.record
  if takes and misfit then
    Problems.fail_check(
      "%s is declared with takes = \"%s\", and '%s' is %s",
      callee.name,
      takes,
      argument.text,
      misfit
    )
  elseif takes and (argument.operator == "&") ~= (takes == "address") then
    Problems.fail_check("%s is declared to take the object's %s", callee.name, takes)
  elseif
    argument.literal == argument.text
    and argument.text:find("^CU")
    and not argument.text:find("^CU_")
  then
    Problems.fail_check("%s", apis.lacks(callee.api, argument.text))
  elseif record and (record.size or 0) <= LARGEST_IN_REGISTERS then
    Problems.fail_check(
      "only its header can tell how a %s is passed by value; call %s from a step",
      record.name,
      callee.name
    )
  end
  argument.record = record and wanted.text
end

---@param model Model
---@param scope Scope
---@param written string
---@return Call
function calls.parse(model, scope, written)
  local name, pieces, is_assigned = call_text.split(written)
  if not name then
    Problems.fail_check("'%s' is not a call such as cuEventDestroy(raw)", written)
  end
  ---@cast name string
  local callee = callees.find(model, name, scope.declaration)
  if callee.api and callee.api.is_destroy_only and not scope.is_release then
    local message =
      "a `library` declares only a destroy. To make or use its objects, declare an `api` and a `resource`, or see whether 'handlegen add' has a family for it"
    Problems.fail_check(message)
  end
  conventions.check_form(callee, is_assigned)
  conventions.check_count(callee, #pieces)
  if is_assigned and (scope.values[pieces[1]] or {}).direction ~= "out" then
    pieces[1] = "&" .. pieces[1]
  end
  local arguments = {}
  for index, wanted in ipairs(callee.params) do
    local argument = calls.argument(model, scope, pieces[index], wanted)
    local given = calls.misfit(model, argument, wanted)
    if callee.api then
      check_for_library(callee, argument, wanted, given)
    end
    if given then
      local message = "argument %d of %s must be %s, and '%s' is %s"
      Problems.fail_check(message, index, name, wanted.text, argument.text, given)
    end
    arguments[index], pieces[index] = argument, argument.text
  end
  return {
    callee = callee,
    arguments = arguments,
    written = written,
    text = ("%s%s(%s)"):format(
      is_assigned and pieces[1]:gsub("^&", "") .. " = " or "",
      name,
      table.concat(pieces, ", ", is_assigned and 2 or 1)
    ),
  }
end

--- The position of the argument that is the value from `origin`, if there is one.
---@param call Call?
---@param origin string
---@return integer?
function calls.position_of(call, origin)
  for index, argument in ipairs(call and call.arguments or {}) do
    if argument.value and argument.value.origin == origin then
      return index
    end
  end
end

--- The first argument that is `value` itself, or a field of it.
---@param call Call
---@param value Value
---@return Argument?
function calls.use_of(call, value)
  return list.find(call.arguments, function(argument)
    return argument.value == value
  end)
end

return calls
