-- The public functions of a spec.
local Problems = require("util.problems")
local callees = require("model.callees")
local calls = require("model.calls")
local check_combinations = require("model.combinations")
local handles = require("model.handles")
local list = require("util.list")
local ownership = require("model.ownership")
local reserved = require("spec.reserved")
local text = require("util.text")
local types = require("model.types")

---@class Function
---@field name string
---@field word "factory"|"wrap"|"ref"|"constant"|"accessor"|"status"|"procedure"
---@field doc string
---@field declaration Declaration
---@field settings table The keys of its declaration.
---@field is_valid boolean
---@field params Value[]
---@field returns Type?
---@field handle Handle The type that it returns, where that is a handle.
---@field is_maker boolean A factory or a wrap.
---@field is_fallible boolean
---@field body string?
---@field context Value?
---@field locals Value[]
---@field prepare Call?
---@field create Call?
---@field green_create Call?
---@field green_context Argument? What `green_create` depends on.
---@field call Call?
---@field undo Call?
---@field raw Argument?
---@field field Value? What an accessor reads.
---@field slots Slot[]
---@field shares Value?
---@field before_release Call?
---@field release Call?
---@field release_context Value?
---@field borrows_without Value?
---@field reuses Value?
---@field calls Callee[] The driver functions that the call itself may reach.
---@field release_calls Callee[] Those that its result reaches later.
---@field needs Callee[] Those without which it refuses to start.
---@field minimum_driver integer?

local functions = {}

local reject = Problems.fail_check
local OLDEST_DRIVER = 12000

---@param model Model
---@param fn Function
local function read_returns(model, fn)
  fn.returns = types.named(model, fn.settings.returns)
  if fn.returns.kind == "handle" and fn.returns.pointers == 0 then
    fn.handle = handles.require_valid(fn.returns)
  elseif fn.word ~= "accessor" then
    reject("a %s returns a handle type, not '%s'", fn.word, fn.returns.text)
  end
  if fn.handle and fn.handle.settings.raw_can_die and not fn.body and fn.word ~= "accessor" then
    reject("the raw value of a %s can die, so only a 'body' can make one", fn.handle.name)
  end
end

---@param fn Function
---@param scope Scope
local function read_optional(fn, scope)
  for _, name in ipairs(fn.settings.optional) do
    calls.lookup(scope, name).optional = true
  end
end

---@param model Model
---@param fn Function
---@param scope Scope
local function read_context(model, fn, scope)
  local value = calls.lookup(scope, fn.settings.context)
  local is_handle = value.type.declared and value.type.declared == model.handle_of_raw.CUcontext
  if
    value.direction == "out"
    or not (is_handle or value.origin == "local" and value.type.text == "CUcontext")
  then
    reject("'%s' is %s, not a context", value.name, value.type.text)
  end
  fn.context = value
end

---@param model Model
---@param fn Function
---@param scope Scope
local function read_raw(model, fn, scope)
  local raw = calls.argument(model, scope, fn.settings.raw)
  local is_object = raw.type and raw.type.kind == "host" and fn.handle.raw.text == "void *"
  if not is_object and (calls.misfit(model, raw, fn.handle.raw) or raw.as_pointer) then
    reject("the raw value must be %s, and '%s' is not", fn.handle.raw.text, raw.text)
  end
  fn.raw = raw
end

---@param model Model
---@param fn Function
---@param scope Scope
---@param key "create"|"green_create"
local function read_create(model, fn, scope, key)
  scope.values.out = { name = "out", type = fn.handle.raw, direction = "out", origin = "out" }
  local passed, call = pcall(calls.parse_driver, model, scope, fn.settings[key])
  scope.values.out = nil
  if not passed then
    error(call, 0)
  elseif (calls.position_of(call, "out") ~= nil) == (fn.settings.raw ~= nil) then
    reject("the raw value must come from either 'out' in the call or the key 'raw'")
  end
  fn[key] = call
  if key == "green_create" then
    fn.green_context = list.find(call.arguments, function(argument)
      return argument.field and argument.value == fn.context and argument.as_raw
    end) or reject("'green_create' must pass a field of the context, such as h_ctx.green_ctx")
  end
end

---@param model Model
---@param fn Function
local function read_accessor(model, fn)
  local param = fn.params[1]
  if #fn.params ~= 1 or param.type.kind ~= "handle" or param.direction ~= "in" then
    reject("an accessor takes one handle")
  end
  local handle = handles.require_valid(param.type)
  fn.field = handles.field(handle, fn.settings.field)
  if not fn.field then
    local hint = text.suggest(fn.settings.field, list.set(list.pluck(handle.fields, "name")))
    reject("%s has no field '%s'%s", handle.name, fn.settings.field, hint)
  end
  local held = handles.held_by(model, fn.field.type)
  if held ~= fn.handle or not held and fn.field.type ~= fn.returns then
    reject("the field '%s' is %s, not %s", fn.field.name, fn.field.type.text, fn.returns.text)
  end
end

---@param fn Function
local function read_ref(fn)
  local param = fn.params[1]
  if #fn.params ~= 1 or param.direction ~= "in" or not types.fits(param.type, fn.handle.raw) then
    reject("a ref takes one %s", fn.handle.raw.text)
  end
  fn.raw = { text = param.name, value = param, type = param.type }
