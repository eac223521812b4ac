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
    status_name = settings.status_name or false,
    cython_module = settings.cython_module or false,
    functions = list.map(functions_of(model, api), function(callee)
      local aliases = settings.aliases or {}
      local symbols = list.concat({ callee.name }, aliases, { aliases[callee.name] })
      return {
        name = callee.name,
        member = c.function_pointer(callee, callee.name),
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
      return { pointer = call.callee.c_name, call = spell(call) }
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
  for _, fn in ipairs(model.functions) do
    if fn.lease then
      leases[fn.owned[1].entry.resource.name] = lease_view(model, fn)
    end
  end
  for _, type in pairs(model.types) do
    local record = type.library and type.library.record
    if record and record.size then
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
