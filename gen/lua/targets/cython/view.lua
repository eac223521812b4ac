-- The interface as Cython declares it: the C layer as it is, and the self-releasing handles.
local cpp_view = require("targets.cpp.view")
local ctype = require("toolkit.ctype")
local list = require("util.list")
local signature = require("model.signature")
local text = require("util.text")

local OLDEST_BINDINGS = 12080

--- What the exceptions' module calls the things that a spec names in the library's own code.
local OWN_NAMES = {
  error_base = "_ErrorBase",
  error_class = "CUDAError",
  warning_base = "_WarningBase",
  explain_error = "_explain",
}

--- Cython names a struct without its keyword.
---@param written string
---@return string
local function without_tags(written)
  return (written:gsub("%f[%w_]struct ", ""))
end

---@param type Type
---@return string
local function handles_type(type)
  return type.kind == "host" and "PyObject *" or type.element and type.c_name or type.text
end

---@param parameter Parameter
---@return string
local function handles_parameter(parameter)
  local type, name = parameter.type, parameter.name
  if type.kind == "handle" and not parameter.is_pointer then
    return ("const %s &%s"):format(type.text, name)
  end
  return ctype.declare(handles_type(type), (parameter.is_pointer and "*" or "") .. name)
end

--- A handle that comes back lands in a C local first, so that an output may also be an input.
---@param parameter Parameter
---@return boolean
local function is_received(parameter)
  local is_inout = parameter.value and parameter.value.direction == "inout"
  return parameter.is_pointer and parameter.type.kind ~= "plain" and not is_inout
end

---@param parameter Parameter
---@return string
local function c_argument(parameter)
  local kind, name = parameter.type.kind, parameter.name
  if is_received(parameter) then
    return ("&_%s if %s != NULL else NULL"):format(name, name)
  elseif kind == "transaction" then
    return ("%s._address() if %s != NULL else NULL"):format(name, name)
  elseif kind == "callback" then
    return ("<capi.%s><void *>%s"):format(parameter.type.c_name, name)
  end
  return kind == "handle" and ("_as_c(%s)"):format(name) or name
end

---@param fn Function
---@param view table The function's view for C.
---@param is_variadic boolean?
---@return table
local function function_view(fn, view, is_variadic)
  local parameters = fn.parameters
  local function declare(default)
    return table.concat(
      list.map(parameters, function(parameter)
        local is_optional = not parameter.value and parameter.name ~= "out"
        return without_tags(handles_parameter(parameter)) .. (is_optional and default or "")
      end),
      ", "
    )
  end
  return {
    name = fn.name,
    -- Cython has no overloads, so a variadic form in C++ takes the plain name.
    own_name = is_variadic and "_" .. fn.name or fn.name,
    doc = fn.doc,
    c_result = view.result,
    c_parameters = #parameters > 0 and without_tags(view.parameters) or "",
    result = signature.result(fn, handles_type),
    declared = declare("=*"),
    defined = declare("=NULL"),
    arguments = table.concat(list.map(parameters, c_argument), ", "),
    received = list.filter_map(parameters, function(parameter)
      return is_received(parameter) and { name = parameter.name, type = parameter.type.c_name }
    end),
    gives_handle = fn.handle ~= nil and not fn.is_fallible,
    gives_nothing = view.result == "void",
  }
end

--- The names of the driver's types that the interface mentions.
---@param model Model
---@return string[]
local function driver_types(model)
  local used = { CUresult = true }
  local function note(type)
    if type and model.toolkit.types[type.base] then
      used[type.base] = true
    end
  end
  for _, group in ipairs({ model.functions, model.callbacks }) do
    for _, fn in ipairs(group) do
      note(fn.returns)
      for _, param in ipairs(fn.params) do
        note(param.type)
      end
    end
  end
  for _, handle in ipairs(model.handles) do
    note(handle.raw)
  end
  return list.keys(used)
end

---@param handle Handle
---@param view table The handle's view for C.
---@return table
local function handle_view(handle, view)
  local raw = handle.raw.text
  local path = handle.python or raw:find("^CU") and "driver." .. raw
  local module, class = (path or ""):match("^(.*)%.(.*)$")
  return list.merge(view, {
    raw_member = without_tags(view.raw_member),
    as_cu = without_tags(view.as_cu),
    as_cu_head = without_tags(view.as_cu_head),
    python = module and { module = "cuda.bindings." .. module, class = class } or false,
    null_is_none = handle.null_is_none,
  })
end

--- cuda.bindings has the driver's types of its own version, which must include all that are used.
---@param model Model
---@return integer
local function oldest_bindings(model)
  local version = OLDEST_BINDINGS
  for _, needed in ipairs(list.pluck(model.functions, "minimum_driver")) do
    version = math.max(version, needed)
  end
  return version
end

--- The name for pip, which must start and end with a letter or a digit.
---@param package string
---@return string
local function distribution_of(package)
  return package:gsub("[._]*%.[._]*", "-"):match("%w.*%w") or "handles"
end

---@param model Model
---@param layer table The layer's view.
---@return table
return function(model, layer)
  local oldest, package = oldest_bindings(model), model.names.package
  local cpp = cpp_view(model)
  local handles = list.map(model.handles, function(handle, index)
    return handle_view(handle, layer.handles[index])
  end)
  local variadic = list.set(list.pluck(cpp.variadic, "name"))
  return {
    variadic = cpp.variadic,
    adopter_with_deleter = cpp.adopter_with_deleter,
    oldest_bindings = text.version(oldest),
    supports_cuda_12 = oldest < 13000,
    oldest_bindings_13 = text.version(math.max(oldest, 13000)),
    distribution = distribution_of(package),
    package_path = (package:gsub("%.", "/")),
    imports = list.filter_map(list.keys(OWN_NAMES), function(key)
      local module, name = (model.names[key] or ""):match("^(.*)%.(.*)$")
      return module and ("from %s import %s as %s"):format(module, name, OWN_NAMES[key])
    end),
    error_base = model.names.error_base and OWN_NAMES.error_base or "Exception",
    warning_base = model.names.warning_base and OWN_NAMES.warning_base or "RuntimeWarning",
    has_own_error = model.names.error_class ~= nil,
    cleans_on_main_thread = model.names.python_cleanup == "main_thread",
    explains = model.names.explain_error ~= nil,
    driver_types = driver_types(model),
    tags = list.map(layer.public_tags, without_tags),
    handles = handles,
    typed_handles = table.move(handles, 2, #handles, 1, {}),
    functions = list.map(model.functions, function(fn, index)
      return function_view(fn, layer.functions[index], variadic[fn.name])
    end),
    callbacks = list.map(model.callbacks, function(callback)
      local parameters = signature.of_values(callback.params)
      return {
        name = callback.name,
        doc = callback.doc,
        c_parameters = signature.declare(parameters, function(type)
          return without_tags(type.c_name)
        end),
        parameters = signature.declare(parameters, function(type)
          return type.kind == "host" and "PyObject *" or without_tags(type.c_name)
        end),
      }
    end),
    sticky_base_exception = model.sticky_base_exception,
  }
end
