-- The catalogue's making and ending calls, as raw calls whose facts a test can measure.
local arguments = require("targets.device.arguments")
local c = require("targets.c.spelling")
local catalogue = require("catalogue.index")
local ctype = require("toolkit.ctype")
local destinations = require("targets.samples.destinations")
local list = require("util.list")
local lock = require("toolkit.lock")
local resources = require("model.resources")
local text = require("util.text")
local types = require("model.types")

local OLDEST_TOOLKIT = 12000

local raw_calls = {}

--- The variant that cuda.h selects and its parameters, if this entry is about that variant.
---@param model Model
---@param entry Entry
---@return Variant?
---@return CType[]
local function variant_of(model, entry)
  local api = entry.resource.api ~= "driver" and model.api_of[entry.name]
  if api then
    local callee = not api.is_destroy_only
      and entry.resource.declaration
      and api.callees[entry.name]
    return callee and { version = 0, symbol = entry.name, params = "" } or nil,
      callee and callee.params or {}
  end
  local locked = model.toolkit.functions[entry.name]
  local variant = locked and not locked.deprecated and lock.variant(locked, locked.selected)
  local params = variant and ctype.parse_list(variant.params) or {}
  local fits = #params == #entry.arguments or entry.arguments[#entry.arguments] == "..."
  return fits and variant or nil, params
end

--- The first call that makes a resource, of those that the lock has.
---@param model Model
---@param resource Resource
---@return Entry?
function raw_calls.usual_making(model, resource)
  return list.find(model.catalogue.makings[resource], function(entry)
    return (variant_of(model, entry))
  end)
end

---@param model Model
---@param entry Entry
---@param name string
---@param type CType
---@return string
local function value_of(model, entry, name, type)
  local parent = not (entry.samples or {})[name] and destinations.resource(model, entry, name)
  local making = parent and raw_calls.usual_making(model, parent)
  local is_number_output = type.text == "size_t *"
  return making and ("(%s)make_raw(&by_%s)"):format(type.text, making.name)
    or arguments.sample(model, entry, name)
    or is_number_output and "&(size_t){0}"
    or type.pointers > 0 and "NULL"
    or "0"
end

--- A raw call as C that gives a CUresult.
---@param model Model
---@param name string
---@param version integer
---@param values string[]
---@return string
local function raw_call(model, name, version, values)
  local api, passed = version == 0 and model.api_of[name], table.concat(values, ", ")
  if not api then
    return ("DRIVER(%s, %d)(%s)"):format(name, version, passed)
  end
  local call = ("LIBRARY(%s, %s)(%s)"):format(api.name, name, passed)
  return api.callees[name].returns and ("RESULT_OF(%s, %s)"):format(api.name, call)
    or ("(%s, CUDA_SUCCESS)"):format(call)
end

--- The variable that remembers a parent which an ending call takes again. A test only ever ends
--- what it made last.
---@param model Model
---@param making Entry
---@param name string
---@return string?
local function remembered_parent(model, making, name)
  local is_repeated = (making.parents or {})[name]
    and making == raw_calls.usual_making(model, making.resource)
    and list.find(model.catalogue.endings[making.resource], function(ending)
      return list.set(catalogue.repeated(making, ending))[name]
    end)
  return is_repeated and ("latest_%s_of_%s"):format(name, making.name) or nil
end

---@param model Model
---@param making Entry
---@param ending Entry
---@return table?
local function ending_view(model, making, ending)
  local variant, params = variant_of(model, ending)
  local values = list.map(params, function(type, position)
    local name = ending.arguments[position] or "..."
    return name == "it" and ("(%s)%sit"):format(type.text, ending.takes_address and "&" or "")
      or remembered_parent(model, making, name)
      or arguments.sample(model, making, name)
      or "0"
  end)
  return variant
    and {
      name = ending.name,
      identifier = ("%s_by_%s"):format(text.identifier(ending.resource.name), ending.name),
      title = ("%s: ends %s"):format(ending.name, ending.resource.name),
      title_of_loss = ("%s: %s after its context"):format(ending.name, ending.resource.name),
      call = raw_call(model, ending.name, variant.version, values),
      uses_it = list.set(ending.arguments).it or false,
      needs_context = tostring(ending.needs_context.value),
      breaks_capture = tostring(ending.breaks_capture.value),
      waits = tostring(ending.running_work.value == "waits"),
    }
