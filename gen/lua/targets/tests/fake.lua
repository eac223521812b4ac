-- What each function of the fake driver does, derived from how the spec uses it.
local calls = require("model.calls")
local ctype = require("toolkit.ctype")
local list = require("util.list")
local slots = require("model.slots")

---@class Role
---@field creates { position: integer, type: string, in_context: boolean?, parents: integer[], is_view: boolean }?
---@field destroys { position: integer, type: string, in_context: boolean? }?
---@field fills integer[]? The positions of plain outputs.

---@param fn Function
---@param call Call
---@return integer[]
local function parent_positions(fn, call)
  return list.filter_map(call.arguments, function(argument, position)
    local slot = argument.as_raw and slots.of(fn, argument.value)
    return slot and slot.type.kind == "handle" and position
  end)
end

---@param roles table<string, Role>
---@param fn Function
local function add_maker_roles(roles, fn)
  for _, call in ipairs(list.of(fn.making or fn.actions[1], fn.making and fn.making.if_green)) do
    local position = calls.position_of(call, "out")
    roles[call.callee.name].creates = position
      and {
        position = position,
        type = fn.handle.raw.text,
        in_context = fn.context and call == fn.making,
        parents = parent_positions(fn, call),
        is_view = not fn.releases[1],
      }
  end
  local release = fn.releases[#fn.releases]
  local position = calls.position_of(release, "raw")
  -- A release that reverses a `create` with no result, as an unmap does, ends no object.
  if position and release.callee.kind == "driver" and not (fn.actions[1] and fn.raw) then
    local in_context = fn.release_context and fn.release_context.type.kind == "handle"
    roles[release.callee.name].destroys =
      { position = position, type = fn.handle.raw.text, in_context = in_context }
  end
end

---@param roles table<string, Role>
---@param fn Function
---@param call Call
local function add_output_roles(roles, fn, call)
  local role = roles[call.callee.name]
  role.fills = {}
  for position, argument in ipairs(call.arguments) do
    local value = argument.value
    if value and (value.direction == "out" or value.origin == "local") then
      local undone = call.undo
        and list.find(call.undo.arguments, function(other)
          return other.value == value
        end)
      if undone or value.type.category == "pointer" then
        local type = value.type.text
        role.creates = {
          position = position,
          type = type,
          in_context = undone and true,
          parents = {},
          is_view = not undone,
        }
      elseif value.type.category == "integer" then
        table.insert(role.fills, position)
      end
      if undone and #call.undo.arguments == 1 then
        roles[call.undo.callee.name].destroys = { position = 1, type = value.type.text }
      end
    end
  end
end

---@param position integer
---@return string
local function word(position)
  return "(uintptr_t)a" .. position
end

---@param callee Callee
---@param creates table
---@return table
local function creates_view(callee, creates)
  local pointer = callee.params[creates.position]
  local others = list.filter_map(callee.params, function(type, position)
    return position ~= creates.position and type.category ~= "record" and word(position)
  end)
  return {
    name = "a" .. creates.position,
    cast = ctype.make(pointer.base, false, pointer.pointers - 1).text,
    type = creates.type,
    is_view = creates.is_view,
    in_context = tostring(creates.in_context and true or false),
    parent = creates.parents[1] and word(creates.parents[1]) or "0",
    other_parent = creates.parents[2] and word(creates.parents[2]) or "0",
    key = #others > 0 and table.concat(others, " + ") or "0",
  }
end

--- The arguments that must be live objects. A device pointer may point anywhere.
---@param model Model
---@param callee Callee
---@param role Role
---@return table[]
local function use_views(model, callee, role)
  local own = (role.creates or role.destroys or {}).position
  return list.filter_map(callee.params, function(type, position)
    local handle = type.base:find("^CU")
      and list.find(model.handles, function(other)
        return other.raw.text == type.base
      end)
    local is_object = handle and handle.raw.category == "pointer" and position ~= own
    if is_object and (type.pointers == 0 or not (role.creates or role.fills)) then
      return {
        type = type.base,
        value = ("(uintptr_t)%sa%d"):format(("*"):rep(type.pointers), position),
      }
    end
  end)
end

---@param model Model
---@param callee Callee
---@param role Role
---@param is_hand_written boolean
---@return table
local function function_view(model, callee, role, is_hand_written)
  local names, declared, words = {}, {}, {}
  for position, type in ipairs(callee.params) do
    names[position] = "a" .. position
    declared[position] = ctype.declare(type.text, names[position])
    words[position] = type.category == "record" and "0" or word(position)
  end
  local destroys, uses = role.destroys, use_views(model, callee, role)
  return {
    name = callee.name,
    symbol = callee.variant.symbol or ("%s_%d"):format(callee.name, callee.variant.version),
    version = callee.variant.version,
    versions = table.concat(list.pluck(callee.locked.variants, "version"), ", "),
    breaks_capture = callee.breaks_capture or false,
    parameters = #declared > 0 and table.concat(declared, ", ") or "void",
    types = #declared > 0 and callee.variant.params or "void",
    arguments = table.concat(names, ", "),
    words = #words > 0 and table.concat(words, ", ") or "0",
    is_hand_written = is_hand_written,
    unused = list.filter_map(callee.params, function(type, position)
      return not is_hand_written and type.category == "record" and names[position]
    end),
    uses = uses,
    acts = is_hand_written
      or (role.creates or destroys or uses[1] or role.fills and role.fills[1]) ~= nil,
    creates = role.creates and creates_view(callee, role.creates) or false,
    destroys = destroys and {
      type = destroys.type,
      value = word(destroys.position),
      in_context = tostring(destroys.in_context or false),
    } or false,
    fills = list.filter_map(role.fills or {}, function(position)
      return names[position]
    end),
  }
end

---@param model Model
---@param hand_written table<string, boolean> The C functions that the copied sources define.
---@return table
return function(model, hand_written)
  local roles = {}
  for name in pairs(model.driver) do
    roles[name] = {}
  end
  for _, fn in ipairs(model.functions) do
    if fn.is_maker then
      add_maker_roles(roles, fn)
    end
    for _, call in ipairs(list.concat(fn.queries, fn.is_maker and {} or fn.actions)) do
      add_output_roles(roles, fn, call)
    end
  end
  return {
    functions = list.filter_map(list.values(model.driver), function(callee)
      return function_view(
        model,
        callee,
        roles[callee.name],
        hand_written["fake_" .. callee.name] or false
      )
    end),
    libraries = list.pluck(model.spec.by_word.library, "name"),
    codes = model.facts.driver_codes,
    version = model.facts.version,
  }
end
