-- The box of a generated factory or wrap: its members, its kind and its release.
local c = require("targets.c.spelling")
local calls = require("model.calls")
local ctype = require("toolkit.ctype")
local describe = require("model.describe")
local handles = require("model.handles")
local list = require("util.list")
local lives = require("model.lives")
local newer_names = require("spec.released.newer_names")
local slots = require("model.slots")

---@class BoxLayout
---@field type string
---@field own Slot[] The members that only this function's boxes have.
---@field extras string[] The members that the runtime needs beside them.
---@field field_prefix string Leads from the box to the handle type's fields.
---@field base string Leads from the box to its cuh_Box.

--- The release's calls, but for a wait that the runtime makes first.
---@param fn Function
---@return Call[]
local function main_calls(fn)
  return list.filter(fn.releases, function(call)
    return call ~= fn.release_safety.early_wait
  end)
end

--- A release that is pending halfway must not repeat a call. Only a wait can be made again.
---@param fn Function
---@return boolean
local function counts_calls(fn)
  return #fn.releases - #list.pluck(list.pluck(fn.releases, "callee"), "waits") > 1
end

---@param model Model
---@param fn Function
---@return BoxLayout
local function layout_of(model, fn)
  local own = list.filter(fn.slots, function(slot)
    return not slot.is_field
  end)
  local safety, ours = fn.release_safety, model.prefix
  local extras = list.of(
    safety.made_on and ("%s %scapture"):format(newer_names.of_runtime(model, "MadeIn"), ours),
    safety.lives_in_context and ("%s %slife"):format(newer_names.of_runtime(model, "Life"), ours),
    safety.waiting_bytes and ("size_t %sbytes"):format(ours),
    safety.counts_frees and ("%s %sfrees"):format(newer_names.of_runtime(model, "Frees"), ours),
    safety.shared and ("%s %ssharer"):format(newer_names.of_runtime(model, "Sharer"), ours),
    safety.tie and ("%s %stie"):format(newer_names.of_runtime(model, "Tie"), ours),
    safety.relayed and ("%sFunction %srelayed"):format(ours, ours),
    safety.relayed and ("void *%srelayed_data"):format(ours),
    counts_calls(fn) and ("int %scalls_made"):format(ours),
    fn.has_twins and model.prefix .. "Twins twins",
    fn.has_one_owner and model.prefix .. "Imports imports",
    fn.lease and ("%s %slease"):format(newer_names.of_runtime(model, "Lease"), ours),
    safety.adopted and model.prefix .. "LibraryCopy library_copy"
  )
  local is_extended = #own + #extras > 0
  local prefix = is_extended and #fn.handle.fields > 0 and "shared." or ""
  return {
    type = is_extended and c.stem(model, fn) .. "_box" or fn.handle.c_name .. "Box",
    own = own,
    extras = extras,
    field_prefix = prefix,
    base = prefix .. "base",
  }
end

---@param model Model
---@param fn Function
---@param slot Slot
---@return string
local function value_of(model, fn, slot)
  local source, resolve = slot.source, c.in_call(fn)
  local held = handles.held_by(model, slot.type)
  if source.call then
    return c.call(source.call, resolve)
  elseif not slot.is_kept then
    return c.argument(source, resolve)
  elseif not held then
    return ("%shost_hold(%s)"):format(model.prefix, source.text)
  elseif source.value.origin == "local" then
    return ("%s_find(%s)"):format(held.c_name, source.text)
  end
  return ("%s_retain_fast(%s)"):format(held.c_name, c.source(source, resolve))
end

--- Whether a slot's value is known only once the function's calls have run.
---@param fn Function
---@param slot Slot
---@return boolean
local function is_late(fn, slot)
  return list.find(
    slot.source.call and slot.source.call.arguments or { slot.source },
    function(argument)
      local value = argument.value
      return value
        and (
          value.direction == "out" or value.given_by and not list.set(fn.queries)[value.given_by]
        )
    end
  ) ~= nil
end

