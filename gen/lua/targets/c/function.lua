-- One public function, as the header and its family's source need it.
local box_view = require("targets.c.box")
local c = require("targets.c.spelling")
local catalogue = require("catalogue.index")
local ctype = require("toolkit.ctype")
local describe = require("model.describe")
local list = require("util.list")
local lives = require("model.lives")
local signature = require("model.signature")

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
  for _, check in ipairs(fn.checks) do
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

--- A call may take the address of its object, which would tell a reader nothing.
---@param fn Function
---@param argument Argument
---@return string
local function object_of(fn, argument)
  local plain = argument.operator == "&"
    and list.merge(argument, { operator = false, cast = false, record = false })
  return c.argument(plain or argument, c.in_call(fn))
end

---@param model Model
---@param fn Function
---@param undo Call
---@return table
local function undo_view(model, fn, undo)
  local named = list.find(undo.arguments, function(argument)
    local type = argument.type
    return type and (type.category ~= "record" or argument.as_raw)
  end)
  local raw = named and object_of(fn, named) or "0"
  local is_lease = c.ends_lease(fn, undo)
  local ending = lives.entries(model, undo, "ends")[1]
  local it = ending and lives.argument(undo, ending, "it")
  return {
    name = is_lease and model.prefix .. "lease_end" or undo.callee.name,
    call = c.call_for_box(model, fn, undo, c.in_call(fn), "(uintptr_t)" .. raw),
    raw = raw,
    subject = it and object_of(fn, it) or raw,
    gives_status = undo.callee.returns ~= nil or is_lease,
    breaks_capture = not is_lease
      and #list.pluck(undo.callee.calls or { undo.callee }, "breaks_capture") > 0,
  }
end

--- Each action, with what to undo if it fails. The second result undoes them all.
---@param model Model
---@param fn Function
---@return table[] actions
---@return table[] undos
local function action_views(model, fn)
  local undos, resolve = {}, c.in_call(fn)
  local actions = list.map(fn.actions, function(call, index)
    local undo = call.undo and list.merge(undo_view(model, fn, call.undo), { of = call })
    local view = {
      leftover = undo and call.gives_on_failure and { raw = undo.subject, undos = { undo } }
        or false,
      is_first = index == 1 and not fn.release_safety.made_on,
      call = c.call_for_box(model, fn, call, resolve),
      if_green = call.if_green and c.call(call.if_green, resolve) or false,
      gives_status = call.callee.returns ~= nil,
      undos = call.callee.returns and undos or {},
    }
    undos = list.concat(
      { undo },
      list.filter(undos, function(earlier)
        return earlier.of ~= call.cancels
      end)
    )
    return view
  end)
  return actions, undos
end

---@param fn Function
---@return table|false
local function create_view(fn)
  if not (fn.is_maker and fn.actions[1]) then
    return false
  end
  local raw, green = fn.handle.raw, fn.making and fn.making.if_green
  return {
    variable = c.makes_pointer(fn) and "void *raw = NULL"
      or fn.making and ctype.declare(raw.text, "raw = " .. c.zero(raw))
      or false,
    call = c.call(fn.actions[1], c.in_call(fn)),
    green = green and {
      context = c.source(fn.green_context, c.in_call(fn)),
      pointer = green.callee.c_name,
      call = c.call(green, c.in_call(fn)),
    } or false,
  }
end

---@param fn Function
---@return table|false
local function context_view(fn)
  local context = fn.context
  if not context then
    return false
  end
  local is_local, spelled = context.value.origin == "local", c.source(context, c.in_call(fn))
  return {
    raw = is_local and spelled or spelled .. ".raw",
    is_unchecked = is_local or context.field ~= nil,
  }
end

--- Each library that the function loads, with the test that its copy lacks a function.
---@param fn Function
---@return table[]
local function needed_api_views(fn)
  return list.map(fn.apis, function(api)
    local tests = list.filter_map(fn.library_needs, function(callee)
      return callee.api == api and callee.pointer .. " == NULL"
    end)
    return { name = api.name, is_lacking = table.concat(tests, " || ") }
  end)
end

--- The call that ends a resource early, as another thread makes it.
---@param model Model
---@param fn Function
---@return string|false
local function apart_view(model, fn)
  local call = fn.ends and fn.actions[1]
  return call
      and call.ending.waits_for_graphs
      and c.with_result(
        model,
        call.callee,
        ("%s((%s)raw)"):format(call.callee.c_name, call.callee.params[1].text)
      )
    or false
end

---@param model Model
---@param fn Function
---@return table
local function generated_work(model, fn)
  local resolve, actions, undos = c.in_call(fn), action_views(model, fn)
  local raw = fn.raw
    or fn.making and { value = { origin = "raw", name = "raw", type = fn.handle.raw } }
  local box = fn.is_maker and not fn.borrowed and box_view(model, fn)
  local needed_apis = needed_api_views(fn)
  local is_one_call = #fn.queries == 0
    and #actions == 1
    and actions[1].gives_status
    and not actions[1].leftover
  return {
    create = create_view(fn),
    raw = raw and c.argument(raw, resolve) or false,
    locals = list.map(fn.locals, function(value)
      return ctype.declare(
        value.type.text,
        value.name .. " = " .. (value.type.category == "record" and "{0}" or c.zero(value.type))
      )
    end),
    queries = list.map(fn.queries, function(call)
      return {
        call = c.call_for_box(model, fn, call, resolve),
        gives_status = call.callee.returns ~= nil,
      }
    end),
    actions = actions,
    undos = undos,
    only_call = is_one_call and not fn.context and actions[1].call,
    irreversible = fn.irreversible or false,
    borrows_without = fn.borrows_without and fn.borrows_without.name or false,
    reuses = fn.reuses and fn.reuses.name or false,
    reuses_after_create = fn.reuses ~= nil and #actions > 0,
    box = box,
    waiting_release = box and box.waits_for_device and box.release and ('"%s"'):format(
      box.release.name
    ) or "NULL",
    ends = fn.ends and fn.ends.name or false,
    ends_apart = apart_view(model, fn),
    needed_apis = needed_apis,
    guards_without_needs = #fn.needs == 0 and box and box.breaks_capture,
    declares_status = #needed_apis > 0
      or #list.pluck(list.pluck(fn.queries, "callee"), "returns") > 0
      or box and #box.streams > 0
      or #actions > 0 and (fn.is_maker or not is_one_call),
  }
