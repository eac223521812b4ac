-- The functions as C++ declares them: as in C but with owners, and again in a form that throws.
local ctype = require("toolkit.ctype")
local list = require("util.list")
local signature = require("model.signature")

---@param type Type
---@return boolean
local function is_owner(type)
  return type.kind == "handle" or type.kind == "transaction"
end

---@param type Type
---@return string
local function spell(type)
  return is_owner(type) and type.text or type.c_name
end

--- The macro that tells whether C++ knows this type, if it is a library's enum.
---@param model Model
---@param parameter Parameter
---@return string?
local function macro_of_enum(model, parameter)
  local type = parameter.type
  local is_enum = type.library and type.category == "enum" and not parameter.is_pointer
  return is_enum and model.api_of[type.base].settings.header_macro or nil
end

---@param model Model
---@param parameter Parameter
---@return string
local function declaration_of(model, parameter)
  local type, name = parameter.type, parameter.name
  if name == "restore_status" then
    return "CUresult *restore_status = nullptr"
  elseif name == "library_status" and not parameter.value then
    return type.c_name .. " *library_status = nullptr"
  elseif is_owner(type) and not parameter.is_pointer then
    return ("const %s &%s"):format(type.text, name)
  end
  local spelled = macro_of_enum(model, parameter) and "_enums::" .. type.written or spell(type)
  local default = parameter.value and parameter.value.default
  return ctype.declare(spelled, (parameter.is_pointer and "*" or "") .. name)
    .. (
      default
        and (type.category == "enum" and " = %s(%s)" or " = %.0s%s"):format(spelled, default)
      or ""
    )
end

---@param model Model
---@param parameters Parameter[]
---@return string[]
local function declarations_of(model, parameters)
  return list.map(parameters, function(parameter)
    return declaration_of(model, parameter)
  end)
end

---@param model Model
---@return table[]
local function enum_views(model)
  local views = {}
  for _, fn in ipairs(model.functions) do
    for _, parameter in ipairs(fn.parameters) do
      local macro, name = macro_of_enum(model, parameter), parameter.type.written
      views[name] = views[name] or macro and { name = name, macro = macro } or nil
    end
  end
  return list.values(views)
end

---@param parameter Parameter
---@return string
local function c_argument(parameter)
  local name = parameter.name
  if not is_owner(parameter.type) then
    return name
  elseif parameter.value and parameter.value.direction == "inout" then
    return ("%s != nullptr ? %s->address() : nullptr"):format(name, name)
  end
  return parameter.is_pointer
      and ("_detail::Output<%s>(%s).address()"):format(parameter.type.c_name, name)
    or name .. ".c()"
end

--- What the throwing form gives: the new handle, or else a function's only output.
---@param fn Function
---@return Parameter?
local function returned_by(fn)
  local outputs = list.filter(fn.parameters, function(parameter)
    return parameter.value and parameter.value.direction == "out"
  end)
  return fn.is_maker and fn.parameters[1]
    or #outputs == 1 and not outputs[1].value.optional and outputs[1]
    or nil
end

---@param model Model
---@param fn Function
---@return table
local function plain_view(model, fn)
  local tag = fn.is_fallible and not returned_by(fn) and "std::nothrow_t"
  return {
    name = fn.name,
    doc = fn.doc,
    is_fallible = fn.is_fallible,
    result = signature.result(fn, spell),
    parameters = table.concat(
      list.extend(list.of(tag), declarations_of(model, fn.parameters)),
      ", "
    ),
    arguments = table.concat(list.map(fn.parameters, c_argument), ", "),
    gives_handle = fn.handle ~= nil and not fn.is_fallible,
  }
end

---@param model Model
---@param fn Function
---@return table
local function throwing_view(model, fn)
  local returned = returned_by(fn)
  local taken, arguments = {}, list.of(not returned and "std::nothrow")
  for _, parameter in ipairs(fn.parameters) do
    local is_status = parameter.name == "restore_status"
    taken[#taken + 1] = parameter ~= returned and not is_status and declaration_of(model, parameter)
      or nil
    table.insert(
      arguments,
      is_status and "&restored" or (parameter == returned and "&" or "") .. parameter.name
    )
  end
  return {
    name = fn.name,
    result = returned and spell(returned.type) or "void",
    returned = returned and returned.name or false,
    parameters = table.concat(taken, ", "),
    arguments = table.concat(arguments, ", "),
    has_restore_status = fn.context ~= nil,
  }
end

--- A function that ends in an array of handles and its length also takes the handles one by one.
---@param model Model
---@param fn Function
---@return table?
local function variadic_view(model, fn)
  local array = fn.parameters[#fn.parameters - 1]
  if not (fn.is_fallible and array and array.type.element and not returned_by(fn)) then
    return nil
  end
  local leading = table.move(fn.parameters, 1, #fn.parameters - 2, 1, {})
  local function each_then_comma(words)
    return #words > 0 and table.concat(words, ", ") .. ", " or ""
  end
  return {
    name = fn.name,
    parameters = each_then_comma(declarations_of(model, leading)),
    arguments = each_then_comma(list.pluck(leading, "name")),
  }
end

--- The function that adopts a pointer with its deleter, on which `make_opaque` is built.
---@param model Model
---@return string|false
local function adopter_with_deleter(model)
  local found = list.find(model.functions, function(fn)
    return fn.releases[1]
      and fn.releases[1].callee.name == "cuh_deleter_run"
      and fn.returns.text == "OpaqueHandle"
      and #fn.parameters == 3
      and fn.params[1].type.text == "void *"
  end)
  return found and found.name or false
end

---@param model Model
---@return table
return function(model)
  return {
    enums = enum_views(model),
    variadic = list.filter_map(model.functions, function(fn)
      return variadic_view(model, fn)
    end),
    adopter_with_deleter = adopter_with_deleter(model),
    possible_macros = list.filter(list.pluck(model.functions, "name"), function(name)
      return not name:find("%l")
    end),
    comparisons = { "==", "!=", "<", "<=", ">", ">=" },
    functions = list.map(model.functions, function(fn)
      return plain_view(model, fn)
    end),
    throwing = list.filter_map(model.functions, function(fn)
      return fn.is_fallible and throwing_view(model, fn)
    end),
  }
end