--- `streams` are deallocation streams, whose recording can fail.
---@param model Model
---@param fn Function
---@param layout BoxLayout
---@return { initial: table[], late: table[], streams: table[] }
local function initializers(model, fn, layout)
  local result = { initial = {}, late = {}, streams = {} }
  local function add(member, slot)
    if slot.type.kind == "deallocation_stream" then
      table.insert(
        result.streams,
        { member = member, source = c.source(slot.source, c.in_call(fn)) }
      )
    else
      table.insert(
        is_late(fn, slot) and result.late or result.initial,
        { member = member, value = value_of(model, fn, slot) }
      )
    end
  end
  for _, field in ipairs(fn.handle.fields) do
    local slot, member = slots.of(fn, field), layout.field_prefix .. field.name
    if slot then
      add(member, slot)
    elseif field.default then
      table.insert(result.initial, { member = member, value = c.default(field) })
    end
  end
  for _, slot in ipairs(layout.own) do
    add(slot.name, slot)
  end
  local function add_ours(member, value)
    table.insert(result.initial, { member = model.prefix .. member, value = value })
  end
  local library, relayed = fn.release_safety.adopted, fn.release_safety.relayed
  if fn.release_safety.waiting_bytes then
    add_ours("bytes", c.argument(fn.release_safety.waiting_bytes, c.in_call(fn)))
  end
  if relayed then
    local function given(name)
      return c.argument(assert(lives.argument(relayed.call, relayed.entry, name)), c.in_call(fn))
    end
    add_ours("relayed", ("(%sFunction)%s"):format(model.prefix, given("callback")))
    add_ours("relayed_data", given("data"))
  end
  if fn.lease then
    local kind = c.lease_kind(model, fn.owned[1].entry.resource)
    add_ours(
      "lease",
      ("(%s){&%s, %s, .stream = %s}"):format(
        newer_names.of_runtime(model, "Lease"),
        kind,
        fn.context.text,
        fn.lease.stream.name
      )
    )
  end
  if library then
    local value = ('%s(&%s%s_api, "%s", %s)'):format(
      newer_names.of_runtime(model, "api_find_maker"),
      model.prefix,
      library.callee.api.name,
      library.callee.name,
      library.through and library.through.text or "NULL"
    )
    table.insert(result.initial, { member = "library_copy", value = value })
  end
  return result
end

--- Names values as a release has them, and notes in `uses` whether that took `raw` or `box`.
---@param fn Function
---@param layout BoxLayout
---@param uses table<string, boolean>
---@return Resolver
local function in_release(fn, layout, uses)
  return function(value, argument)
    if value.origin == "raw" then
      uses.raw = true
      return "raw"
    end
    uses.box = true
    local of_field = argument.field and slots.of(fn, value, argument.field)
    local slot = of_field or slots.of(fn, value)
    local is_field = value.origin == "field" or slot and slot.is_field
    local is_stream = (slot or value).type.kind == "deallocation_stream"
    local member = "box->" .. (is_field and layout.field_prefix or "") .. (slot or value).name
    return member .. (is_stream and ".handle" or ""), of_field and true
  end
end

