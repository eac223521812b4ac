local Problems = require("util.problems")
local calls = require("model.calls")
local handles = require("model.handles")
local list = require("util.list")
local reserved = require("spec.reserved")
local slots = require("model.slots")

---@param reading Reading
---@param field Value
---@param written string
---@return Argument
local function source_of(reading, field, written)
  local model, scope = reading.model, reading.scope
  if written:find("^%s*[%w_]+%s*%(") then
    local call = calls.parse(model, scope, written)
    if call.callee.kind ~= "step" or call.callee.returns ~= field.type then
      Problems.fail_check("%s is not a step that returns %s", call.callee.name, field.type.text)
    end
    return { text = call.text, call = call }
  end
  local value = scope.values[written]
  local is_output = value and value.direction == "out"
  local source = calls.argument(model, scope, is_output and "*" .. written or written)
  if calls.misfit(model, source, field.type) then
    Problems.fail_check(
      "the field '%s' is %s, and cannot store '%s'",
      field.name,
      field.type.text,
      written
    )
  elseif source.value and source.value.optional and source.operator then
    Problems.fail_check("'%s' is stored, so it cannot be optional", source.value.name)
  end
  return source
end

---@param reading Reading
---@param name string
---@param written string
local function store_in_field(reading, name, written)
  local field = slots.field_named(reading.fn, name)
  if field.type.kind ~= "plain" then
    Problems.fail_check("the field '%s' holds a handle, so it belongs in 'keeps'", name)
  end
  local source = source_of(reading, field, written)
  table.insert(
    reading.fn.slots,
    { name = name, type = field.type, source = source, is_field = true, is_kept = false }
  )
end

--- A step's result that no field shows, for the release to name.
---@param reading Reading
---@param name string
---@param written string
local function store_for_release(reading, name, written)
  local call = calls.parse(reading.model, reading.scope, written)
  local type = call.callee.kind == "step" and call.callee.returns
  if not type or type.kind == "handle" or type.kind == "host" then
    Problems.fail_check(
      "%s is not a step that returns a plain value or a callback",
      call.callee.name
    )
  end
  reserved.check_variable(name, reading.model)
  local source =
    { text = call.text, call = call, value = { name = name, type = type, origin = "stored" } }
  table.insert(
    reading.fn.slots,
    { name = name, type = type, source = source, is_field = false, is_kept = false }
  )
end

---@param reading Reading
---@param name string
---@param written string
---@return boolean
local function is_only_for_release(reading, name, written)
  local release = reading.fn.declaration.settings.release
  return written:find("^%s*[%w_]+%s*%(") ~= nil
    and not (handles.field(reading.fn.handle, name) or reading.scope.values[name])
    and table
        .concat(type(release) == "table" and release or { release }, " ")
        :find("%f[%w_]" .. name .. "%f[^%w_]")
      ~= nil
end

---@param reading Reading
---@param stored table<string, any>
local function read(reading, stored)
  for _, name in ipairs(list.keys(stored)) do
    local written = tostring(stored[name])
    local store = is_only_for_release(reading, name, written) and store_for_release
      or store_in_field
    store(reading, name, written)
  end
end

---@type FunctionKey
return {
  words = "factory wrap",
  shape = "values",
  doc = "What goes into the handle's plain fields: a parameter, an output, a local, a literal, or the result of a step. A step's result may also go under a new name, which the `release` uses.",
  example = '{ device_id = "device_id", ipc_enabled = true }',
  read = read,
}