end

--- The size of what a function makes, as C: the catalogue's, or else a parameter of that name.
---@param fn Function
---@return string
local function size_of(fn)
  local life = fn.owned[1]
  local function dimension(name)
    local argument = life and lives.argument(life.call, life.entry, name)
    return argument and not argument.operator and c.argument(argument, c.in_call(fn))
  end
  local size, height = dimension("size"), dimension("height")
  local param = list.find(fn.params, function(candidate)
    return candidate.name == "size"
      and candidate.type.text == "size_t"
      and candidate.direction == "in"
  end)
  return not fn.body and size and (height and size .. " * " .. height or size)
    or param and "size"
    or "0"
end

--- The new handles and transactions that tracking must hear of.
---@param fn Function
---@return table[]
local function tracked_views(fn)
  return list.filter_map(fn.parameters, function(parameter)
    local value, type = parameter.value, parameter.type
    local is_result = parameter.name == "out" or fn.body and value and value.direction == "out"
    return is_result
      and type.declared
      and {
        name = parameter.name,
        is_optional = value and value.optional or false,
        arguments = ('"%s", "%s", %s'):format(type.text, fn.name, value and "0" or size_of(fn)),
      }
  end)
end

--- Whether it makes something that takes memory, and so is a good moment to give other memory back.
---@param model Model
---@param fn Function
---@return boolean
local function allocates(model, fn)
  return list.find(fn.owned, function(life)
    local ending = model.catalogue.endings[life.entry.resource][1]
    return life.entry.resource.is_memory
      or lives.argument(life.call, life.entry, "size")
      or ending and ending.running_work.value == "waits"
  end) ~= nil
end

--- Whether the host's lock is given up for the whole call.
---@param fn Function
---@return boolean
local function pauses(fn)
  if fn.body then
    return not fn.body.bookkeeping
  end
  return #fn.actions + #fn.queries > 0
end

---@param model Model
---@param fn Function
---@return table
return function(model, fn)
  local transaction = list.find(fn.params, function(param)
    return param.direction == "inout"
  end)
  local inputs, tracked =
    signature.of_values(fn.params), model.included.tracking and tracked_views(fn) or {}
  local view = {
    name = fn.name,
    doc = fn.doc,
    origin = fn.origin or false,
    unused = list.pluck(fn.unused, "name"),
    notes = describe.notes(fn),
    parameters = signature.declare(fn.parameters),
    arguments = table.concat(list.pluck(fn.parameters, "name"), ", "),
    inputs = signature.declare(inputs),
    input_names = table.concat(list.pluck(inputs, "name"), ", "),
    result = signature.result(fn),
    must_use = fn.is_fallible or fn.handle ~= nil,
    type = fn.handle and fn.handle.c_name or false,
    is_maker = fn.is_maker,
    is_fallible = fn.is_fallible,
    is_ref = fn.word == "ref",
    is_constant = fn.word == "constant",
    field = fn.field and ("%s_get_%s"):format(fn.params[1].type.c_name, fn.field.name) or false,
    body = fn.body and fn.body.c_name or false,
    cached = fn.body and fn.body.c_cached or false,
    work = fn.body and fn.body.c_name or c.stem(model, fn) .. "_run",
    stem = c.stem(model, fn),
    only_body = fn.body and fn.is_fallible and not (pauses(fn) or fn.needs[1] or tracked[1])
      or false,
    library_success = fn.apis[1] and tostring(fn.apis[1].success) or false,
    pauses = pauses(fn),
    allocates = allocates(model, fn),
    waits_for_context = not fn.is_maker and list.find(fn.actions, function(call)
      return catalogue.holds(model.catalogue, call.callee.name, "waits_for_context")
    end) ~= nil,
    -- Only what the catalogue or a part of ours vouches for is sure to leave nothing when it fails.
    tries_again = fn.owned[1] ~= nil
      or fn.word == "factory" and fn.body and fn.body.offered and #fn.needs > 0
      or false,
    restore_status = fn.context and "restore_status" or "NULL",
    tracked = tracked,
    needs_descriptors = fn.needs_descriptors,
    recycles = fn.recycles and {
      context = fn.context.text,
      raw = fn.handle.raw.text,
    } or false,
    context = context_view(fn),
    checks = check_views(fn),
    outputs = output_views(fn),
    transaction = transaction and fn.is_fallible and {
      name = transaction.name,
      type = transaction.type.c_name,
    } or false,
    needs = #fn.needs > 0 and table.concat(list.pluck(fn.needs, "c_name"), " && "),
  }
  return fn.body and view or list.merge(view, generated_work(model, fn))
end
