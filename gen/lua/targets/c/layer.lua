-- The C layer as a whole: its types, families and driver table. Other targets build on this view,
-- and none may change it.
local apis_view = require("targets.c.apis")
local c = require("targets.c.spelling")
local callees = require("model.callees")
local clashes = require("spec.clashes")
local ctype = require("toolkit.ctype")
local errors_view = require("targets.c.errors")
local function_view = require("targets.c.function")
local handles = require("model.handles")
local host = require("host")
local list = require("util.list")
local parts = require("model.parts")
local roles = require("model.roles")
local shorthand_views = require("targets.c.shorthands")
local signature = require("model.signature")
local stand_ins = require("model.stand_ins")
local text = require("util.text")
local types = require("model.types")

local OLDEST_TOOLKIT = 12000

---@param model Model
---@param field Value
---@return table
local function field_view(model, field)
  local held = handles.held_by(model, field.type)
  local type = held and held.c_name or field.type.text
  return {
    name = field.name,
    member = ctype.declare(field.type.c_name, field.name),
    type = type,
    path = field.name .. (field.type.kind == "deallocation_stream" and ".handle" or ""),
    default = held and ("(%s){0}"):format(type) or c.default(field) or c.zero(field.type),
  }
end

---@param model Model
---@param handle Handle
---@return table
local function handle_view(model, handle)
  local raw = handle.raw
  local is_opaque, is_descriptor = handle.declaration == nil, handle.role == "descriptor"
  local fields = list.map(handle.fields, function(field)
    return field_view(model, field)
  end)
  return {
    name = handle.name,
    type = handle.c_name,
    doc = handle.doc,
    raw = raw.text,
    raw_member = ctype.declare(raw.text, "raw"),
    as_cu = ctype.declare(raw.text, handle.c_name .. "_as_cu"),
    as_cu_head = ctype.declare(raw.text, ""),
    has_as_cu = not (is_opaque or is_descriptor),
    has_as_intptr = not is_opaque,
    is_descriptor = is_descriptor,
    is_stream = handle.role == "stream",
    raw_can_die = handle.raw_can_die,
    has_registry = handle.has_registry,
    is_found = handle.is_found,
    is_memory = raw.text == "CUdeviceptr" or raw.text == "void *" and not is_opaque,
    fields = fields,
  }
end

---@param model Model
---@return table[]
local function stand_in_views(model)
  return list.map(list.values(stand_ins.of(model)), function(stand_in)
    local name, value = stand_in.name, stand_in.value
    local definition = not value and model.toolkit.types[name]:gsub("^enum .*", "int")
    return {
      name = name,
      version = stand_in.before,
      value = value or false,
      typedef = definition == "function *" and ("void (*%s)(void)"):format(name)
        or definition and ctype.declare(definition, name),
    }
  end)
end

---@param step Callee
---@return table|false
local function step_view(step)
  if step.kind ~= "step" then
    return false
  end
  local parameters = signature.declare(signature.of_values(step.values))
  return {
    doc = step.declaration.settings.doc,
    prototype = ctype.declare(
      step.returns and step.returns.c_name or "void",
      ("%s(%s)"):format(step.c_name, parameters)
    ),
  }
end

--- The prototypes of the included parts' bodies that no function of the spec names.
---@param model Model
---@return string[]
local function part_body_views(model)
  local named = list.set(list.pluck(list.pluck(model.functions, "body"), "name"))
  local prototypes = {}
  for _, part in ipairs(parts.included(model)) do
    list.extend(
      prototypes,
      list.filter_map(part.body, function(body)
        local parameters = not named[body.name] and types.params(model, body, roles.translate)
        return parameters
          and ("%s %s(%s)"):format(
            body.settings.returns or "void",
            callees.hand_written_name(model, body.name),
            signature.declare(signature.of_values(parameters))
          )
      end)
    )
  end
  return prototypes
end

--- A family is a spec file that declares types or functions.
---@param model Model
---@param views table<string, table> Of the types and functions, by name.
---@return table[]
local function family_views(model, views)
  local families, by_source = {}, {}
  local lists = { handle = "handles", transaction = "transactions" }
  for _, declaration in ipairs(model.spec.declarations) do
    local word, name, source = declaration.word, declaration.name, declaration.source.name
    local group = lists[word]
      or model.function_named[name]
        and model.function_named[name].declaration == declaration
        and "functions"
    if group then
      if not by_source[source] then
        by_source[source] = {
          name = source:sub(1, -5),
          handles = {},
          transactions = {},
          functions = {},
        }
        table.insert(families, by_source[source])
      end
      table.insert(by_source[source][group], views[name])
    end
  end
  return families
end

---@param callee Callee
---@return table
local function driver_view(callee)
  local params = callee.variant.params
  return {
    name = callee.name,
    member = callee.name:sub(3),
    version = callee.variant.version,
    params = params ~= "" and params or "void",
    is_new = callee.variant.version > OLDEST_TOOLKIT,
  }
end

---@param model Model
---@return table
local function layer_view(model)
  local views = {}
  local function remember(view)
    views[view.name] = view
    return view
  end
  local defined, driver = stand_in_views(model), model.apis.driver.settings
  local context = model.roles.context
  local layer = {
    version = host.version,
    driver_variable = model.names.library:upper() .. "_DRIVER",
    track_variable = model.names.library:upper() .. "_TRACK",
    version_major = host.version:match("^%d+"),
    version_number = text.release_number(host.version),
    has_tracking = model.included.tracking ~= nil,
    is_lean = model.is_lean,
    handles = list.map(model.handles, function(handle)
      return remember(handle_view(model, handle))
    end),
    transactions = list.map(model.transactions, function(transaction)
      return remember({
        name = transaction.name,
        type = transaction.c_name,
        doc = transaction.doc,
      })
    end),
    callbacks = list.map(model.callbacks, function(callback)
      return {
        name = callback.name,
        doc = callback.doc,
        parameters = signature.declare(signature.of_values(callback.params)),
      }
    end),
    functions = list.map(model.functions, function(fn)
      return remember(function_view(model, fn))
    end),
    steps = list.filter_map(list.values(model.steps), step_view),
    runtime_parts = list.filter_map(list.keys(model.included), function(name)
      return name ~= "core" and name:upper()
    end),
    driver_file = { linux = driver.files[1], windows = driver.windows_files[1] },
    driver_functions = list.map(list.values(model.driver), driver_view),
    newer_types = list.filter(defined, function(view)
      return view.typedef
    end),
    newer_constants = list.filter(defined, function(view)
      return view.value
    end),
    deallocation_stream = model.included.deviceptr and model.roles.stream.c_name or false,
    registered_context = context and context.has_registry and context.c_name or false,
    stream_type = model.roles.stream and model.roles.stream.c_name or false,
    hides_header = clashes.NEWER_HEADERS[model.names.library] or false,
    namespace = clashes.namespace(model.names.prefix).name,
    namespace_alias = clashes.namespace(model.names.prefix).alias,
    package = model.names.package,
    shorthands = shorthand_views(model),
    errors = errors_view(model),
    part_bodies = part_body_views(model),
  }
  layer.opaque = layer.handles[1]
  layer.families = family_views(model, views)
  return list.merge(layer, apis_view(model))
end

---@type table<Model, table>
local built = setmetatable({}, { __mode = "k" })

---@param model Model
---@return table
return function(model)
  built[model] = built[model] or layer_view(model)
  return built[model]
end
