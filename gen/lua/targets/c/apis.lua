-- The libraries as the C layer has them: their tables, their types and their leases.
local apis = require("model.apis")
local c = require("targets.c.spelling")
local ctype = require("toolkit.ctype")
local list = require("util.list")
local resources = require("model.resources")
local text = require("util.text")

--- A copy of a library is known by its first function, so one that every copy has comes first.
---@param model Model
---@param api Api
---@return Callee[]
local function functions_of(model, api)
  local all = list.values(api.callees)
  local catalogued = list.filter(all, function(callee)
    return model.catalogue.entries[callee.name]
  end)
  return list.unique(list.concat(catalogued, all))
end

--- The type of a pointer to a library's function, or with `name` the declaration of one.
---@param callee Callee
---@param name string?
---@return string
local function function_pointer(callee, name)
  local params = table.concat(callee.real.params, ", ")
  return ctype.declare(
    callee.real.result,
    ("(*%s)(%s)"):format(name or "", params ~= "" and params or "void")
  )
end

--- With `of_copy`, the adapter is given the function of another copy of the library.
---@param model Model
---@param callee Callee
---@param of_copy boolean
---@return table
local function adapter_view(model, callee, of_copy)
  local api, real = assert(callee.api), assert(callee.real)
  local declared, passed = list.of(of_copy and model.prefix .. "Function function"), {}
  for position, type in ipairs(callee.params) do
    table.insert(declared, ctype.declare(type.text, "a" .. position))
    passed[#passed + 1] = not (real.returns_object and position == 1) and "a" .. position or nil
  end
  passed[#passed + 1] = real.has_reason and "&status" or nil
  return {
    name = callee.c_name .. (of_copy and "_of_copy" or ""),
    result = callee.returns and "int64_t" or "void",
    parameters = declared[1] and table.concat(declared, ", ") or "void",
    call = ("%s(%s)"):format(
      of_copy and ("((%s)function)"):format(function_pointer(callee)) or callee.pointer,
      table.concat(passed, ", ")
    ),
    returns_object = real.returns_object,
    has_reason = real.has_reason,
    status_type = api.status.passed,
    initial_status = (api.status.record and "{.code = %d}" or "%d"):format(api.success),
    status = callee.returns ~= nil and (api.status.record and "status.code" or "status"),
    success = api.success,
  }
end

---@param model Model
---@param api Api
---@return table[]
local function adapter_views(model, api)
  local adopted = list.set(
    list.pluck(list.pluck(list.pluck(model.functions, "release_safety"), "adopted"), "callee")
  )
  local views = {}
  for _, callee in ipairs(list.values(api.callees)) do
    table.insert(views, adapter_view(model, callee, false))
    views[#views + 1] = adopted[callee] and adapter_view(model, callee, true) or nil
  end
  return views
end

---@param model Model
---@param api Api
---@return table
local function api_view(model, api)
  local settings = api.settings
  return {
    name = api.name,
    files = settings.files,
    windows_files = settings.windows_files or {},
    success = api.success,
    statuses = api.statuses,
    status = list.merge({ record = false }, api.status),
    fails_if_negative = settings.fails_if_negative or false,
    null_result = settings.null_result or false,
    first_file_needs = settings.first_file_needs or false,
    status_name = settings.status_name or false,
    adapters = adapter_views(model, api),
    cython_module = settings.cython_module or false,
    functions = list.map(functions_of(model, api), function(callee)
      local aliases = settings.aliases or {}
      local symbols = list.concat({ callee.name }, aliases, { aliases[callee.name] })
      return {
        name = callee.name,
        member = function_pointer(callee, callee.name),
        symbols = table.concat(list.map(symbols, text.c_string), ", "),
      }
    end),
  }
end

---@param model Model
---@param fn Function One that leases the resource.
---@return table
local function lease_view(model, fn)
  local resource, ending = fn.owned[1].entry.resource, fn.releases[1]
  local function as_it(value)
    return value.origin == "out" and "&it" or "it"
  end
  local function spell(call, raw)
    return c.with_result(model, call.callee, c.call(call, as_it), raw)
  end
  return {
    name = resource.name,
    identifier = text.identifier(resource.name),
    variable = c.lease_kind(model, resource),
    it = ctype.declare(fn.handle.raw.text, "it"),
    make = spell(fn.making),
    destroy = spell(ending, "(uintptr_t)raw"),
    resets = list.map(resources.resets(model, resource), function(call)
      return { pointer = call.callee.pointer, call = spell(call) }
    end),
  }
end

---@param used Type[]
---@return string[]
local function tags_of(used)
  return list.keys(list.set(list.pluck(list.pluck(used, "library"), "tag")))
end

--- The types that the public header names.
---@param model Model
---@return Type[]
local function public_types(model)
  local found = list.pluck(model.handles, "raw")
  for _, fn in ipairs(list.concat(model.functions, model.callbacks)) do
    list.extend(found, list.pluck(fn.params, "type"))
  end
  return found
end

---@param model Model
---@return table
return function(model)
  local leases, records = {}, {}
  local statuses = list.set(list.pluck(list.pluck(list.values(model.apis), "settings"), "status"))
  for _, fn in ipairs(model.functions) do
    if fn.lease then
      leases[fn.owned[1].entry.resource.name] = lease_view(model, fn)
    end
  end
  for _, type in pairs(model.types) do
    local record = type.library and type.library.record
    if record and record.size and not statuses[record.name] then
      records[record.name] =
        { name = record.name, type = type.text, size = record.size, alignment = record.alignment }
    end
  end
  local public = tags_of(public_types(model))
  return {
    apis = list.map(apis.libraries(model), function(api)
      return api_view(model, api)
    end),
    calls_libraries = list.find(model.functions, function(fn)
      return fn.apis[1]
    end) ~= nil,
    lease_kinds = list.values(leases),
    records = list.values(records),
    public_tags = public,
    internal_tags = list.filter(tags_of(list.values(model.types)), function(tag)
      return not list.set(public)[tag]
    end),
  }
end
