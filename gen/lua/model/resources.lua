-- The resources of a layer: handlegen's own, those that its spec declares, and those that it must
-- assume because nobody does.

local Problems = require("util.problems")
local apis = require("model.apis")
local call_text = require("spec.call_text")
local calls = require("model.calls")
local catalogue = require("catalogue.index")
local conventions = require("model.conventions")
local ctype = require("toolkit.ctype")
local list = require("util.list")
local lock = require("toolkit.lock")
local read_resource = require("catalogue.resource")
local text = require("util.text")
local types = require("model.types")

local resources = {}

local ASSUMED = {
  lives_in_context = "that it lives in the current context",
  needs_context = "that it must end in that context",
  breaks_capture = "that its end needs the capture guard",
  running_work = "that its end waits for the device",
}

---@param resource Resource
---@return string
local function assumptions_in_words(resource)
  local phrases = list.filter_map(
    { "lives_in_context", "needs_context", "breaks_capture", "running_work" },
    function(key)
      return list.set(resource.assumptions)[key] and ASSUMED[key]
    end
  )
  return table.concat(phrases, "; ")
end

--- A library's resource counts where the spec has its API, or has its end as a `library`.
---@param spec Spec
---@return Declaration[]
function resources.declarations(spec)
  local api_names, destroys =
    list.set(list.pluck(spec.by_word.api, "name")),
    list.set(list.pluck(spec.by_word.library, "name"))
  local replaced = list.set(list.pluck(spec.by_word.resource, "name"))
  local shipped = list.filter(spec.catalogue, function(declaration)
    local settings = declaration.settings
    return declaration.word == "resource"
      and not replaced[declaration.name]
      and (
        not settings.api
        or api_names[settings.api]
        or destroys[settings.ended_by[1][1]:match("[%w_]+")]
      )
  end)
  return list.concat(shipped, spec.by_word.resource)
end

