-- The APIs that a spec can call: the driver, and the libraries that it declares.

local Problems = require("util.problems")
local catalogue = require("catalogue.index")
local conventions = require("model.conventions")
local ctype = require("toolkit.ctype")
local list = require("util.list")
local parts = require("model.parts")
local text = require("util.text")
local types = require("model.types")

---@class Api
---@field name string
---@field declaration Declaration
---@field settings table As an `api` has them.
---@field entries ApiEntries
---@field status StatusType
---@field success integer
---@field statuses { name: string, value: integer, result: string }[]
---@field callees table<string, Callee> Its functions that the spec names.
---@field is_destroy_only boolean? It comes from a `library`, and so from no header.

local apis = {}

--- Says that the lock has nothing of this name, and what to do.
---@param api Api
---@param name string
---@return string
function apis.lacks(api, name)
  local message = "the lock has no '%s' of %s%s; run 'handlegen update' where it can read %s"
  return message:format(name, api.name, text.suggest(name, api.entries), api.settings.header)
end

---@param api Api
---@param written string A constant or a number.
---@return integer
local function status_value(api, written)
  local entry = api.entries[written]
  local value =
    math.tointeger(tonumber(entry and entry.kind == "constant" and entry.text or written))
  if not value then
    Problems.fail_check("%s", apis.lacks(api, written))
  end
  return conventions.as_given(api.status, value --[[@as integer]])
end

---@param model Model
---@param api Api
---@param namer ApiEntry
---@return boolean
local function takes_code(model, api, namer)
  local is_known, type = pcall(types.named, model, namer.params)
  return is_known
    and (type.category == "integer" or type.category == "enum")
    and (api.status.record ~= nil or namer.params == api.settings.status)
end

---@param model Model
---@param result string?
local function check_result(model, result)
  local results = list.set(list.pluck(model.toolkit.driver_codes, "name"))
  if result and (not results[result] or result == "CUDA_SUCCESS") then
    Problems.fail_check("'%s' is no error of the driver%s", result, text.suggest(result, results))
  end
end

---@param model Model
---@param api Api
local function read_statuses(model, api)
  local settings, problems = api.settings, model.problems
  problems:check(api.declaration, "status", function()
    local entry = api.entries[settings.status]
    if not (entry or ctype.BUILTIN[settings.status]) then
      Problems.fail_check("%s", apis.lacks(api, settings.status))
    end
    api.status = conventions.status_type(model, api)
    api.success = status_value(api, settings.success)
  end)
  problems:check(api.declaration, "null_result", check_result, model, settings.null_result)
  for _, name in ipairs(next(api.entries) and list.keys(settings.statuses or {}) or {}) do
    problems:check(api.declaration, name, function()
      local result = settings.statuses[name]
      check_result(model, result)
      table.insert(api.statuses, { name = name, value = status_value(api, name), result = result })
    end)
  end
  local namer = settings.status_name and api.entries[settings.status_name]
  if namer and not (namer.text == "const char *" and takes_code(model, api, namer)) then
    problems:at(
      api.declaration,
      "status_name",
      "%s must take the code of a %s, and give const char *",
      namer.name,
      settings.status
    )
  elseif settings.status_name and not namer and next(api.entries) then
    problems:at(api.declaration, "status_name", "%s", apis.lacks(api, settings.status_name))
  end
end

---@param declaration Declaration
---@param settings table
---@param entries ApiEntries
---@return Api
local function new_api(declaration, settings, entries)
  return {
    name = declaration.name,
    declaration = declaration,
    settings = settings,
    entries = entries,
    status = { code = "int", passed = "int", is_wide = false },
    success = 0,
    statuses = {},
    callees = {},
  }
end

--- A `library` is an API of one function, whose prototype the spec states.
---@param declaration Declaration
---@return Api
local function api_of_destroy(declaration)
  local name, stated = declaration.name, declaration.settings
  local entry = {
    kind = "function",
    name = name,
    text = "int",
    params = stated.takes == "value" and "void *" or "void **",
  }
  local api = new_api(declaration, list.merge(stated, { status = "int" }), { [name] = entry })
  api.is_destroy_only = true
  return api
end

---@param model Model
function apis.build(model)
  local spec = model.spec
  for _, declaration in ipairs(spec.catalogue) do
    model.apis[declaration.name] = declaration.word == "api"
        and new_api(declaration, declaration.settings, {})
      or nil
  end
  for _, declaration in ipairs(list.concat(spec.by_word.api, spec.by_word.library)) do
    local name = declaration.name
    local api = declaration.word == "library" and api_of_destroy(declaration)
      or new_api(declaration, declaration.settings, model.toolkit.apis[name] or {})
    if model.apis[name] then
      model.problems:at(declaration, nil, "there is an API of this name already")
    else
      model.apis[name] = api
      for _, entry in pairs(api.entries) do
        model.api_of[entry.name] = not api.is_destroy_only and model.api_of[entry.name] or api
      end
    end
  end
  for _, declaration in ipairs(spec.by_word.api) do
    if model.apis[declaration.name].declaration == declaration then
      read_statuses(model, model.apis[declaration.name])
    end
  end
end

--- The libraries of which some function is named, in name order.
---@param model Model
---@return Api[]
function apis.libraries(model)
  return list.filter(list.values(model.apis), function(api)
    return next(api.callees)
  end)
end

--- A library's function, or nil where no library has one of this name.
---@param model Model
---@param name string
---@return Callee?
function apis.callee(model, name)
  local api = model.api_of[name]
  local entry = api and api.entries[name]
  if not entry or entry.kind ~= "function" then
    return nil
  elseif not api.callees[name] then
    local params, real = conventions.adapt(model, api, entry)
    parts.include(model, "apis")
    api.callees[name] = {
      kind = "library",
      name = name,
      api = api,
      c_name = ("%s%s_call_%s"):format(model.prefix, api.name, name),
      pointer = ("%s%s_functions.%s"):format(model.prefix, api.name, name),
      declaration = api.declaration,
      params = params,
      real = real,
      returns = entry.text ~= "void" and types.named(model, "CUresult") or nil,
    }
  end
  return api.callees[name]
end

--- The value of a library's constant, or nil.
---@param model Model
---@param name string
---@return string?
function apis.constant(model, name)
  local entry = model.api_of[name] and model.api_of[name].entries[name]
  return entry and entry.kind == "constant" and entry.text or nil
end

--- The libraries that these calls reach, in the order of the calls.
---@param listed Call[]
---@return Api[]
function apis.called_by(listed)
  return list.unique(list.pluck(list.pluck(listed, "callee"), "api"))
end

--- Tells each library's function whether it breaks a capture, once the catalogue is complete.
---@param model Model
function apis.note_captures(model)
  for _, api in ipairs(apis.libraries(model)) do
    for name, callee in pairs(api.callees) do
      callee.breaks_capture = catalogue.holds(model.catalogue, name, "breaks_capture")
    end
  end
end

return apis
