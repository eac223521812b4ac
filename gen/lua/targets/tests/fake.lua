-- What each function of the fake driver does. That follows from the lock and the catalogue alone.
-- The spec only adds functions to the list, so no declaration changes how the fake treats another.
local apis = require("model.apis")
local behaviours = require("targets.tests.fake_behaviours")
local builtins = require("targets.tests.builtins")
local catalogue = require("catalogue.index")
local ctype = require("toolkit.ctype")
local errors = require("model.errors")
local fake_types = require("targets.tests.fake_types")
local list = require("util.list")
local text = require("util.text")

local OLDEST_TOOLKIT = 12000

--- As FakeCall has it.
local MOST_RECORDED = 16

--- With the calls that make a resource, these are what `handlegen fake --sweep` fails.
local QUEUING = {
  "^cuEventRecord",
  "^cuGraphAdd",
  "^cuGraphLaunch",
  "^cuGraphUpload",
  "^cuLaunch",
  "^cuMemPrefetch",
  "^cuMemcpy",
  "^cuMemset",
  "^cuStreamAddCallback",
  "^cuStreamBatchMemOp",
  "^cuStreamBeginCapture",
  "^cuStreamWait",
  "^cuStreamWrite",
}

---@param faked Faked
---@param variant Variant
---@param is_answered boolean
---@return table
local function variant_view(faked, variant, is_answered)
  local names, declared, recorded, unused = {}, {}, {}, {}
  for position, type in ipairs(faked.params) do
    names[position] = "a" .. position
    declared[position] = ctype.declare(type.text, names[position])
    recorded[position] = position <= MOST_RECORDED
        and (behaviours.is_record(faked, type) and "0" or "(uintptr_t)" .. names[position])
      or nil
    unused[#unused + 1] = (position > MOST_RECORDED or behaviours.is_record(faked, type))
        and names[position]
      or nil
  end
  local behaviour = behaviours.view(faked, is_answered)
  return list.merge(behaviour, {
    follows_catalogue = (behaviour.making or behaviour.ended or behaviour.fills[1]) and true
      or false,
    hand_written = false,
    builtin_since = false,
    is_modelled = true,
    is_loaders = false,
    index = 0,
    needs_toolkit = false,
    per_thread_symbol = false,
    name = faked.name,
    entry = ("entry_%s_v%d"):format(faked.name, variant.version),
    symbol = variant.symbol,
    version = variant.version,
    parameters = #declared > 0 and table.concat(declared, ", ") or "void",
    types = #declared > 0 and variant.params or "void",
    result = "CUresult",
    library = false,
    success = false,
    arguments = table.concat(names, ", "),
    words = #recorded > 0 and table.concat(recorded, ", ") or "0",
    unused = unused,
  })
end

--- A lock names only the symbols that its cuda.h declares. The older ones count down from those.
---@param name string
---@param variants Variant[]
---@param index integer
---@return string
local function symbol_of(name, variants, index)
  local number = index
  for later = #variants, index, -1 do
    local symbol = variants[later].symbol
    number = symbol and (math.tointeger(tonumber(symbol:match("_v(%d+)$"))) or 1) - (later - index)
      or number
  end
  return variants[index].symbol
    or number == 1 and name
    or number > 1 and ("%s_v%d"):format(name, number)
    or ("%s_%d"):format(name, variants[index].version)
end

--- The suffix of the form in which a null stream is the per-thread one, if there is such a form.
---@param name string
---@param variant Variant
---@return string?
local function per_thread_suffix(name, variant)
  local has_stream = (variant.params .. ","):find("CUstream,")
    or name == "cuLaunchKernelEx"
    or name == "cuGraphInstantiateWithParams"
  return has_stream and "_ptsz"
    or (name:find("^cuMemcpy") or name:find("^cuMemset")) and "_ptds"
    or nil
end

---@param faked Faked
---@param variants Variant[]
---@param index integer
---@param offered table<string, boolean>
---@return table
local function driver_variant_view(faked, variants, index, offered)
  local model, name, variant = faked.model, faked.name, variants[index]
  local locked, used = model.toolkit.functions[name], model.driver[name]
  local is_used = used and used.variant.version == variant.version
  local is_selected = variant.version == locked.selected and not locked.deprecated
  local builtin = offered["fake_" .. name]
      and (is_used or not used and is_selected)
      and { name = "fake_" .. name, since = 0 }
    or builtins.find(name, variants, variant)
  local is_catalogued = catalogue.entries_of(model.catalogue, name, #faked.params)[1] ~= nil
    and (is_selected or model.catalogue.entries[name][1].verb == "makes")
  local portable = (builtins.FOR_ANY_TOOLKIT[name] or {})[variant.version]
  if portable then
    faked.params, variant =
      assert(ctype.parse_list(portable)), list.merge(variant, { params = portable })
  end
  local view = variant_view(faked, variant, builtin ~= nil and not is_used and not is_catalogued)
  local symbol, suffix = symbol_of(name, variants, index), per_thread_suffix(name, variant)
  local loader = builtins.LOADER[name]
  local since = math.max(variant.version, builtin and builtin.since or 0)
  return list.merge(view, {
    index = index - 1,
    entry = loader and loader[variant.version],
    is_loaders = loader ~= nil and loader[variant.version] ~= nil,
    symbol = loader and ("%s_%d"):format(name, variant.version) or symbol,
    per_thread_symbol = suffix and symbol .. suffix or false,
    hand_written = builtin and builtin.name or false,
    is_modelled = is_used or builtin ~= nil or is_catalogued or builtins.CHECKING[name] or false,
    -- An older cuda.h lacks its types, unless the layer's header stands in for them.
    needs_toolkit = not (is_used or portable) and since > OLDEST_TOOLKIT and since,
    builtin_since = is_used and builtin and builtin.since > 0 and builtin.since or false,
  })
end

---@param model Model
---@param name string
---@param resource_types table<string, string>
---@param offered table<string, boolean>
---@return table
local function function_view(model, name, resource_types, offered)
  local variants = model.toolkit.functions[name].variants
  local entry = (model.catalogue.entries[name] or {})[1]
  local views = {}
  for index, variant in ipairs(variants) do
    local faked = {
      model = model,
      name = name,
      params = ctype.parse_list(variant.params) or {},
      resource_types = resource_types,
    }
    views[index] = driver_variant_view(faked, variants, index, offered)
  end
  return {
    name = name,
    breaks_capture = catalogue.holds(model.catalogue, name, "breaks_capture"),
    spoils_captures = false,
    cannot_fail = false,
    makes_or_queues = entry and entry.verb == "makes" or list.find(QUEUING, function(pattern)
      return name:find(pattern)
    end) ~= nil,
    variants = views,
  }
end

--- No header says which pointers a library writes through, so the spec's own calls have to.
---@param model Model
---@return table<Callee, table<integer, boolean>>
local function outputs_of_libraries(model)
  local outputs = {}
  for _, fn in ipairs(model.functions) do
    for _, call in ipairs(list.concat(fn.queries, fn.actions)) do
      outputs[call.callee] = outputs[call.callee] or {}
      for position, argument in ipairs(call.arguments) do
        local value = argument.value or {}
        local is_output = value.given_by == call
          or value.direction == "out" and not argument.operator
        outputs[call.callee][position] = outputs[call.callee][position] or is_output
      end
    end
  end
  return outputs
end

--- The behaviour has the adapter's form, and the exported function around it the library's own.
---@param callee Callee
---@param behaviour table
---@return table
local function library_variant_view(callee, behaviour)
  local api, real = assert(callee.api), assert(callee.real)
  local declared, passed = {}, list.of(real.returns_object and "&made")
  for position, type in ipairs(real.params) do
    local is_reason = real.has_reason and position == #real.params
    declared[position] = ctype.declare(type, is_reason and "reason" or "a" .. position)
    passed[#passed + 1] = not is_reason and "a" .. position or nil
  end
  local inner = behaviour.entry .. "_behaviour"
  local call = ("%s(%s)"):format(inner, table.concat(passed, ", "))
  local code = ("(%s)%s"):format(api.status.code, call)
  local sign = tostring(api.settings.fails_if_negative or false)
  return list.merge(behaviour, {
    library = {
      behaviour = list.merge(behaviour, {
        entry = inner,
        symbol = false,
        result = "static int64_t",
        success = ("%d, %s"):format(api.success, sign),
      }),
      entry = behaviour.entry,
      symbol = behaviour.symbol,
      result_head = ctype.declare(real.result, ""),
      types = real.params[1] and table.concat(real.params, ", ") or "void",
      parameters = declared[1] and table.concat(declared, ", ") or "void",
      returns_object = real.returns_object,
      reason = real.has_reason,
      status_type = api.status.passed,
      gives_status = callee.returns ~= nil,
      call = call,
      status = api.status.record and ("((%s){.code = %s})"):format(api.status.passed, code) or code,
    },
  })
end

---@param model Model
---@param resource_types table<string, string>
---@return table[]
local function library_function_views(model, resource_types)
  local views, outputs = {}, outputs_of_libraries(model)
  for _, api in ipairs(apis.libraries(model)) do
    for name, callee in pairs(api.callees) do
      local faked = {
        model = model,
        name = name,
        params = callee.params,
        resource_types = resource_types,
        outputs = outputs[callee] or {},
      }
      local variant = {
        version = 0,
        symbol = name,
        params = table.concat(list.pluck(callee.params, "text"), ", "),
      }
      views[name] = {
        name = name,
        makes_or_queues = false,
        breaks_capture = callee.breaks_capture,
        cannot_fail = not callee.returns,
        spoils_captures = list.find(model.catalogue.entries[name] or {}, function(entry)
          return (entry.breaks_capture or {}).value == "always"
        end) ~= nil,
        variants = { library_variant_view(callee, variant_view(faked, variant, false)) },
      }
    end
  end
  return list.values(views)
end

---@param model Model
---@param resource Resource
---@return table
local function resource_view(model, resource)
  return {
    variable = behaviours.address_of(resource):sub(2),
    members = behaviours.members({
      name = text.c_string(resource.name),
      type = text.c_string(fake_types.of(model, resource)),
      is_memory = resource.is_memory and "true",
      is_attachment = resource.is_attachment and "true",
      is_often_left = resource.is_often_left and "true",
    }, "name type is_memory is_attachment is_often_left"),
  }
end

---@param model Model
---@param offered table<string, boolean> The functions that a user's own C defines.
---@return table
return function(model, offered)
  local resources = list.values(model.catalogue.resources)
  local resource_types = fake_types.by_type(model)
  return {
    resources = list.map(resources, function(resource)
      return resource_view(model, resource)
    end),
    functions = list.concat(
      list.map(list.keys(model.toolkit.functions), function(name)
        return function_view(model, name, resource_types, offered)
      end),
      library_function_views(model, resource_types)
    ),
    codes = list.map(model.toolkit.driver_codes, function(code)
      return {
        number = code.number,
        name = code.name,
        phrase = code.number == 0 and "no error"
          or code.name:gsub("^CUDA_ERROR_", ""):gsub("_", " "):lower(),
        stays = tostring(errors.class_of(model.errors.by_number[code.number]) ~= "ordinary"),
      }
    end),
    version = model.toolkit.version,
  }
end
