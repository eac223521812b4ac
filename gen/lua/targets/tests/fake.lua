-- What each function of the fake driver does. That follows from the lock and the catalogue alone.
-- The spec only adds functions to the list, so no declaration changes how the fake treats another.
local apis = require("model.apis")
local builtins = require("targets.tests.builtins")
local catalogue = require("catalogue.index")
local ctype = require("toolkit.ctype")
local errors = require("model.errors")
local fake_types = require("targets.tests.fake_types")
local list = require("util.list")
local text = require("util.text")
local types = require("model.types")

local OLDEST_TOOLKIT = 12000

--- As FakeMaking and FakeCall have them.
local MOST_PARENTS, MOST_RECORDED = 2, 16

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

--- The fake remembers what these were made with, since a driver call gives it back.
local IS_ASKED_FOR_ITS_DESCRIPTION =
  list.set({ "array", "memory pool", "mipmapped array", "physical memory" })

--- One variant of a function, while its behaviour is worked out.
---@class Faked
---@field model Model
---@field name string
---@field params CType[]
---@field resource_types table<string, string> The fake's name for each type that is an object.
---@field outputs table<integer, boolean>? For a library's function, the arguments that it fills in.

---@param resource Resource
---@return string
local function address_of(resource)
  return "&resource_" .. text.identifier(resource.name)
end

---@param faked Faked
---@param type CType
---@return CType
local function resolved(faked, type)
  return (type --[[@as Type]]).resolved or ctype.resolve(type, faked.model.toolkit.types)
end

---@param faked Faked
---@param type CType
---@return boolean
local function is_record(faked, type)
  local plain = resolved(faked, type)
  return plain.pointers == 0 and (plain.base:find("^struct ") or plain.base:find("^union ")) ~= nil
end

--- The value of the argument that a pattern calls `name`. An array of one stands for its element.
---@param faked Faked
---@param entry Entry
---@param name string
---@return string?
local function word(faked, entry, name)
  local position = catalogue.position(entry, name)
  local type = faked.params[position]
  local is_array = type and type.pointers == 1 and faked.resource_types[type.base]
    or name == "it" and entry.takes_address
  return position and (is_array and "FAKE_FIRST(a%d)" or "(uintptr_t)a%d"):format(position)
end

---@param faked Faked
---@param entry Entry
---@param names string[]
---@return string|false
local function words(faked, entry, names)
  local spelled = list.map(names, function(name)
    return word(faked, entry, name) or "0"
  end)
  return #spelled > 0 and "{" .. table.concat(spelled, ", ") .. "}"
end

--- What a resource's usual ending must repeat. Every making call has these, under one name.
---@param faked Faked
---@param resource Resource
---@return string[]
local function repeated_names(faked, resource)
  local known = faked.model.catalogue
  local making, ending = known.makings[resource][1], known.endings[resource][1]
  return making and ending and catalogue.repeated(making, ending) or {}
end

--- C that tells one set of arguments from another.
---@param faked Faked
---@param entry Entry
---@return string
local function key_of(faked, entry)
  local key = "0"
  for position, type in ipairs(faked.params) do
    if type.text == "const char *" then
      key = ("FAKE_KEY_OF_TEXT(%s, a%d)"):format(key, position)
    elseif entry.arguments[position] ~= "out" and (type.pointers == 0 or type.base == "void") then
      key = ("FAKE_KEY(%s, a%d)"):format(key, position)
    end
  end
  return key
end

---@param fields table<string, string|false|nil>
---@param order string
---@return string[]
local function members(fields, order)
  return list.filter_map(text.words(order), function(name)
    return fields[name] and (".%s = %s,"):format(name, fields[name])
  end)
end

---@param faked Faked
---@param entry Entry
---@return table
local function making_view(faked, entry)
  local resource, position = entry.resource, catalogue.position(entry, "out")
  local out = faked.params[position]
  local is_made, twice = entry.verb == "makes", entry.made_twice and entry.made_twice.value or "new"
  local flags = faked.params[catalogue.position(entry, "flags")]
  local described = IS_ASKED_FOR_ITS_DESCRIPTION[resource.name]
    and is_made
    and (catalogue.position(entry, "shape") or catalogue.position(entry, "properties"))
  twice = twice == "refused" and "new" or twice
  local type = out and (out.text == "void *" and resource.type or out.text:gsub(" ?%*$", ""))
  local is_number = resource.api ~= "driver"
    and type
    and not (type:find("%*$") or faked.model.toolkit.types[type])
  return {
    how = is_made and "fake_make" or "fake_lend",
    type = type or false,
    value = is_number and "fake_number_of(made)" or "made",
    out = out and (out.text == "void *" and "(%s *)a%d" or "%.0sa%d"):format(type, position)
      or false,
    members = members(
      {
        resource = address_of(resource),
        in_context = is_made and entry.in_context and "true",
        pushes_context = entry.pushes_context and "true",
        it = word(faked, entry, "it"),
        size = word(faked, entry, "size")
          and (word(faked, entry, "height") and "%s * %s" or "%s"):format(
            word(faked, entry, "size"),
            word(faked, entry, "height")
          ),
        parents = words(
          faked,
          entry,
          table.move(list.keys(entry.parents or {}), 1, MOST_PARENTS, 1, {})
        ),
        draws_on = word(faked, entry, list.keys(entry.draws_on or {})[1] or ""),
        flags = is_made and flags and flags.pointers == 0 and ("(unsigned)a%d"):format(
          catalogue.position(entry, "flags")
        ),
        priority = is_made
          and word(faked, entry, "priority")
          and "a" .. catalogue.position(entry, "priority"),
        device = is_made
          and (faked.params[catalogue.position(entry, "device")] or {}).text == "CUdevice"
          and "&a" .. catalogue.position(entry, "device"),
        description = described and "a" .. described,
        description_size = described and "sizeof *a" .. described,
        repeated = is_made and words(faked, entry, repeated_names(faked, resource)),
        key = (not is_made or twice ~= "new") and key_of(faked, entry),
        is_made_once = twice ~= "new" and "true",
        has_one_owner = twice == "one_owner" and "true",
      },
      "resource in_context pushes_context it size parents draws_on flags priority device description description_size repeated key is_made_once has_one_owner"
    ),
  }