end

--- What needs a parent is lost with that, and keeps the context through it.
---@param model Model
---@param entry Entry
---@return boolean
local function is_lost_with_context(model, entry)
  local lost_parent = list.find(list.keys(entry.parents or {}), function(name)
    local parent = destinations.resource(model, entry, name)
    return parent and parent.lives_in_context
  end)
  return entry.in_context or entry.resource.ends_with_context ~= nil or lost_parent ~= nil
end

---@param model Model
---@param entry Entry
---@return table?
local function making_view(model, entry)
  local variant, params = variant_of(model, entry)
  if not variant then
    return nil
  end
  local resource, inputs, parents = entry.resource, {}, {}
  local values = list.map(params, function(type, position)
    local name = entry.arguments[position] or "..."
    if name == "out" then
      local result = type.text == "void *" and resource.type or type.text:gsub(" ?%*$", "")
      table.insert(inputs, ctype.declare(result, "out = 0;"))
      return "&out"
    elseif name == "..." then
      return "0"
    end
    local variable = name == "it" and name or "given_" .. name
    table.insert(
      inputs,
      ("%s = %s;"):format(ctype.declare(type.text, variable), value_of(model, entry, name, type))
    )
    local parent = remembered_parent(model, entry, name)
    if parent then
      table.insert(parents, ctype.declare(type.text, parent))
      table.insert(inputs, ("%s = %s;"):format(parent, variable))
    end
    return variable
  end)
  local is_usual = entry == raw_calls.usual_making(model, resource)
  return {
    name = entry.name,
    title = ("%s: makes %s"):format(entry.name, resource.name),
    resource = resource.name,
    obstacle = arguments.obstacle(entry) or false,
    version = variant.version,
    needs_toolkit = variant.version > OLDEST_TOOLKIT,
    inputs = inputs,
    parents = parents,
    call = raw_call(model, entry.name, variant.version, values),
    is_librarys = resource.api ~= "driver",
    devices = resource.needs_devices or false,
    result = resource.is_attachment and "it" or "out",
    use = arguments.use_of(resource),
    -- A library makes a context current where none is, so it never shows that it needs one.
    needs_context = not (entry.in_context and resource.api ~= "driver")
      and tostring(entry.in_context or entry.needs_context ~= nil),
    outlives_context = tostring(not is_lost_with_context(model, entry)),
    gives_the_same_twice = not (resource.is_attachment or entry.parents or entry.draws_on)
      and tostring(entry.made_twice ~= nil and entry.made_twice.value ~= "new"),
    endings = list.filter_map(
      is_usual and model.catalogue.endings[resource] or {},
      function(ending)
        return ending_view(model, entry, ending)
      end
    ),
  }
end

---@param model Model
---@param resource Resource
---@return table?
local function use_view(model, resource)
  local call = resources.use(model, resource)
  if not call then
    return nil
  end
  local values = list.map(call.arguments, function(argument)
    return c.argument(argument, function(value)
      return ("(%s)it"):format(value.type.text)
    end)
  end)
  return { name = arguments.use_of(resource), call = raw_call(model, call.callee.name, 0, values) }
end

---@param model Model
---@return table
function raw_calls.view(model)
  local makings, uses, fillers = {}, {}, {}
  for _, resource in ipairs(list.values(model.catalogue.resources)) do
    uses[arguments.use_of(resource)] = use_view(model, resource)
    for _, entry in ipairs(model.catalogue.makings[resource]) do
      makings[#makings + 1] = making_view(model, entry)
      for _, name in ipairs(entry.arguments) do
        local filler = arguments.filler(model, entry, name)
        if filler then
          local type = types.with_pointers(model, filler.params[1], -1).text
          fillers[filler.name] = {
            name = filler.name,
            type = type,
            call = raw_call(model, filler.name, 0, { "&value" }),
          }
        end
      end
    end
  end
  return { makings = makings, uses = list.values(uses), fillers = list.values(fillers) }
end

return raw_calls
