-- How the device tests call each factory that owns something, with arguments from the catalogue.
local arguments = require("targets.device.arguments")
local calls = require("model.calls")
local ctype = require("toolkit.ctype")
local handles = require("model.handles")
local list = require("util.list")
local lives = require("model.lives")
local raw_calls = require("targets.device.catalogue")
local slots = require("model.slots")

--- The argument of a catalogued call that a parameter ends up in.
---@class Destination
---@field entry Entry|OtherCall
---@field name string
---@field argument Argument?

---@class DevicePlanner
---@field model Model
---@field makers table<Handle, Function[]> Those that own something.
---@field views table<Function, table|false> False while one is being planned.

local view_of

--- The catalogue's entry for what a function's handle is.
---@param model Model
---@param fn Function
---@return Entry?
local function entry_of(model, fn)
  local amounts_to = fn.body and fn.body.offered and fn.body.offered.amounts_to
  local life = list.find(fn.lives, function(candidate)
    return candidate.call == fn.making
  end) or fn.owned[#fn.owned]
  local adoption = fn.body
    and fn.release_calls[1]
    and (model.catalogue.entries[fn.release_calls[1].name] or {})[1]
  return amounts_to and model.catalogue.entries[amounts_to:match("[%w_]+")][1]
    or life and life.entry
    or list.pluck(fn.releases, "ending")[1]
    or adoption
    or nil
end

---@param model Model
---@param fn Function
---@return table<string, Destination> By parameter.
local function destinations_of(model, fn)
  local found, position = {}, 0
  local amounts_to = fn.body and fn.body.offered and fn.body.offered.amounts_to
  for name in (amounts_to or ""):gsub("^[%w_]+", ""):gmatch("[%w_]+") do
    position = position + 1
    found[name] = { entry = entry_of(model, fn), name = entry_of(model, fn).arguments[position] }
  end
  if fn.body and fn.raw then
    found[fn.raw.text] = { entry = entry_of(model, fn), name = "it" }
  end
  for _, call in ipairs(list.concat(fn.queries, fn.actions, fn.releases)) do
    local entry = lives.entries(model, call)[1]
      or call.ending
      or model.catalogue.others[call.callee.name]
    for index, argument in ipairs(entry and entry.arguments and call.arguments or {}) do
      -- A local that a step worked out stands for the handle that it came from.
      local origin = argument.value
        and argument.value.given_by
        and list.find(argument.value.given_by.arguments, function(given)
          return given.as_raw
        end)
      local name = lives.identity(fn, origin or argument)
      found[name] = found[name]
        or { entry = entry, name = entry.arguments[index] or "...", argument = argument }
    end
  end
  return found
end

--- The view of a factory that gives a fitting handle, the plainest first.
---@param planner DevicePlanner
---@param fn Function
---@param param Value
---@param resource Resource?
---@return table?
local function find_maker(planner, fn, param, resource)
  local field = fn.context and fn.context.value == param and fn.context.field
  local maker = list.find(planner.makers[param.type.declared] or {}, function(candidate)
    local fits = (not resource or entry_of(planner.model, candidate).resource == resource)
      and (not field or slots.of(candidate, field))
    return fits and planner.views[candidate] ~= false and not view_of(planner, candidate).obstacle
  end)
  return maker and planner.views[maker] or nil
end

--- Gives the C for a handle, and the view of the factory that makes it.
---@param planner DevicePlanner
---@param fn Function
---@param param Value
---@param destination Destination?
---@return string?
---@return table?
local function handle_value(planner, fn, param, destination)
  local model, type = planner.model, param.type
  local resource = destination
    and arguments.resource(model.catalogue, destination.entry, destination.name)
  local sample = destination
    and not resource
    and (destination.entry.samples or {})[destination.name]
  if handles.is_context(type) and (not resource or resource.name == "primary context") then
    return "{scene->context, scene->context_box}"
  end
  local maker = not sample
    and type.declared.declaration
    and find_maker(planner, fn, param, resource)
  local making = resource and raw_calls.usual_making(model, resource)
  sample = sample or making and ("make_raw(&by_%s)"):format(making.name)
  if maker then
    return ("%s_real(scene)"):format(maker.name), maker
  elseif not type.declared.raw_can_die and (sample or not type.declared.declaration) then
    return ("{(%s)(uintptr_t)%s, %sBORROWED}"):format(
      type.declared.raw.text,
      sample or "0",
      model.prefix:upper()
    )
  end
  return param.optional and "{0}" or nil
end

--- Gives the C for any other parameter, and whether that makes a resource with raw calls.
---@param model Model
---@param fn Function
---@param param Value
---@param destination Destination?
---@return string?
---@return boolean?
local function plain_value(model, fn, param, destination)
  local type, entry = param.type, destination and destination.entry
  local sample = destination and arguments.sample(destination.entry, destination.name)
  local stated = tostring(((fn.tests or {}).samples or {})[param.name])
  local resource = destination
    and (
      destination.name == "it" and entry.verb == "ends" and entry.resource
      or arguments.resource(model.catalogue, destination.entry, destination.name)
    )
  local making = resource and not resource.is_attachment and raw_calls.usual_making(model, resource)
  if type.kind == "host" then
    return "sample_host_object()"
  elseif making then
    return ("(%s)make_raw(&by_%s)"):format(type.text, making.name), true
  elseif
    type.text == "CUstream"
    and not (destination and (destination.entry.samples or {})[destination.name])
  then
    return "device_stream()", true
  elseif destination and sample then
    local argument = destination.argument or {}
    return argument.operator == "*" and sample:gsub("^%*", "")
      or argument.as_pointer and ("(%s)(intptr_t)%s"):format(type.text, sample)
      or sample
  elseif type.category == "integer" or type.category == "enum" or type.category == "real" then
    return not (
          resource or type.text == "CUdeviceptr" and destination and destination.name == "it"
        )
        and (not destination and calls.is_literal(stated) and stated or "0")
      or nil
  elseif type.pointers > 0 and destination and not resource then
    return param.optional and "NULL" or "sample_zeros()"
  end
  return param.optional and "NULL" or nil
end

--- Whether a function ends what the test made for it with raw calls, and that needed nothing else.
---@param model Model
---@param entry Entry
---@return boolean
local function adopts_all_that_it_needs(model, entry)
  local making = raw_calls.usual_making(model, entry.resource)
  return entry.verb == "ends" and not (making and making.draws_on)
end

--- Whether the spec leaves another context current than the caller's.
---@param fn Function
---@return boolean
local function changes_context(fn)
  local depth = #list.pluck(list.pluck(fn.lives, "entry"), "pushes_context")
  for _, call in ipairs(fn.actions) do
    local steps = { cuCtxPushCurrent = 1, cuCtxPopCurrent = -1, cuCtxSetCurrent = math.huge }
    depth = depth + (steps[call.callee.name] or 0)
  end
  return depth ~= 0
end

---@param planner DevicePlanner
---@param fn Function
---@return table
local function plan(planner, fn)
  local model, entry = planner.model, entry_of(planner.model, fn)
  local view = {
    name = fn.name,
    type = fn.handle.c_name,
    inputs = {},
    borrows_context = false,
    changes_context = changes_context(fn),
    leaks_by_design = #fn.owned > 0 and #fn.releases == 0
      or entry ~= nil and entry.resource.loses_memory ~= nil,
    obstacle = entry and (arguments.obstacle(entry) or false)
      or not entry and "the catalogue has no sample arguments for it",
    use = entry and entry.resource.use or "use_nothing",
  }
  if
    entry
    and entry.verb == "ends"
    and (entry.resource.is_attachment or not raw_calls.usual_making(model, entry.resource))
  then
    view.obstacle = view.obstacle or "it adopts what only its caller can make"
  end
  local destinations = view.obstacle and {} or destinations_of(model, fn)
  -- Handles come first, since a sample can describe the handle that was made last.
  for _, of_handles in ipairs(view.obstacle and {} or { true, false }) do
    for _, param in ipairs(fn.params) do
      if (param.type.kind == "handle") == of_handles then
        ---@type string?, table|boolean|nil
        local value, source = "{0}", nil
        if param.direction == "in" and of_handles then
          value, source = handle_value(planner, fn, param, destinations[param.name])
        elseif param.direction == "in" then
          value, source = plain_value(model, fn, param, destinations[param.name])
        end
        view.obstacle = view.obstacle
          or not value and ("no sample is known for '%s'"):format(param.name)
        view.borrows_context = view.borrows_context
          or source == true
          or (value or ""):find("make_raw") ~= nil
        view.leaks_by_design = view.leaks_by_design
          or type(source) == "table" and source.leaks_by_design
          or (value or ""):find("make_raw") ~= nil
            and not adopts_all_that_it_needs(model, assert(entry))
        table.insert(
          view.inputs,
          ("%s = %s;"):format(ctype.declare(param.type.c_name, "given_" .. param.name), value or "")
        )
      end
    end
  end
  local passed = list.map(fn.parameters, function(parameter)
    return not parameter.value and parameter.name ~= "out" and "NULL"
      or (parameter.is_pointer and "&" or "")
        .. (parameter.value and "given_" or "")
        .. parameter.name
  end)
  view.call = ("%s(%s)"):format(fn.c_name, table.concat(passed, ", "))
  return view
end

---@param planner DevicePlanner
---@param fn Function
---@return table
function view_of(planner, fn)
  if not planner.views[fn] then
    planner.views[fn] = false
    planner.views[fn] = plan(planner, fn)
  end
  return planner.views[fn] --[[@as table]]
end

--- Those that need nothing else come first, and so do those that make what they give.
---@param model Model
---@param fn Function
---@return integer
local function rank(model, fn)
  local entry = entry_of(model, fn) --[[@as Entry]]
  local is_foreign = table.concat(list.values(entry.samples or {})):find("sample_ex") ~= nil
  return (entry.verb == "makes" and 0 or 4) + (is_foreign and 2 or 0) + (entry.parents and 1 or 0)
end

---@param model Model
---@return table
return function(model)
  local planner = { model = model, makers = {}, views = {} }
  local owners = list.filter(model.functions, function(fn)
    return fn.is_maker and not fn.borrowed and (entry_of(model, fn) or #fn.release_calls > 0)
  end)
  for _, fn in ipairs(owners) do
    planner.makers[fn.handle] = planner.makers[fn.handle] or {}
    list.extend(planner.makers[fn.handle], { entry_of(model, fn) and fn })
  end
  for _, makers in pairs(planner.makers) do
    local ranks = {}
    for _, fn in ipairs(makers) do
      ranks[fn] = rank(model, fn) .. fn.name
    end
    table.sort(makers, function(a, b)
      return ranks[a] < ranks[b]
    end)
  end
  local primary = list.find(planner.makers[model.roles.context] or {}, function(fn)
    local entry = entry_of(model, fn) --[[@as Entry]]
    return entry.name == "cuDevicePrimaryCtxRetain" and #fn.params == 1
  end)
  return {
    primary = primary and view_of(planner, primary) or false,
    factories = list.map(owners, function(fn)
      return view_of(planner, fn)
    end),
  }
end