end

---@param fn Function
local function check_outputs(fn)
  for _, param in ipairs(fn.params) do
    if param.direction ~= "in" and fn.is_maker then
      reject("a %s gives only its handle, so '%s' cannot be an output", fn.word, param.name)
    elseif param.direction ~= "in" and param.type.kind ~= "plain" and not fn.body then
      reject("only a 'body' can fill in '%s'", param.name)
    end
  end
end

---@param fn Function
local function check_name(fn)
  reserved.check_symbol(fn.name)
  if fn.is_fallible and fn.name:find("_ref$") then
    reject("a name ending in _ref promises a direct result, and a %s can fail", fn.word)
  end
end

---@param ... Call?
---@return Callee[]
local function driver_functions_of(...)
  local found = {}
  for _, call in ipairs(list.of(...)) do
    list.extend(found, call.callee.calls or { call.callee })
  end
  return found
end

---@param model Model
---@param fn Function
local function gather_driver_functions(model, fn)
  local declaration = fn.declaration
  local certain = driver_functions_of(fn.prepare, fn.create, fn.call, fn.undo)
  list.extend(certain, callees.listed(model, declaration, "calls"))
  fn.release_calls = driver_functions_of(fn.before_release, fn.release)
  list.extend(fn.release_calls, callees.listed(model, declaration, "release_calls"))

  fn.calls = list.extend(list.extend({}, certain), driver_functions_of(fn.green_create))
  list.extend(fn.calls, callees.listed(model, declaration, "may_call"))
  fn.needs = list.extend(certain, fn.release_calls)
  if fn.release_context and #fn.release_calls > 0 then
    list.extend(fn.needs, list.of(model.driver.cuCtxGetCurrent, model.driver.cuCtxSetCurrent))
  end
  fn.needs = list.unique(fn.needs)
  for _, callee in ipairs(fn.needs) do
    fn.minimum_driver = math.max(fn.minimum_driver or OLDEST_DRIVER, callee.variant.version)
  end
end

---@param model Model
---@param fn Function
local function read_steps(model, fn)
  local settings = fn.settings
  ---@type Scope
  local scope = { values = {}, declaration = fn.declaration, new_locals = fn.locals }
  for _, param in ipairs(fn.params) do
    scope.values[param.name] = param
  end
  local function attempt(key, work, ...)
    if settings[key] then
      fn.is_valid = model.problems:check(fn.declaration, key, work, ...) and fn.is_valid
    end
  end
  local function read_call(key)
    fn[key] = calls.parse_driver(model, scope, settings[key])
  end
  attempt("prepare", read_call, "prepare")
  if settings.prepare and not fn.prepare then
    return
  end
  scope.new_locals = nil
  attempt("params", check_outputs, fn)
  attempt("optional", read_optional, fn, scope)
  attempt("context", read_context, model, fn, scope)
  attempt("raw", read_raw, model, fn, scope)
  attempt("create", read_create, model, fn, scope, "create")
  if fn.context then
    attempt("green_create", read_create, model, fn, scope, "green_create")
  end
  attempt("call", read_call, "call")
  attempt("undo", read_call, "undo")
  attempt("field", read_accessor, model, fn)
  if fn.word == "ref" then
    attempt("returns", read_ref, fn)
  elseif fn.is_maker then
    ownership.read(model, fn, scope)
  end
end

---@param model Model
---@param declaration Declaration
---@return Function?
local function read(model, declaration)
  local word, settings, problems = declaration.word, declaration.body, model.problems
  local before = problems:count()
  local params = types.params(model, declaration)
  local fields = {
    name = declaration.name,
    word = word,
    doc = settings.doc,
    declaration = declaration,
    settings = settings,
    is_valid = params ~= nil,
    params = params or {},
    is_maker = word == "factory" or word == "wrap",
    is_fallible = word == "factory" or word == "wrap" or word == "status",
    body = settings.body,
    locals = {},
    slots = {},
    calls = {},
    release_calls = {},
    needs = {},
  }
  local fn = fields --[[@as Function]]
  problems:check(declaration, nil, check_name, fn)
  check_combinations(declaration, problems)
  if settings.returns then
    fn.is_valid = problems:check(declaration, "returns", read_returns, model, fn) and fn.is_valid
  end
  for _, param in ipairs(fn.params) do
    fn.is_valid = fn.is_valid
      and not (param.type.kind == "handle" and not param.type.declared.is_valid)
  end
  if fn.is_valid then
    read_steps(model, fn)
  end
  gather_driver_functions(model, fn)
  return fn.is_valid and problems:count() == before and fn or nil
end

local WORDS = list.set(text.words("factory wrap ref constant accessor status procedure"))

---@param model Model
function functions.build(model)
  for _, declaration in ipairs(model.spec.declarations) do
    if WORDS[declaration.word] then
      local fn = read(model, declaration)
      model.functions[#model.functions + 1] = fn
      model.function_named[declaration.name] = fn
      model.spec.broken[declaration.name] = not fn or nil
    end
  end
end

return functions
