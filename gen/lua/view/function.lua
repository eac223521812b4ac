-- One public function, as the header and its family's source need it.
local box_view = require("view.box")
local c = require("view.c")
local calls = require("model.calls")
local checks_of = require("model.checks")
local ctype = require("toolkit.ctype")
local describe = require("model.describe")
local list = require("util.list")

---@param param Value
---@return string
local function is_missing(param)
  if param.direction ~= "in" then
    return param.name .. " == NULL"
  elseif param.type.kind == "handle" then
    return param.name .. ".box == NULL"
  end
  return ("%s == %s"):format(param.name, c.zero(param.type))
end

--- Neighbouring checks with one outcome share an `if`.
---@param fn Function
---@return table[]
local function check_views(fn)
  local views = {}
  for _, check in ipairs(checks_of(fn)) do
    local last = views[#views]
    if last and last.status == check.status then
      last.condition = last.condition .. " || " .. is_missing(check.param)
    elseif fn.is_fallible or check.param.direction ~= "in" or fn.word == "ref" then
      views[#views + 1] = { condition = is_missing(check.param), status = check.status }
    end
  end
  return views
end

---@param fn Function
---@return table[]
local function output_views(fn)
  return list.filter_map(fn.params, function(param)
    return param.direction == "out"
      and { name = param.name, zero = c.zero(param.type), is_optional = param.optional or false }
  end)
end

---@param fn Function
---@return table|false
local function create_view(fn)
  if not fn.create then
    return false
  end
  local position = calls.position_of(fn.create, "out")
  local raw, as_pointer = fn.handle.raw, position and fn.create.arguments[position].as_pointer
  return {
    variable = as_pointer and "void *raw = NULL"
      or position and ctype.declare(raw.text, "raw = " .. c.zero(raw))
      or false,
    call = c.call(fn.create, c.in_call),
    green = fn.green_create and {
      context = c.source(fn.green_context, c.in_call),
      pointer = c.driver_pointer(fn.green_create.callee),
      call = c.call(fn.green_create, c.in_call),
    } or false,
    raw = as_pointer and ("(%s)(uintptr_t)raw"):format(raw.text) or position and "raw",
  }
end

---@param fn Function
---@return table|false
local function undo_view(fn)
  local undo = fn.undo
  if not undo then
    return false
  end
  local first = undo.arguments[1]
  return {
    name = undo.callee.name,
    call = c.call(undo, c.in_call),
    raw = first and c.argument(first, c.in_call) or "0",
    breaks_capture = undo.callee.breaks_capture or false,
  }
end

---@param fn Function
---@return table|false
local function context_view(fn)
  local context = fn.context
  if not context then
    return false
  end
  local is_local = context.origin == "local"
  return { raw = is_local and context.name or context.name .. ".raw", is_local = is_local }
end

---@param model Model
---@param fn Function
---@param view table
local function add_generated_work(model, fn, view)
  view.create = create_view(fn)
  view.raw = view.create and view.create.raw or fn.raw and c.argument(fn.raw, c.in_call) or false
  view.locals = list.filter_map(fn.locals, function(value)
    return ctype.declare(value.type.text, value.name .. " = " .. c.zero(value.type))
  end)
  view.prepare = fn.prepare and c.call(fn.prepare, c.in_call) or false
  view.call = fn.call and c.call(fn.call, c.in_call) or false
  view.undo = undo_view(fn)
  view.irreversible = fn.settings.irreversible or false
  view.borrows_without = fn.borrows_without and fn.borrows_without.name or false
  view.reuses = fn.reuses and fn.reuses.name or false
  view.reuses_after_create = fn.reuses ~= nil and fn.create ~= nil
  view.box = fn.is_maker and not fn.settings.borrowed and box_view(model, fn)
  view.declares_status = #fn.needs == 0 and view.box and #view.box.streams > 0
end

---@param model Model
---@param fn Function
---@return table
return function(model, fn)
  local parameters = c.parameters(model, fn)
  local result = c.result(fn)
  local transaction = list.find(fn.params, function(param)
    return param.direction == "inout"
  end)
  local view = {
    name = fn.name,
    doc = fn.doc,
    notes = describe.notes(fn),
    parameters = c.parameter_list(parameters),
    arguments = table.concat(list.pluck(parameters, "name"), ", "),
    result = result,
    must_use = fn.is_fallible or fn.handle ~= nil,
    type = fn.handle and "cuh_" .. fn.handle.name or false,
    is_maker = fn.is_maker,
    is_fallible = fn.is_fallible,
    is_ref = fn.word == "ref",
    is_constant = fn.word == "constant",
    field = fn.field and ("cuh_%s_get_%s"):format(fn.params[1].type.text, fn.field.name) or false,
    body = fn.body or false,
    pauses = fn.body and not fn.settings.bookkeeping or not fn.body and #fn.calls > 0,
    cached = fn.settings.cached or false,
    context = context_view(fn),
    checks = check_views(fn),
    outputs = output_views(fn),
    transaction = transaction and fn.is_fallible and {
      name = transaction.name,
      type = c.type(transaction.type),
    } or false,
    needs = #fn.needs > 0 and table.concat(list.filter_map(fn.needs, c.driver_pointer), " && "),
  }
  if view.cached then
    local inputs = table.move(parameters, 2, #parameters, 1, {})
    view.inputs = c.parameter_list(inputs)
    view.input_names = table.concat(list.pluck(inputs, "name"), ", ")
  end
  if not fn.body then
    add_generated_work(model, fn, view)
  end
  return view
end
