-- The C layer as a whole: its types, families and driver table.
local c = require("view.c")
local ctype = require("toolkit.ctype")
local function_view = require("view.function")
local handles = require("model.handles")
local host = require("host")
local list = require("util.list")

local OLDEST_TOOLKIT = 12000

---@param model Model
---@param field Value
---@return table
local function field_view(model, field)
  local held = handles.held_by(model, field.type)
  local type = held and "cuh_" .. held.name or field.type.text
  return {
    name = field.name,
    member = ctype.declare(c.type(field.type), field.name),
    type = type,
    path = field.name .. (field.type.kind == "deallocation_stream" and ".handle" or ""),
    default = held and ("(%s){0}"):format(type) or field.default or c.zero(field.type),
    is_handle = held ~= nil,
  }
end

---@param model Model
---@param handle Handle
---@return table
local function handle_view(model, handle)
  local raw, settings = handle.raw, handle.settings
  local is_opaque, is_descriptor = handle.declaration == nil, raw.text == "int"
  local fields = list.filter_map(handle.fields, function(field)
    return field_view(model, field)
  end)
  return {
    name = handle.name,
    type = "cuh_" .. handle.name,
    doc = handle.doc,
    raw = raw.text,
    raw_member = ctype.declare(raw.text, "raw"),
    as_cu = ctype.declare(raw.text, ("cuh_%s_as_cu"):format(handle.name)),
    has_as_cu = not (is_opaque or is_descriptor),
    has_as_intptr = not is_opaque,
    is_descriptor = is_descriptor,
    raw_can_die = settings.raw_can_die or false,
    has_registry = settings.registry or false,
    fields = fields,
    held_fields = list.filter(fields, function(field)
      return field.is_handle
    end),
  }
end

--- The first toolkit with a function that takes the type, which is taken as the type's own.
---@param functions LockedFunction[]
---@param name string
---@return integer?
local function first_version_of(functions, name)
  local first, pattern = nil, "%f[%w_]" .. name .. "%f[^%w_]"
  for _, locked in ipairs(functions) do
    for _, variant in ipairs(locked.variants) do
      if variant.params:find(name, 1, true) and variant.params:find(pattern) then
        first = math.min(first or variant.version, variant.version)
      end
    end
  end
  return first
end

--- Stand-ins for the types that older toolkits lack, so that the interface never varies.
---@param model Model
---@return table[]
local function newer_types(model)
  local used = {}
  for _, type in pairs(model.types) do
    used[type.base] = model.facts.types[type.base]
  end
  for _, callee in pairs(model.driver) do
    for _, type in ipairs(callee.variant.version <= OLDEST_TOOLKIT and callee.params or {}) do
      used[type.base] = nil
    end
  end
  local functions = list.values(model.facts.functions)
  return list.filter_map(list.keys(used), function(name)
    local version = first_version_of(functions, name)
    local definition = used[name]:gsub("^enum .*", "int"):gsub("^function %*", "void *")
    return version
      and version > OLDEST_TOOLKIT
      and { version = version, typedef = ctype.declare(definition, name) }
  end)
end

---@param model Model
---@param declaration Declaration
---@return table
local function step_view(model, declaration)
  local step = model.steps[declaration.name]
  local result = step.returns and c.type(step.returns) or "void"
  local parameters = c.parameter_list(c.parameters(model, { params = step.values }))
  return {
    doc = declaration.body.doc,
    prototype = ctype.declare(result, ("%s(%s)"):format(step.name, parameters)),
  }
end

--- A family is a spec file that declares types or functions.
---@param model Model
---@param views table<string, table> Of the types and functions, by name.
---@return table[]
local function family_views(model, views)
  local families, by_source = {}, {}
  local lists = { handle = "handles", transaction = "transactions", library = "libraries" }
  for _, declaration in ipairs(model.spec.declarations) do
    local word, name, source = declaration.word, declaration.name, declaration.source
    local group = lists[word]
      or model.function_named[name]
        and model.function_named[name].declaration == declaration
        and "functions"
    if group then
      if not by_source[source] then
        by_source[source] = {
          name = source.name:sub(1, -5),
          handles = {},
          transactions = {},
          libraries = {},
          functions = {},
        }
        table.insert(families, by_source[source])
      end
      local library = word == "library"
        and {
          name = name,
          files = declaration.body.files,
          cython_module = declaration.body.cython_module or false,
          symbols = list.extend({ name }, declaration.body.aliases or {}),
        }
      table.insert(by_source[source][group], library or views[name])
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
return function(model)
  local views = {}
  local function remember(view)
    views[view.name] = view
    return view
  end
  local major, minor, patch = host.version:match("^(%d+)%.(%d+)%.(%d+)")
  local stream = model.handle_of_raw.CUstream
  local layer = {
    version = host.version,
    driver_variable = model.names.library:upper() .. "_DRIVER",
    version_major = major,
    version_number = math.tointeger(major * 10000 + minor * 100 + patch),
    handles = list.filter_map(model.handles, function(handle)
      return remember(handle_view(model, handle))
    end),
    transactions = list.filter_map(model.transactions, function(transaction)
      return remember({
        name = transaction.name,
        type = "cuh_" .. transaction.name,
        doc = transaction.doc,
      })
    end),
    callbacks = list.filter_map(model.callbacks, function(callback)
      return {
        name = callback.name,
        doc = callback.doc,
        parameters = c.parameter_list(c.parameters(model, callback)),
      }
    end),
    functions = list.filter_map(model.functions, function(fn)
      return remember(function_view(model, fn))
    end),
    steps = list.filter_map(model.spec.by_word.step, function(declaration)
      return step_view(model, declaration)
    end),
    runtime_parts = list.filter_map(model.spec.by_word.runtime, function(declaration)
      return declaration.name:upper()
    end),
    libraries = list.pluck(model.spec.by_word.library, "name"),
    driver_functions = list.filter_map(list.values(model.driver), driver_view),
    newer_types = newer_types(model),
    deallocation_stream = model.types.DeallocationStream and "cuh_" .. stream.name or false,
  }
  layer.opaque = layer.handles[1]
  layer.families = family_views(model, views)
  return layer
end
