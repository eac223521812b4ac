-- How a library's functions give their statuses and objects. The layer calls each through an
-- adapter, which takes any object's address first, and gives the status as a number.

local Problems = require("util.problems")
local ctype = require("toolkit.ctype")
local list = require("util.list")
local types = require("model.types")

--- A library's status as C must pass it.
---@class StatusType
---@field code string The integer that says whether a call failed.
---@field passed string That, or what stands in for the struct around it.
---@field is_wide boolean No int holds every code.
---@field record { offset: integer|false, rest: integer|false, alignment: integer }? The bytes around the code.

--- A library's function as its header has it.
---@class Prototyped
---@field result string
---@field params string[]
---@field returns_object boolean
---@field has_reason boolean Its last parameter takes the status.

local conventions = {}

local WIDTHS = {
  [1] = { "bool", "char", "signed char", "unsigned char", "int8_t", "uint8_t" },
  [2] = { "short", "unsigned short", "int16_t", "uint16_t" },
  [4] = { "int", "unsigned int", "int32_t", "uint32_t", "enum" },
}

--- Every ABI returns a larger struct in memory, whatever its members are.
local LARGEST_IN_REGISTERS = 16

---@param integer string
---@return integer
local function width_of(integer)
  return list.find({ 1, 2, 4 }, function(width)
    return list.set(WIDTHS[width])[integer]
  end) or 8
end

---@param integer string
---@param is_signed boolean? The library's failures are negative numbers.
---@return StatusType
local function plain_status(integer, is_signed)
  local width = width_of(integer)
  local code = width == 4 and "int"
    or (is_signed or width == 8) and ("int%d_t"):format(width * 8)
    or integer == "bool" and "uint8_t"
    or integer
  return { code = code, passed = code, is_wide = width == 8 }
end

---@param model Model
---@param api Api
---@param record ApiEntry
---@return StatusType
local function record_status(model, api, record)
  local wanted, follows_others = api.settings.status_field, false
  for offset, declaration in (record.fields or ""):gmatch("(%d+) ([^;]*)") do
    local type, name = declaration:match("^(.-) ?([%w_.%[%]]+)$")
    local is_integer = type == "enum" or ctype.BUILTIN[type] == "integer"
    if name == wanted and not is_integer then
      Problems.fail_check("the field '%s' is neither an enum nor an integer", wanted)
    elseif name == wanted and follows_others and record.size <= LARGEST_IN_REGISTERS then
      Problems.fail_check("only its header can tell how a %s is returned", record.name)
    elseif name == wanted then
      local before = math.tointeger(offset) or 0
      local rest = record.size - before - width_of(type)
      local status = plain_status(type, api.settings.fails_if_negative)
      status.passed = ("%s%s_Status"):format(model.prefix, api.name)
      status.record = {
        offset = before > 0 and before,
        rest = rest > 0 and rest,
        alignment = record.alignment,
      }
      return status
    end
    follows_others = follows_others or not (is_integer or type:find("%*$"))
  end
  return Problems.fail_check(
    "%s is a struct, so 'status_field' must name the one of its fields that holds the code: %s",
    record.name,
    record.fields or "run 'handlegen update' to read them"
  )
end

---@param model Model
---@param api Api
---@return StatusType
function conventions.status_type(model, api)
  local type = types.named(model, api.settings.status)
  local record = type.library and type.library.record
  if record then
    return record_status(model, api, record)
  elseif type.category ~= "integer" and type.category ~= "enum" then
    Problems.fail_check("the status must be an enum, an integer or a struct, not %s", type.written)
  elseif api.settings.status_field then
    Problems.fail_check("'status_field' needs a status that is a struct")
  end
  local integer = type.category == "enum" and "enum" or type.resolved.base
  return plain_status(integer, api.settings.fails_if_negative)
end

--- A code as the adapter gives it, which reads every 32-bit status as an int.
---@param status StatusType
---@param value integer
---@return integer
function conventions.as_given(status, value)
  return status.code == "int" and value > 0x7fffffff and value - 0x100000000 or value
end

--- The adapter's parameters, and the function that it calls.
---@param model Model
---@param api Api
---@param entry ApiEntry
---@return Type[]
---@return Prototyped
function conventions.adapt(model, api, entry)
  local settings = api.settings
  local params = list.map(ctype.parse_list(entry.params) or {}, function(param)
    return types.of(model, param)
  end)
  local real = {
    result = entry.text == "void" and "void" or api.status.passed,
    params = list.pluck(params, "text"),
    returns_object = false,
    has_reason = false,
  }
  if entry.text == "void" or entry.text == settings.status then
    return params, real
  end
  local result = types.named(model, entry.text)
  if result.category ~= "pointer" then
    local message =
      "%s gives %s, and a call must give %s, an object or nothing; call it from a step"
    Problems.fail_check(message, entry.name, entry.text, settings.status)
  elseif not settings.null_result then
    local message = "%s returns its object, so the api needs a 'null_result' for when that is null"
    Problems.fail_check(message, entry.name)
  end
  real.result, real.returns_object = result.text, true
  local last = params[#params]
  if settings.status_parameter and last and last.written == settings.status .. " *" then
    real.has_reason, real.params[#params] = true, api.status.passed .. " *"
    table.remove(params)
  end
  return list.concat({ types.with_pointers(model, result, 1) }, params), real
end

--- Fails the check unless a call is written as its function gives its object.
---@param callee Callee
---@param is_assigned boolean
function conventions.check_form(callee, is_assigned)
  local returns_object = callee.real ~= nil and callee.real.returns_object
  if returns_object and not is_assigned then
    Problems.fail_check("%s returns its object, so write out = %s(...)", callee.name, callee.name)
  elseif is_assigned and not returns_object then
    Problems.fail_check("%s returns no object, so nothing can be assigned from it", callee.name)
  end
end

--- Fails the check unless a call has as many arguments as its function takes.
---@param callee Callee
---@param count integer With any that is assigned to.
function conventions.check_count(callee, count)
  local real = callee.real or {}
  local assigned = real.returns_object and 1 or 0
  if count ~= #callee.params then
    Problems.fail_check(
      "%s takes %d argument%s%s, not %d",
      callee.name,
      #callee.params - assigned,
      #callee.params - assigned == 1 and "" or "s",
      real.has_reason and " beside the one for its status, which the layer passes" or "",
      count - assigned
    )
  end
end

return conventions