end

---@param faked Faked
---@param entry Entry
---@return string
local function ending_view(faked, entry)
  return ("{%s, %s, FAKE_%s, %s},"):format(
    address_of(entry.resource),
    tostring(entry.needs_context.value),
    entry.running_work.value:upper(),
    words(faked, entry, repeated_names(faked, entry.resource)) or "{0}"
  )
end

--- The arguments that must be live objects. A device pointer may point anywhere.
---@param faked Faked
---@return table[]
local function use_views(faked)
  return list.filter_map(faked.params, function(type, position)
    return faked.name ~= "cuCtxGetId"
      and type.pointers == 0
      and faked.resource_types[type.base]
      and type.base ~= "CUdeviceptr"
      and { type = faked.resource_types[type.base], position = position }
  end)
end

---@param faked Faked
---@param position integer
---@return table?
local function library_fill(faked, position)
  local target = types.with_pointers(faked.model, faked.params[position] --[[@as Type]], -1)
  local record = target.library and target.library.record
  if record then
    return record.size and { position = position, bytes = record.size }
  end
  local made = ('(%s)fake_make_unchecked("%s")'):format(
    target.text,
    faked.resource_types[target.written] or target.written
  )
  return target.category ~= "void"
      and { position = position, value = target.category == "pointer" and made or "1" }
    or nil
end

--- The outputs that the catalogue says nothing of: numbers become 1, and objects are made up.
---@param faked Faked
---@param entry Entry?
---@return table[]
local function fill_views(faked, entry)
  return list.filter_map(faked.params, function(type, position)
    if faked.outputs then
      return faked.outputs[position]
        and not (entry and entry.arguments[position] == "out")
        and library_fill(faked, position)
    end
    local target = type.pointers > 0
      and not type.const
      and ctype.make(type.base, false, type.pointers - 1)
    if
      not target
      or entry and (entry.arguments[position] == "out" or entry.arguments[position] == "it")
    then
      return nil
    end
    local plain = resolved(faked, target)
    if
      faked.resource_types[target.text]
      or target.text == "void *"
      or plain.base:find("^struct ") and plain.pointers == 1 and target.pointers == 0
    then
      local object = target.text == "void *" and "CUdeviceptr" or target.text
      return not entry
        and {
          position = position,
          value = ('(%s)fake_make_unchecked("%s")'):format(target.text, object),
        }
    end
    local is_pitch = entry and entry.arguments[position] == "pitch"
    return plain.pointers == 0
      and ctype.BUILTIN[plain.base] == "integer"
      and plain.base ~= "char"
      and { position = position, value = entry and is_pitch and word(faked, entry, "size") or "1" }
  end)
end

---@param faked Faked
---@param is_answered boolean By hand, with nothing left for the catalogue.
---@return table
local function behaviour_view(faked, is_answered)
  local known = faked.model.catalogue
  local entries = catalogue.entries_of(known, faked.name, #faked.params)
  local beginning = entries[1] and entries[1].verb ~= "ends" and entries[1] or nil
  local endings = not (is_answered or beginning)
      and entries[1]
      and catalogue.position(entries[1], "it")
      and entries
    or {}
  local other = known.others[faked.name] or {}
  return {
    needs_context = beginning and (beginning.in_context or beginning.needs_context ~= nil)
      or other.needs_context and other.needs_context.value
      or false,
    uses = use_views(faked),
    acts_on_failure = beginning and beginning.gives_on_failure or false,
    making = not is_answered and beginning and making_view(faked, beginning) or false,
    ended = endings[1] and word(faked, endings[1], "it") or false,
    cleared = endings[1] and endings[1].takes_address and "a" .. catalogue.position(
      endings[1],
      "it"
    ) or false,
    endings = list.map(endings, function(entry)
      return ending_view(faked, entry)
    end),
    fills = list.map(is_answered and {} or fill_views(faked, entries[1]), function(fill)
      return list.merge({ bytes = false }, fill)
    end),
  }
end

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
        and (is_record(faked, type) and "0" or "(uintptr_t)" .. names[position])
      or nil
    unused[#unused + 1] = (position > MOST_RECORDED or is_record(faked, type)) and names[position]
      or nil
  end
  local behaviour = behaviour_view(faked, is_answered)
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
    variable = address_of(resource):sub(2),
    members = members({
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