---@param model Model
---@param fn Function
---@param layout BoxLayout
---@return table|false
local function release_view(model, fn, layout)
  if #fn.releases == 0 then
    return false
  end
  local adopted = fn.release_safety.adopted
  local uses =
    { box = (adopted or fn.lease or fn.release_safety.shared) ~= nil or counts_calls(fn) }
  local views = list.map(main_calls(fn), function(call, index)
    return {
      text = c.call_for_box(model, fn, call, in_release(fn, layout, uses), "base->entry.key"),
      gives_status = call.callee.returns ~= nil or fn.lease ~= nil,
      number = counts_calls(fn) and index,
    }
  end)
  local fallible = list.filter_map(fn.releases, function(call)
    return fn.lease and model.prefix .. "lease_end"
      or (call.callee.returns or call.callee.api)
        and (call.callee.kind == "step" and call.callee.c_name or call.callee.name)
  end)
  local last, raw = table.remove(views), fn.handle.raw
  return {
    gives_status = #fallible > 0,
    name = table.concat(fallible, " or "),
    raw = uses.raw and ctype.declare(raw.text, ("raw = (%s)base->entry.key"):format(raw.text))
      or false,
    uses_box = uses.box,
    uses_nothing = not (uses.raw or uses.box),
    skips_null = calls.position_of(fn.releases[#fn.releases], "raw") ~= nil
      and raw.category == "pointer"
      and not (fn.actions[1] or fn.empty_gives_empty),
    adopted = adopted and adopted.callee.name or false,
    earlier = views,
    declares_status = #list.pluck(views, "gives_status") > 0,
    call = last.text,
    call_gives_status = last.gives_status,
  }
end

---@param model Model
---@param fn Function
---@param layout BoxLayout
---@return table|false
local function place_view(model, fn, layout)
  local context = fn.release_context
  if not context or fn.release_safety.follows_free_stream then
    return false
  end
  local function member_of(argument)
    return (c.source(argument, in_release(fn, layout, {})):gsub("%.handle$", ""))
  end
  local wait = fn.release_safety.early_wait
  local awaited = wait
    and list.find(wait.arguments, function(argument)
      return argument.type and argument.type.kind == "deallocation_stream"
    end)
  return {
    awaited = awaited and member_of(awaited) or false,
    is_stream = context.type.kind == "deallocation_stream",
    member = member_of(context),
    maker = fn.release_safety.lives_in_context and ("box->%slife.thread"):format(model.prefix)
      or "0",
  }
end

--- A function of the kind that gives one expression of the box.
---@param fn Function
---@param layout BoxLayout
---@param spell fun(resolve: Resolver): string
---@return table
local function expression_view(fn, layout, spell)
  local uses, raw = {}, fn.handle.raw.text
  local text = spell(in_release(fn, layout, uses))
  return {
    text = text,
    uses_box = uses.box or false,
    raw = uses.raw and ctype.declare(raw, ("raw = (%s)base->entry.key"):format(raw)) or false,
  }
end

---@param fn Function
---@return table|false
local function relay_view(fn)
  local life = fn.release_safety.relayed
  if not life then
    return false
  end
  local parameters = life.entry.callback --[[@as string]]
  return {
    parameters = parameters,
    types = parameters:gsub("%s*[%w_]+%f[,\0]", ""),
    arguments = parameters:gsub("[^,]-([%w_]+)%f[,\0]", " %1"):sub(2),
  }
end

---@param layout BoxLayout
---@param slot Slot
---@return string
local function member_of_slot(layout, slot)
  return (slot.is_field and layout.field_prefix or "") .. slot.name
end

--- What tells the runtime when the release is safe.
---@param fn Function
---@param layout BoxLayout
---@return table
local function safety_view(fn, layout)
  local safety = fn.release_safety
  local has_own_stream = safety.stream and not safety.follows_free_stream
  return {
    stream = has_own_stream and expression_view(fn, layout, function(resolve)
      return c.argument(safety.stream, resolve)
    end) or false,
    wait = safety.early_wait and expression_view(fn, layout, function(resolve)
      return c.call(safety.early_wait, resolve)
    end) or false,
    made_on = safety.made_on and c.argument(safety.made_on, c.in_call(fn)) or false,
    followed_stream = safety.followed_stream and layout.field_prefix .. safety.followed_stream.name
      or false,
    bytes = safety.waiting_bytes ~= nil,
    follows_free_stream = safety.follows_free_stream,
    pool = safety.pool and member_of_slot(layout, safety.pool) or false,
    work_stream = safety.work_stream and member_of_slot(layout, safety.work_stream) or false,
    relay = relay_view(fn),
    is_shared = safety.shared ~= nil,
    counts_frees = safety.counts_frees,
    waits_for_device = safety.waits_for_device,
    runs_user_code = safety.runs_user_code,
    tie = safety.tie and { lasts_with_thread = tostring(safety.tie == "while it lives") } or false,
  }
end

--- What the box lets go of beside other boxes.
---@param fn Function
---@param layout BoxLayout
---@return table|false
local function drop_view(fn, layout)
  local safety, host_objects = fn.release_safety, {}
  for _, slot in ipairs(layout.own) do
    if slot.is_kept and slot.type.kind == "host" then
      table.insert(host_objects, 1, slot.name)
    end
  end
  local uses_box = (host_objects[1] or safety.shared or safety.made_on or fn.lease) ~= nil
  return (uses_box or safety.tie ~= nil) and { host_objects = host_objects, uses_box = uses_box }
end

--- How the new box learns which life of its context it belongs to.
---@param model Model
---@param fn Function
---@param layout BoxLayout
---@return string|false
local function life_view(model, fn, layout)
  if not fn.release_safety.lives_in_context then
    return false
  end
  local life_of, context = newer_names.of_runtime(model, "life_of"), fn.context
  if context and not context.value.optional then
    local raw = context.value.origin == "local" and "" or ".raw"
    return ("%s(%s%s)"):format(life_of, c.source(context, c.in_call(fn)), raw)
  end
  local function member(slot)
    return "box->" .. member_of_slot(layout, slot)
  end
  local slot = not context
    and list.find(fn.slots, function(kept)
      return kept.is_kept and handles.is_context(kept.type)
    end)
  if context then
    local given = c.source(context, c.in_call(fn))
    return ("%s.box != NULL ? %s(%s.raw) : %s()"):format(
      given,
      life_of,
      given,
      newer_names.of_runtime(model, "life_of_current")
    )
  elseif slot then
    return ("%s(%s.raw)"):format(life_of, member(slot))
  elseif list.pluck(list.pluck(fn.owned, "entry"), "in_context")[1] then
    return newer_names.of_runtime(model, "life_of_current") .. "()"
  end
  -- What is made from a parent, or adopted, may have nothing to do with the current context.
  local made = fn.owned[1]
  local name = made and list.keys(made.entry.parents or {})[1]
  local parent = name and lives.argument(made.call, made.entry, name)
  local kept = parent
    and parent.as_raw
    and parent.type.kind == "handle"
    and slots.of(fn, parent.value, parent.field)
  return ("%s(%s)"):format(
    newer_names.of_runtime(model, "life_of_parent"),
    kept and member(kept) .. ".box" or "NULL"
  )
end

--- Where the box has its references to other boxes, in the order of their release. A deallocation stream can be set later.
---@param fn Function
---@param layout BoxLayout
---@return string|false
local function kept_offsets(fn, layout)
  local members = list.filter_map(fn.handle.fields, function(field)
    return field.type.kind == "deallocation_stream"
        and layout.field_prefix .. field.name .. ".handle"
      or field.type.kind == "handle" and slots.of(fn, field) and layout.field_prefix .. field.name
  end)
  for _, slot in ipairs(layout.own) do
    if slot.is_kept and slot.type.kind == "handle" then
      table.insert(members, 1, slot.name)
    end
  end
  local offsets = list.map(members, function(member)
    return ("offsetof(%s, %s.box)"):format(layout.type, member)
  end)
  return #offsets > 0 and table.concat(offsets, ", ")
end

--- Whether the release is steps alone, each of which has the property `name`.
---@param fn Function
---@param name string
---@return boolean
local function release_is(fn, name)
  return #fn.releases > 0 and #list.pluck(list.pluck(fn.releases, "callee"), name) == #fn.releases
end

--- Handles of different types cannot form a long chain. A host object, an opaque handle, a handle
--- of the same type or a step can hide one.
---@param fn Function
---@return boolean
local function is_shallow(fn)
  local hides_handles = list.find(fn.slots, function(slot)
    return slot.type.kind == "host" or slot.type.text == "OpaqueHandle" or slot.type == fn.returns
  end)
  local last = fn.releases[#fn.releases]
  return not (hides_handles or last and last.callee.kind == "step")
end

---@param model Model
---@param fn Function
---@return table
return function(model, fn)
  local layout = layout_of(model, fn)
  local members = list.map(layout.own, function(slot)
    return ctype.declare(slot.type.c_name, slot.name)
  end)
  return list.merge(initializers(model, fn, layout), safety_view(fn, layout), {
    is_context = fn.handle.role == "context",
    is_green = fn.handle.role == "context" and #list.filter(fn.actions, function(call)
      return call.callee.name == "cuCtxFromGreenCtx"
    end) > 0,
    type = layout.type,
    base = layout.base,
    head = #fn.handle.fields > 0 and fn.handle.c_name .. "Box shared" or model.prefix .. "Box base",
    members = list.concat(members, layout.extras),
    release = release_view(model, fn, layout),
    place = place_view(model, fn, layout),
    drop = drop_view(fn, layout),
    life = life_view(model, fn, layout),
    kept = kept_offsets(fn, layout),
    is_registered = fn.is_registered,
    has_twins = fn.has_twins,
    has_one_owner = fn.has_one_owner,
    waits = #list.pluck(list.pluck(fn.releases, "callee"), "waits") > 0,
    is_shallow = is_shallow(fn),
    is_lease = fn.lease ~= nil,
    counts_down = fn.recycles or fn.release_safety.work_stream ~= nil,
    skips_superseded = fn.is_registered and not fn.has_twins and fn.handle.skips_superseded
      or fn.handle.can_end_early
      or false,
    breaks_capture = describe.is_guarded(fn),
    keeps_host_lock = release_is(fn, "bookkeeping"),
    survives_fork = release_is(fn, "survives_fork"),
  })
end
