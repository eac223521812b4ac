-- The box of a generated factory or wrap: its members, its kind and its release.
local c = require("view.c")
local calls = require("model.calls")
local ctype = require("toolkit.ctype")
local list = require("util.list")
local ownership = require("model.ownership")

---@class BoxLayout
---@field type string
---@field own Slot[] The members that only this function's boxes have.
---@field extras string[] Members that the runtime needs beside them.
---@field field_prefix string Leads from the box to the handle type's fields.
---@field base string Leads from the box to its cuh_Box.

--- A resource that nothing destroys can have several handles at once.
---@param fn Function
---@return boolean
local function has_twins(fn)
  return fn.handle.settings.registry and not (fn.settings.unregistered or fn.release) or false
end

---@param fn Function
---@return boolean
local function releases_in_library(fn)
  return fn.release ~= nil and fn.release.callee.kind == "library"
end

---@param fn Function
---@return BoxLayout
local function layout_of(fn)
  local own = list.filter(fn.slots, function(slot)
    return not slot.is_field
  end)
  local has_fields = #fn.handle.fields > 0
  local extras = list.of(
    has_twins(fn) and "cuh_Twins twins",
    releases_in_library(fn) and "cuh_LibraryCopy library_copy"
  )
  local is_extended = #own + #extras > 0
  local prefix = is_extended and has_fields and "shared." or ""
  return {
    type = is_extended and fn.name .. "_box" or ("cuh_%sBox"):format(fn.handle.name),
    own = own,
    extras = extras,
    field_prefix = prefix,
    base = prefix .. "base",
  }
end

---@param model Model
---@param slot Slot
---@return string
local function initial_value(model, slot)
  local source = slot.source
  if source.call then
    return c.call(source.call, c.in_call)
  elseif not slot.is_kept then
    return c.argument(source, c.in_call)
  elseif slot.type.kind == "host" then
    return ("cuh_host_hold(%s)"):format(source.text)
  elseif source.value.origin == "local" then
    return ("cuh_%s_find(%s)"):format(model.handle_of_raw[source.type.text].name, source.text)
  end
  return ("cuh_%s_retain_fast(%s)"):format(slot.type.text, c.source(source, c.in_call))
end

---@param model Model
---@param fn Function
---@param layout BoxLayout
---@return table[] initial
---@return table[] streams Deallocation streams, which can fail to be recorded.
local function initializers(model, fn, layout)
  local initial, streams = {}, {}
  for _, field in ipairs(fn.handle.fields) do
    local slot, member = ownership.slot_of(fn, field), layout.field_prefix .. field.name
    if slot and field.type.kind == "deallocation_stream" then
      table.insert(streams, { member = member, source = c.source(slot.source, c.in_call) })
    elseif slot or field.default then
      table.insert(
        initial,
        { member = member, value = slot and initial_value(model, slot) or field.default }
      )
    end
  end
  for _, slot in ipairs(layout.own) do
    table.insert(initial, { member = slot.name, value = initial_value(model, slot) })
  end
  if releases_in_library(fn) then
    local value = ("cuh_library_choose(&cuh_%s_library, NULL)"):format(fn.release.callee.name)
    table.insert(initial, { member = "library_copy", value = value })
  end
  return initial, streams
end

---@param fn Function
---@param layout BoxLayout
---@param value Value
---@return string
local function member_of(fn, layout, value)
  local slot = ownership.slot_of(fn, value)
  local is_field = value.origin == "field" or slot and slot.is_field
  return "box->" .. (is_field and layout.field_prefix or "") .. (slot or value).name
end

---@param fn Function
---@param layout BoxLayout
---@return table|false
local function release_view(fn, layout)
  if not fn.release then
    return false
  end
  local uses = { box = releases_in_library(fn) }
  ---@type Resolver
  local function resolve(value)
    if value.origin == "raw" then
      uses.raw = true
      return "raw"
    end
    uses.box = true
    local slot = ownership.slot_of(fn, value)
    local is_stream = (slot or value).type.kind == "deallocation_stream"
    return member_of(fn, layout, value) .. (is_stream and ".handle" or "")
  end
  local before = fn.before_release and c.call(fn.before_release, resolve) or false
  local call = c.call(fn.release, resolve)
  local raw = fn.handle.raw
  return {
    gives_status = fn.release.callee.returns ~= nil,
    name = fn.release.callee.name,
    raw = uses.raw and ctype.declare(raw.text, ("raw = (%s)base->entry.key"):format(raw.text))
      or false,
    uses_box = uses.box or false,
    uses_nothing = not (uses.raw or uses.box),
    skips_null = calls.position_of(fn.release, "raw") ~= nil
      and raw.category == "pointer"
      and not (fn.create or fn.settings.empty_gives_empty),
    before = before,
    call = call,
  }
end

---@param fn Function
---@param layout BoxLayout
---@return table|false
local function place_view(fn, layout)
  local value = fn.release_context
  if not value then
    return false
  end
  local is_stream = value.type.kind == "deallocation_stream"
  return { is_stream = is_stream, member = member_of(fn, layout, value) }
end

---@param fn Function
---@param layout BoxLayout
---@return table
local function drop_view(fn, layout)
  local kept = {}
  for _, slot in ipairs(layout.own) do
    if slot.is_kept then
      table.insert(kept, 1, { name = slot.name, is_host = slot.type.kind == "host" })
    end
  end
  local holds_fields = list.find(fn.handle.fields, function(field)
    -- A deallocation stream can be set later; any other field only now.
    return field.type.kind == "deallocation_stream"
      or field.type.kind == "handle" and ownership.slot_of(fn, field)
  end)
  local fields = holds_fields and ("cuh_%s_drop_fields"):format(fn.handle.name) or false
  return { kept = kept, fields = fields, name = #kept > 0 and fn.name .. "_drop" or fields }
end

--- Typed handles cannot form a chain. A host object, an opaque handle or a step can hide one.
---@param fn Function
---@return boolean
local function is_shallow(fn)
  local hides_handles = list.find(fn.slots, function(slot)
    return slot.type.kind == "host" or slot.type.text == "OpaqueHandle"
  end)
  return not (hides_handles or fn.release and fn.release.callee.kind == "step")
end

---@param model Model
---@param fn Function
---@return table
return function(model, fn)
  local layout, settings = layout_of(fn), fn.handle.settings
  local initial, streams = initializers(model, fn, layout)
  local is_registered = settings.registry and not fn.settings.unregistered or false
  return {
    type = layout.type,
    base = layout.base,
    head = #fn.handle.fields > 0 and ("cuh_%sBox shared"):format(fn.handle.name) or "cuh_Box base",
    members = list.extend(
      list.filter_map(layout.own, function(slot)
        return ctype.declare(c.type(slot.type), slot.name)
      end),
      layout.extras
    ),
    has_twins = has_twins(fn),
    keeps_host_lock = fn.release
        and fn.release.callee.kind == "step"
        and fn.release.callee.declaration.body.bookkeeping
      or false,
    initial = initial,
    streams = streams,
    release = release_view(fn, layout),
    place = place_view(fn, layout),
    drop = drop_view(fn, layout),
    is_registered = is_registered,
    is_shallow = is_shallow(fn),
    skips_superseded = is_registered and fn.release and settings.skips_superseded or false,
    breaks_capture = list.find(fn.release_calls, function(callee)
      return callee.breaks_capture
    end) ~= nil,
    survives_fork = fn.release
        and fn.release.callee.kind == "step"
        and fn.release.callee.declaration.body.survives_fork
      or false,
  }
end
