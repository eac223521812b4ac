-- The catalogue's making and ending calls, as raw calls whose facts a test can measure.
local arguments = require("targets.device.arguments")
local ctype = require("toolkit.ctype")
local list = require("util.list")
local lock = require("toolkit.lock")
local text = require("util.text")

local OLDEST_TOOLKIT = 12000

local raw_calls = {}

--- The variant that cuda.h selects and its parameters, if this entry is about that variant.
---@param model Model
---@param entry Entry
---@return Variant?
---@return CType[]
local function variant_of(model, entry)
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
  local parent = arguments.resource(model.catalogue, entry, name)
  local making = parent and raw_calls.usual_making(model, parent)
  local is_number_output = type.text == "size_t *"
  return making and ("(%s)make_raw(&by_%s)"):format(type.text, making.name)
    or arguments.sample(entry, name)
    or is_number_output and "&(size_t){0}"
    or type.pointers > 0 and "NULL"
    or "0"
end

---@param model Model
---@param making Entry
---@param ending Entry
---@return table?
local function ending_view(model, making, ending)
  local variant, params = variant_of(model, ending)
  local values = list.map(params, function(type, position)
    local name = ending.arguments[position]
    return name == "it" and ("(%s)it"):format(type.text) or arguments.sample(making, name) or "0"
  end)
  return variant
    and {
      name = ending.name,
      identifier = ("%s_by_%s"):format(text.identifier(ending.resource.name), ending.name),
      title = ("%s: ends %s"):format(ending.name, ending.resource.name),
      title_of_loss = ("%s: %s after its context"):format(ending.name, ending.resource.name),
      version = variant.version,
      arguments = table.concat(values, ", "),
      uses_it = list.set(ending.arguments).it or false,
      needs_context = tostring(ending.needs_context.value),
      breaks_capture = tostring(ending.breaks_capture.value),
      running_work = ending.running_work.value,
    }
end

--- What needs a parent is lost with that, and keeps the context through it.
---@param model Model
---@param entry Entry
---@return boolean
local function is_lost_with_context(model, entry)
  local lost_parent = list.find(list.keys(entry.parents or {}), function(name)
    local parent = arguments.resource(model.catalogue, entry, name)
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
  local resource, inputs = entry.resource, {}
  local values = list.map(params, function(type, position)
    local name = entry.arguments[position] or "..."
    if name == "out" then
      local result = type.text == "void *" and resource.type
        or ctype.make(type.base, false, type.pointers - 1).text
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
    arguments = table.concat(values, ", "),
    result = resource.is_attachment and "it" or "out",
    use = resource.use or "use_nothing",
    needs_context = tostring(entry.in_context or entry.needs_context ~= nil),
    is_lost_with_context = tostring(is_lost_with_context(model, entry)),
    is_repeatable = tostring(not (resource.is_attachment or entry.parents or entry.draws_on)),
    gives_the_same_twice = tostring(entry.made_twice ~= nil and entry.made_twice.value ~= "new"),
    endings = list.filter_map(
      is_usual and model.catalogue.endings[resource] or {},
      function(ending)
        return ending_view(model, entry, ending)
      end
    ),
  }
end

---@param model Model
---@return table[]
function raw_calls.views(model)
  local views = {}
  for _, resource in ipairs(list.values(model.catalogue.resources)) do
    list.extend(
      views,
      list.filter_map(model.catalogue.makings[resource], function(entry)
        return making_view(model, entry)
      end)
    )
  end
  return views
end

return raw_calls
