-- What the handle of a factory or a wrap holds, and how it is released.
local Problems = require("util.problems")
local calls = require("model.calls")
local handles = require("model.handles")
local list = require("util.list")
local text = require("util.text")

--- One member of a function's box.
---@class Slot
---@field name string
---@field type Type
---@field source Argument
---@field is_field boolean Every box of the handle type has it.
---@field is_kept boolean It holds a reference.

local ownership = {}

local reject = Problems.fail_check

--- The slot that holds a field, or that a parameter went into.
---@param fn Function
---@param value Value
---@return Slot?
function ownership.slot_of(fn, value)
  return list.find(fn.slots, function(slot)
    if value.origin == "field" then
      return slot.is_field and slot.name == value.name
    end
    return slot.source.value == value and not slot.source.field
  end)
end

---@param fn Function
---@param name string
---@return Value
local function field_named(fn, name)
  local field = handles.field(fn.handle, name)
  if not field then
    local hint = text.suggest(name, list.set(list.pluck(fn.handle.fields, "name")))
    reject("%s has no field '%s'%s", fn.handle.name, name, hint)
  end
  return field --[[@as Value]]
end

---@param model Model
---@param fn Function
---@param scope Scope
---@param field_name string?
---@param written string
local function keep(model, fn, scope, field_name, written)
  local source = calls.argument(model, scope, written)
  local type = source.type
  local is_local = source.value and source.value.origin == "local"
  local held = type
    and (is_local and model.handle_of_raw[type.text] or handles.held_by(model, type))
  if not (held or type and type.kind == "host") or source.operator or source.as_pointer then
    reject("'%s' cannot be kept: it is neither a handle nor a host object", written)
  end
  local field = field_name and field_named(fn, field_name)
  if field and (not held or handles.held_by(model, field.type) ~= held) then
    reject("the field '%s' is %s, and cannot keep '%s'", field.name, field.type.text, written)
  elseif not field and (is_local or ownership.slot_of(fn, source.value)) then
    reject(is_local and "'%s' can only be kept in a field" or "'%s' is kept twice", written)
  end
  table.insert(fn.slots, {
    name = field_name or written,
    type = field and field.type or type,
    source = source,
    is_field = field ~= nil,
    is_kept = true,
  })
end

---@param model Model
---@param fn Function
---@param scope Scope
---@param name string
---@param written string
local function store(model, fn, scope, name, written)
  local field = field_named(fn, name)
  if field.type.kind ~= "plain" then
    reject("the field '%s' holds a handle, so it belongs in 'keeps'", name)
  end
  local source
  if written:find("^%s*[%w_]+%s*%(") then
    local call = calls.parse(model, scope, written)
    if call.callee.kind ~= "step" or call.callee.returns ~= field.type then
      reject("%s is not a step that returns %s", call.callee.name, field.type.text)
    end
    source = { text = call.text, call = call }
  else
    source = calls.argument(model, scope, written)
    if calls.misfit(model, source, field.type) then
      reject("the field '%s' is %s, and cannot store '%s'", name, field.type.text, written)
    end
  end
  table.insert(
    fn.slots,
    { name = name, type = field.type, source = source, is_field = true, is_kept = false }
  )
end

--- A release runs long after the call, so whatever it names has to be in the box.
---@param fn Function
---@param value Value
local function need_at_release(fn, value)
  if value.origin ~= "param" or ownership.slot_of(fn, value) then
    return
  elseif value.type.kind == "handle" or value.type.kind == "host" then
    reject("the release uses '%s', so 'keeps' must list it", value.name)
  elseif value.type.pointers > 0 then
    reject("the release cannot use '%s': what it points to may be gone by then", value.name)
  end
  local source = { text = value.name, value = value, type = value.type }
  table.insert(
    fn.slots,
    { name = value.name, type = value.type, source = source, is_field = false, is_kept = false }
  )
end

---@param fn Function
---@return Scope
local function release_scope(fn)
  local values = { raw = { name = "raw", type = fn.handle.raw, origin = "raw" } }
  for _, group in ipairs({ fn.params, fn.handle.fields }) do
    for _, value in ipairs(group) do
      values[value.name] = value
    end
  end
  return { values = values, declaration = fn.declaration }
end

---@param model Model
---@param fn Function
---@param scope Scope
---@param key "release"|"before_release"
local function read_release(model, fn, scope, key)
  local call = calls.parse(model, scope, fn.settings[key])
  local callee = call.callee
  if key == "before_release" and (callee.kind ~= "step" or callee.returns) then
    reject("%s is not a step without a result", callee.name)
  elseif callee.returns and callee.returns.text ~= "CUresult" then
    reject("a release gives CUresult or nothing, and %s gives %s", callee.name, callee.returns.text)
  end
  for _, argument in ipairs(call.arguments) do
    if argument.value then
      need_at_release(fn, argument.value)
    end
  end
  fn[key] = call
