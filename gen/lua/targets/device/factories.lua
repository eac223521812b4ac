-- How the device tests call each factory that owns something, with arguments as a real GPU takes them.
local Chooser = require("targets.samples.chooser")
local Problems = require("util.problems")
local arguments = require("targets.device.arguments")
local ctype = require("toolkit.ctype")
local destinations = require("targets.samples.destinations")
local handles = require("model.handles")
local list = require("util.list")
local raw_calls = require("targets.device.catalogue")

---@param model Model
---@param sample Sample
---@return string?
local function raw_resource(model, sample)
  local resource = sample.resource
  local is_usable = resource and (sample.param.type.kind == "handle" or not resource.is_attachment)
  local making = is_usable and raw_calls.usual_making(model, assert(resource))
  return making and ("make_raw(&by_%s)"):format(making.name) or nil
end

---@param model Model
---@param sample Sample
---@return string?
local function handle_value(model, sample)
  local type, destination, maker = sample.param.type, sample.destination, sample.maker
  local wanted = destination and destination.resource
  if handles.is_context(type) and (not wanted or wanted.name == "primary context") then
    local is_scene = not (maker or sample.resource)
    return is_scene
        and (sample.expression and ("{%s, %sBORROWED}"):format(
          sample.expression,
          model.prefix:upper()
        ) or "{scene->context, scene->context_box}")
      or nil
  elseif maker then
    local entry = destinations.entry_of(model, maker)
    local fits = not sample.is_stated
      and type.declared.declaration
      and entry
      and (not wanted or entry.resource == wanted)
    return fits and ("%s_real(scene)"):format(maker.name) or nil
  end
  local raw = raw_resource(model, sample)
    or sample.expression and not wanted and sample.expression
    or not (type.declared.declaration or sample.resource or sample.expression) and "0"
  if raw and not type.declared.raw_can_die then
    return ("{(%s)(uintptr_t)%s, %sBORROWED}"):format(
      type.declared.raw.text,
      raw,
      model.prefix:upper()
    )
  end
  return not (sample.resource or sample.expression) and sample.param.optional and "{0}" or nil
end

---@param model Model
---@param sample Sample
---@return string?
local function catalogued_value(model, sample)
  local type, destination = sample.param.type, assert(sample.destination)
  local value, argument =
    arguments.sample(model, destination.entry, destination.name), destination.argument or {}
  return value
    and (
      argument.operator == "*" and value:gsub("^%*", "")
      or argument.as_pointer and ("(%s)(intptr_t)%s"):format(type.text, value)
      or value
    )
end

---@param model Model
---@param sample Sample
---@return string?
local function plain_value(model, sample)
  local param, type, destination = sample.param, sample.param.type, sample.destination
  if sample.resource then
    local made = raw_resource(model, sample)
    return made and ("(%s)%s"):format(type.text, made)
  elseif sample.literal then
    return not destination and type.category ~= "pointer" and sample.literal or nil
  elseif sample.expression then
    return catalogued_value(model, sample)
  elseif type.text == "CUstream" then
    return "device_stream()"
  elseif destination and arguments.USUAL[destination.name] then
    return catalogued_value(model, sample)
  end
  local must_exist = destination
    and (destination.resource or type.text == "CUdeviceptr" and destination.name == "it")
  if type.category == "integer" or type.category == "enum" or type.category == "real" then
    return not must_exist and "0" or nil
  end
  return param.optional and "NULL"
    or type.pointers > 0 and destination and not must_exist and "sample_zeros()"
    or nil
end

--- Those that need nothing else come first, and so do those that make what they give.
---@param entry Entry
---@return integer
local function rank(entry)
  local is_foreign = table.concat(list.values(entry.samples or {})):find("sample_ex") ~= nil
  return (entry.verb == "makes" and 0 or 4) + (is_foreign and 2 or 0) + (entry.parents and 1 or 0)
end

---@param model Model
---@param fn Function
---@param device_fixtures table<string, boolean>
---@return string?
local function obstacle_of(model, fn, device_fixtures)
  local entry = destinations.entry_of(model, fn)
  local has_own_fixture = list.find(list.values((fn.tests or {}).samples or {}), function(sample)
    return device_fixtures[sample]
  end)
  if has_own_fixture then
    return nil
  elseif not entry then
    return "the catalogue has no sample arguments for it"
  end
  local is_adopted_only = entry.verb == "ends"
    and (entry.resource.is_attachment or not raw_calls.usual_making(model, entry.resource))
  return arguments.obstacle(entry)
    or is_adopted_only and "it adopts what only its caller can make"
    or nil
end