--- A driver function's pattern may be about any of its variants.
---@param model Model
---@param entry Entry
---@return CType[]
local function parameters_of(model, entry)
  local resource, name = entry.resource, entry.name
  if resource.api ~= "driver" then
    local callee = apis.callee(model, name)
    if not callee then
      Problems.fail_check("%s", apis.lacks(model.apis[resource.api], name))
    end
    ---@cast callee -nil
    conventions.check_form(callee, entry.is_assigned)
    if entry.arguments[#entry.arguments] ~= "..." then
      conventions.check_count(callee, #entry.arguments)
    end
    return callee.params
  end
  local locked = model.toolkit.functions[name]
  if not locked then
    Problems.fail_check(
      "unknown driver function '%s'%s",
      name,
      text.suggest(name, model.toolkit.functions)
    )
  end
  local fitting = list.find(locked.variants, function(variant)
    return #(ctype.parse_list(variant.params) or {}) == #entry.arguments
  end)
  local variant = fitting or lock.variant(locked, locked.selected) or locked.variants[1]
  return ctype.parse_list(variant.params) or {}
end

---@param model Model
---@param entry Entry
local function check_entry(model, entry)
  local resource = entry.resource
  local params = parameters_of(model, entry)
  local subject = (entry.verb == "ends" or resource.is_attachment) and "it" or "out"
  local position = catalogue.position(entry, subject)
  if #params ~= #entry.arguments and entry.arguments[#entry.arguments] ~= "..." then
    Problems.fail_check(
      "%s takes %s, not %d",
      entry.name,
      text.count(#params, "argument"),
      #entry.arguments
    )
  elseif not position and subject == "it" and resource.api == "driver" then
    return -- It repeats the making call's arguments, as the release of a primary context does.
  elseif not position then
    Problems.fail_check("one argument of %s must be '%s'", entry.name, subject)
  end
  local by_address = subject == "out" or entry.takes_address
  local wanted =
    types.with_pointers(model, types.named(model, resource.type), by_address and 1 or 0)
  local param = params[position]
  local taken = types.of(model, ctype.make(param.base, param.const, param.pointers))
  if resource.api ~= "driver" and not types.fits(wanted, taken) then
    Problems.fail_check(
      "argument %d of %s is %s, and the resource would be %s",
      position,
      entry.name,
      taken.text,
      wanted.text
    )
  end
  for _, sample in pairs(entry.samples or {}) do
    apis.callee(model, sample:match("^([%w_]+)%(&") or "")
  end
  local parents = list.merge(entry.parents or {}, entry.draws_on or {})
  for _, name in ipairs(list.keys(list.merge(parents, entry.samples or {}))) do
    if not catalogue.position(entry, name) then
      Problems.fail_check("%s has no argument '%s'", entry.name, name)
    elseif parents[name] and not model.catalogue.resources[parents[name]] then
      Problems.fail_check(
        "unknown resource '%s'%s",
        parents[name],
        text.suggest(parents[name], model.catalogue.resources)
      )
    end
  end
end

--- Calls that a resource lists as they are, which name it `it`.
---@param model Model
---@param resource Resource
---@param written string[]
---@return Call[]
local function calls_on(model, resource, written)
  local it = { name = "it", type = types.named(model, resource.type), origin = "param" }
  return list.map(written, function(one)
    local call =
      calls.parse(model, { values = { it = it }, declaration = resource.declaration }, one)
    if not (call.callee.api and call.callee.api.name == resource.api and call.callee.returns) then
      Problems.fail_check(
        "%s is no function of %s that gives a status",
        call.callee.name,
        resource.api
      )
    end
    return call
  end)
end

---@param model Model
---@param resource Resource
---@return Call[]
function resources.resets(model, resource)
  return resource.reset_by and calls_on(model, resource, resource.reset_by) or {}
end

--- The call that shows it to work, where `use` is one.
---@param model Model
---@param resource Resource
---@return Call?
function resources.use(model, resource)
  return (resource.use or ""):find("(", 1, true) and calls_on(model, resource, { resource.use })[1]
    or nil
end

---@param model Model
---@param resource Resource
local function check_resource(model, resource)
  local declaration, problems = assert(resource.declaration), model.problems
  for _, written in ipairs(list.concat(resource.made_by, resource.lent_by, resource.ended_by)) do
    for _, entry in ipairs(model.catalogue.entries[call_text.split(written[1])]) do
      if entry[1] == written[1] and entry.resource == resource and not model.offers[entry.name] then
        problems:check(declaration, written[1], check_entry, model, entry)
      end
    end
  end
  if model.apis[resource.api].settings.gives_on_failure and not resource.is_attachment then
    for _, entry in ipairs(model.catalogue.makings[resource]) do
      entry.gives_on_failure = true
    end
    if resource.reset_by then
      problems:at(
        declaration,
        "reset_by",
        "an api with 'gives_on_failure' cannot reuse its objects"
      )
    end
  end
  problems:check(declaration, "reset_by", resources.resets, model, resource)
  problems:check(declaration, "use", resources.use, model, resource)
  if resource.assumptions[1] then
    local message = "it does not state %s, so handlegen assumes %s"
    problems:warn(
      declaration,
      nil,
      message,
      table.concat(resource.assumptions, ", "),
      assumptions_in_words(resource)
    )
  end
end

--- What can be told without the other resources.
---@param model Model
---@param resource Resource
local function check_alone(model, resource)
  if not model.apis[resource.api] then
    Problems.fail_check(
      not model.spec.broken[resource.api] and "unknown API '%s'%s" or nil,
      resource.api,
      text.suggest(resource.api, model.apis)
    )
  end
  types.named(model, resource.type)
  for _, written in ipairs(list.concat(resource.made_by, resource.lent_by, resource.ended_by)) do
    if not (call_text.split(written[1]) and written[1]:find("^[%w_ =]+%([%w_ ,&.]*%)%s*$")) then
      Problems.fail_check("'%s' is not a pattern such as acme_open(out, flags)", written[1])
    end
  end
end

--- Fills the model's catalogue. handlegen's own resources span all toolkits, so no lock can check them.
---@param model Model
function resources.build(model)
  local shipped, own = list.set(list.pluck(model.spec.catalogue, "name")), {}
  local is_own = list.set(model.spec.by_word.resource)
  for _, declaration in ipairs(resources.declarations(model.spec)) do
    local resource = read_resource(declaration.name, declaration.settings, declaration)
    local is_replacement = is_own[declaration] and shipped[declaration.name]
    if is_replacement and not declaration.settings.reason then
      model.problems:at(
        declaration,
        nil,
        "this replaces the catalogue's resource, so it needs a 'reason'"
      )
    end
    if
      not is_own[declaration]
      or model.problems:check(declaration, nil, check_alone, model, resource)
    then
      catalogue.add_resource(model.catalogue, resource)
      own[#own + 1] = is_own[declaration] and resource or nil
    end
  end
  for _, resource in ipairs(own) do
    check_resource(model, resource)
  end
  -- The fake and the device tests have every call of a library's resource, used or not.
  for _, name in ipairs(list.keys(model.catalogue.entries)) do
    local api = model.api_of[name]
    if api and not api.is_destroy_only then
      model.problems:check(api.declaration, nil, apis.callee, model, name)
    end
  end
end

---@param call Call
---@param origin string
---@param subject string
---@return table pattern
local function pattern_of(call, origin, subject)
  local names = list.map(call.arguments, function(argument, position)
    local is_subject = argument.value and argument.value.origin == origin
    return is_subject and (argument.operator == "&" and "&" or "") .. subject
      or call.callee.name .. position
  end)
  return { ("%s(%s)"):format(call.callee.name, table.concat(names, ", ")) }
end

--- Takes the safe answers for a library's object that no resource describes, and says so.
---@param reading Reading
function resources.assume(reading)
  local model, fn = reading.model, reading.fn
  local ending = list.find(fn.releases, function(call)
    return call == fn.releases[#fn.releases] and call.callee.api and calls.position_of(call, "raw")
  end)
  if not ending then
    return
  end
  local name = ending.callee.name
  if not model.catalogue.entries[name] then
    local settings = {
      api = ending.callee.api.name,
      type = fn.handle.raw.written,
      source = "assumed",
      ended_by = { pattern_of(ending, "raw", "it") },
    }
    catalogue.add_resource(model.catalogue, read_resource("object of " .. name, settings))
  end
  local resource, making = model.catalogue.entries[name][1].resource, fn.making
  if not resource.declaration then
    if making and making.callee.api and not model.catalogue.entries[making.callee.name] then
      catalogue.add(model.catalogue, resource, "makes", pattern_of(making, "out", "out"))
    end
    local message = "no resource describes what %s ends, so handlegen assumes %s"
    model.problems:warn(fn.declaration, "release", message, name, assumptions_in_words(resource))
  end
end

return resources