end

---@param model Model
---@param fn Function
---@param scope Scope
local function read_release_context(model, fn, scope)
  local value = calls.lookup(scope, fn.settings.release_context)
  local is_context = value.type.declared and value.type.declared == model.handle_of_raw.CUcontext
  if not is_context and value.type.kind ~= "deallocation_stream" then
    reject("'%s' is neither a context nor a deallocation stream", value.name)
  elseif
    not fn.body and not (fn.settings.release and (not fn.release or fn.release.callee.returns))
  then
    reject("'release_context' needs a release that gives CUresult")
  end
  need_at_release(fn, value)
  fn.release_context = value
end

---@param fn Function
---@param scope Scope
local function read_borrows_without(fn, scope)
  local owner = calls.lookup(scope, fn.settings.borrows_without)
  if owner.type.kind ~= "host" or not fn.settings.raw or fn.settings.create then
    reject("'borrows_without' needs a host object, and a 'raw' with no 'create'")
  end
  fn.borrows_without, owner.optional = owner, true
end

---@param fn Function
local function read_reuses(fn)
  local field = field_named(fn, fn.settings.reuses)
  if not fn.handle.settings.registry or field.type.kind ~= "handle" then
    reject("'reuses' needs a type with a registry, and a field that holds a handle")
  elseif fn.settings.create and (fn.settings.release or fn.settings.unregistered) then
    reject("with 'create', 'reuses' needs a registered handle that has no release")
  end
  fn.reuses = field
end

---@param model Model
---@param fn Function
---@param scope Scope Of the call.
function ownership.read(model, fn, scope)
  local settings, late = fn.settings, release_scope(fn)
  local function attempt(key, work, ...)
    if settings[key] then
      fn.is_valid = model.problems:check(fn.declaration, key, work, ...) and fn.is_valid
    end
  end
  for _, name in ipairs(list.keys(settings.keeps or {})) do
    attempt("keeps", keep, model, fn, scope, name, settings.keeps[name])
  end
  for _, name in ipairs(settings.keeps or {}) do
    attempt("keeps", keep, model, fn, scope, nil, name)
  end
  for _, name in ipairs(list.keys(settings.stores or {})) do
    attempt("stores", store, model, fn, scope, name, tostring(settings.stores[name]))
  end
  attempt("shares", function()
    fn.shares = calls.lookup(scope, settings.shares)
  end)
  attempt("before_release", read_release, model, fn, late, "before_release")
  attempt("release", read_release, model, fn, late, "release")
  attempt("release_context", read_release_context, model, fn, late)
  attempt("borrows_without", read_borrows_without, fn, scope)
  attempt("reuses", read_reuses, fn)
end

---@class Edge
---@field to Handle
---@field declaration Declaration
---@field key string

--- What each handle type can keep alive, by its name.
---@param model Model
---@return table<string, Edge[]>
function ownership.edges(model)
  local edges = {}
  local function add(from, type, declaration, key)
    local to = handles.held_by(model, type)
    if to then
      table.insert(edges[from.name], { to = to, declaration = declaration, key = key })
    end
  end
  for _, handle in ipairs(model.handles) do
    edges[handle.name] = {}
    for _, field in ipairs(handle.fields) do
      add(handle, field.type, handle.declaration, "fields")
    end
  end
  for _, fn in ipairs(model.functions) do
    for _, slot in ipairs(fn.slots) do
      -- A body that keeps a handle of its own type builds a tree, which has no cycle.
      if not slot.is_field and not (fn.body and slot.type == fn.returns) then
        add(fn.handle, slot.type, fn.declaration, "keeps")
      end
    end
  end
  return edges
end

--- Types that keep each other alive have no order in which to release them.
---@param model Model
function ownership.refuse_cycles(model)
  local edges, path, position, done = ownership.edges(model), {}, {}, {}
  local function visit(name)
    path[#path + 1], position[name] = name, #path + 1
    for _, edge in ipairs(edges[name]) do
      local target = edge.to.name
      if position[target] then
        local cycle = table.concat(path, " keeps ", position[target]) .. " keeps " .. target
        model.problems:at(edge.declaration, edge.key, "ownership cycle: %s", cycle)
      elseif not done[target] then
        visit(target)
      end
    end
    path[#path], position[name], done[name] = nil, nil, true
  end
  for _, handle in ipairs(model.handles) do
    if not done[handle.name] then
      visit(handle.name)
    end
  end
end

return ownership