---@param model Model
---@param device_fixtures table<string, boolean>
---@return Speller
local function speller(model, device_fixtures)
  return {
    rank = function(fn)
      local entry = fn.is_maker and not fn.borrowed and destinations.entry_of(model, fn)
      return entry and rank(entry) or nil
    end,
    check = function(fn)
      local obstacle = obstacle_of(model, fn, device_fixtures)
      if obstacle then
        Problems.fail_check("%s", obstacle)
      end
    end,
    spell = function(sample)
      local kind = sample.param.type.kind
      if sample.fixture then
        return device_fixtures[sample.fixture] and sample.fixture .. "()" or nil
      elseif kind == "handle" then
        return handle_value(model, sample)
      end
      return kind == "host" and "sample_host_object()" or plain_value(model, sample)
    end,
  }
end

--- Whether a function ends what the test made for it with raw calls, and that needed nothing else.
---@param model Model
---@param entry Entry
---@return boolean
local function adopts_all_that_it_needs(model, entry)
  local making = raw_calls.usual_making(model, entry.resource)
  return entry.verb == "ends"
    and not (making and (making.draws_on or entry.resource.api ~= "driver" and making.parents))
end

---@param model Model
---@param chooser Chooser
---@param fn Function
---@return boolean
local function leaks_by_design(model, chooser, fn)
  local entry = destinations.entry_of(model, fn)
  return #fn.owned > 0 and #fn.releases == 0
    or entry ~= nil and entry.resource.loses_memory ~= nil
    or list.find(chooser:samples_of(fn), function(sample)
        return sample.maker and leaks_by_design(model, chooser, sample.maker)
          or sample.resource and not adopts_all_that_it_needs(model, assert(entry))
      end)
      ~= nil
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

--- Handles come first, since a sample can describe the handle that was made last.
---@param fn Function
---@param samples Sample[]
---@return string[]
local function inputs_of(fn, samples)
  local values, first, rest = {}, {}, {}
  for _, sample in ipairs(samples) do
    values[sample.param] = sample.value
  end
  for _, param in ipairs(fn.params) do
    local variable = ctype.declare(param.type.c_name, "given_" .. param.name)
    table.insert(
      param.type.kind == "handle" and first or rest,
      ("%s = %s;"):format(variable, values[param] or "{0}")
    )
  end
  return list.concat(first, rest)
end

---@param model Model
---@param chooser Chooser
---@param fn Function
---@return table
local function factory_view(model, chooser, fn)
  local is_chosen, samples = pcall(chooser.samples_of, chooser, fn)
  if not is_chosen then
    if type(samples) ~= "table" then
      error(samples, 0)
    end
    ---@cast samples table
    return { name = fn.name, obstacle = samples.failed_check }
  end
  local resource = (destinations.entry_of(model, fn) or {}).resource
  local passed = list.map(fn.parameters, function(parameter)
    return not parameter.value and parameter.name ~= "out" and "NULL"
      or (parameter.is_pointer and "&" or "")
        .. (parameter.value and "given_" or "")
        .. parameter.name
  end)
  return {
    name = fn.name,
    type = fn.handle.c_name,
    obstacle = false,
    devices = resource and resource.needs_devices or false,
    libraries = list.pluck(
      list.unique(list.concat(fn.apis, { ((fn.release_safety.adopted or {}).callee or {}).api })),
      "name"
    ),
    fixtures = list.filter_map(samples, function(sample)
      return sample.fixture and ctype.declare(sample.param.type.c_name, sample.fixture .. "(void)")
    end),
    inputs = inputs_of(fn, samples),
    borrows_context = list.find(samples, function(sample)
      return sample.resource or sample.param.type.text == "CUstream" and not sample.expression
    end) ~= nil,
    changes_context = changes_context(fn),
    leaks_by_design = leaks_by_design(model, chooser, fn),
    use = arguments.use_of(resource),
    call = ("%s(%s)"):format(fn.c_name, table.concat(passed, ", ")),
  }
end

---@param model Model
---@param surroundings Surroundings
---@return table
return function(model, surroundings)
  local chooser =
    Chooser.new(model, surroundings.offered, speller(model, surroundings.device_fixtures))
  local owners = list.filter(model.functions, function(fn)
    return fn.is_maker
      and not fn.borrowed
      and (destinations.entry_of(model, fn) or #fn.release_calls > 0)
  end)
  local primary = list.find(chooser.makers[model.roles.context] or {}, function(fn)
    return assert(destinations.entry_of(model, fn)).name == "cuDevicePrimaryCtxRetain"
      and #fn.params == 1
  end)
  return {
    primary = primary and factory_view(model, chooser, primary) or false,
    factories = list.map(owners, function(fn)
      return factory_view(model, chooser, fn)
    end),
  }
end
