-- What a declaration can call: driver functions, runtime steps and libraries' functions.
local Problems = require("util.problems")
local amend_catalogue = require("model.amendments")
local apis = require("model.apis")
local catalogue = require("catalogue.index")
local ctype = require("toolkit.ctype")
local list = require("util.list")
local lock = require("toolkit.lock")
local newer_names = require("spec.released.newer_names")
local parts = require("model.parts")
local roles = require("model.roles")
local text = require("util.text")
local types = require("model.types")

---@class Callee
---@field kind "driver"|"step"|"library"
---@field name string
---@field c_name string What generated C calls.
---@field params Type[]
---@field returns Type?
---@field declaration Declaration? For a driver function, the first that uses it.
---@field variant Variant? For a driver function.
---@field locked LockedFunction?
---@field pinned Declaration? Its `driver` declaration, where that pins a version.
---@field breaks_capture boolean?
---@field values Value[]? The parameters of a step.
---@field calls Callee[]? The driver functions that a step needs.
---@field waits boolean?
---@field bookkeeping boolean?
---@field survives_fork boolean?
---@field any_caller boolean?
---@field samples table<string, any>? By the name of a step's parameter.
---@field api Api? For a library's function.
---@field pointer string? Its member of that library's table.
---@field real Prototyped?

local callees = {}

--- The runtime calls these whatever the spec holds.
callees.CORE = {
  "cuCtxGetCurrent",
  "cuCtxSetCurrent",
  "cuGetErrorName",
  "cuGetErrorString",
  "cuInit",
  "cuStreamIsCapturing",
  "cuThreadExchangeStreamCaptureMode",
}

---@param model Model
---@param name string
---@return LockedFunction
local function find_locked(model, name)
  local locked = model.toolkit.functions[name]
  if not locked then
    if model.spec.broken[name] then
      Problems.fail_check()
    end
    local hint = text.suggest(
      name,
      name:find("^cuh_") and list.set(list.extend(list.keys(model.steps), list.keys(model.offers)))
        or model.toolkit.functions
    )
    local what = name:find("^cuh_") and "step" or "driver function"
    Problems.fail_check(
      "unknown %s '%s'%s%s",
      what,
      name,
      hint,
      hint == "" and types.advice(model) or ""
    )
  end
  return locked
end

--- A driver function, which the layer will load from now on.
---@param model Model
---@param name string
---@param user Declaration
---@return Callee
function callees.driver(model, name, user)
  if model.driver[name] then
    return model.driver[name]
  end
  local locked = find_locked(model, name)
  local stated = model.driver_declarations[name]
  local settings = stated and stated.settings or {}
  local variant = lock.variant(locked, settings.version or locked.selected)
  if not variant then
    Problems.fail_check(
      not settings.version and "cuda.h selects no variant of %s; pin one" or nil,
      name
    )
  end
  ---@cast variant -nil
  local params = ctype.parse_list(variant.params)
  if not params then
    Problems.fail_check("the lock's prototype of %s cannot be read", name)
  end
  model.driver[name] = {
    kind = "driver",
    name = name,
    c_name = ("%sdriver.%s"):format(model.prefix, name:sub(3)),
    params = list.filter_map(params or {}, function(param)
      return types.of(model, param)
    end),
    returns = types.named(model, model.apis.driver.settings.status),
    declaration = user,
    variant = variant,
    locked = locked,
    pinned = settings.version and stated,
    breaks_capture = catalogue.holds(model.catalogue, name, "breaks_capture"),
  }
  return model.driver[name]
end

--- The driver functions of these names. One that is unknown is reported at `key`.
---@param model Model
---@param names string[]?
---@param declaration Declaration
---@param key string
---@return Callee[]
function callees.listed(model, names, declaration, key)
  return list.filter_map(names or {}, function(name)
    model.problems:check(declaration, key, callees.driver, model, name, declaration)
    return model.driver[name]
  end)
end

--- Hand-written C is written with the default prefix, and gets the spec's own.
---@param model Model
---@param name string
---@return string
function callees.hand_written_name(model, name)
  local bare = name:match("^cuh_(.*)")
  return bare and newer_names.of_runtime(model, bare) or name
end

---@param model Model
---@param declaration Declaration
local function check_driver_declaration(model, declaration)
  local locked, version = find_locked(model, declaration.name), declaration.settings.version
  if version and not lock.variant(locked, version) then
    local versions = table.concat(list.pluck(locked.variants, "version"), ", ")
    Problems.fail_check("no variant has version %d; the lock has %s", version, versions)
  end
  amend_catalogue(model, declaration)
end

---@param model Model
---@param declaration Declaration
---@param user Declaration Where the spec is answerable for the driver functions that it needs.
local function add_step(model, declaration, user)
  local settings = declaration.settings
  local translate = declaration ~= user and roles.translate or nil
  local values = types.params(model, declaration, translate)
  local returns = settings.returns and translate and translate(model, settings.returns)
    or settings.returns
  model.spec.broken[declaration.name] = true
  if not values then
    return
  end
  model.steps[declaration.name] = {
    kind = "step",
    name = declaration.name,
    c_name = callees.hand_written_name(model, declaration.name),
    declaration = declaration,
    values = values,
    params = list.map(values, function(value)
      return value.direction == "in" and value.type or types.with_pointers(model, value.type, 1)
    end),
    returns = returns and types.named(model, returns),
    calls = callees.listed(model, settings.calls, user, "calls"),
    waits = settings.waits,
    bookkeeping = settings.bookkeeping,
    survives_fork = settings.survives_fork,
    any_caller = settings.any_caller,
    samples = settings.samples,
  }
  model.spec.broken[declaration.name] = nil
end

--- Whatever a call names: a step, a library's function or a driver function.
---@param model Model
---@param name string
---@param user Declaration
---@return Callee
function callees.find(model, name, user)
  local offer = not model.steps[name] and parts.take_offer(model, name)
  if offer and offer.declaration and offer.declaration.word == "step" then
    add_step(model, offer.declaration, user)
  end
  return model.steps[name] or apis.callee(model, name) or callees.driver(model, name, user)
end

---@param model Model
function callees.build(model)
  local by_word, problems = model.spec.by_word, model.problems
  for _, declaration in ipairs(by_word.driver) do
    model.driver_declarations[declaration.name] = declaration
    problems:check(declaration, "version", check_driver_declaration, model, declaration)
  end
  for _, name in ipairs(callees.CORE) do
    problems:check(by_word.layer[1], nil, callees.driver, model, name, by_word.layer[1])
  end
  for _, declaration in ipairs(by_word.step) do
    problems:check(declaration, "returns", add_step, model, declaration, declaration)
  end
end

return callees
