-- Everything observable about a model, as labelled texts. `explain` prints these; `diff` compares.
local describe = require("model.describe")
local errors = require("model.errors")
local keys = require("model.keys")
local language = require("model.language")
local list = require("util.list")
local signature = require("model.signature")
local text = require("util.text")

---@alias Impact "compatible"|"behavioural"|"breaking"

---@class Property
---@field label string
---@field text string "" for none.
---@field impact Impact Of a change to it.
---@field key any What is compared, where that is not the text.
---@field is_recorded boolean? Its text is from an output's record, and differs from this handlegen's.
---@field is_loosened (fun(old: any, new: any): boolean)? Given both keys; then it is compatible.

---@class Item
---@field kind string Such as "function", "type", "error" or "layer".
---@field name string
---@field properties Property[]
---@field declaration Declaration?
---@field arrival Impact? Of adding it, where that is not compatible.
---@field parameter_names string[]?
---@field gist string? What to show of it when it is added.
---@field departure Impact? Of removing it, where that is not breaking.

local properties = {}

--- The words whose declarations are reported key by key, with the impact of a change.
local PLAIN_WORDS = {
  api = "behavioural",
  driver = "behavioural",
  library = "behavioural",
  resource = "behavioural",
  runtime = "behavioural",
  step = "behavioural",
  evidence = "compatible",
  stand_in = "compatible",
  waiver = "compatible",
}
local FOR_PEOPLE = list.set(
  text.words("doc reason source samples use needs_devices needs_hardware header include_folder")
)

---@param words string[]
---@return string
local function join(words)
  return table.concat(words, ", ")
end

--- With positions for the parameters' names, so that a renaming is one change and not many.
---@param fn Function|Callback
---@return fun(label: string, impact: Impact, words: string|false|nil): Property
local function property_maker(fn)
  local positions = {}
  for index, param in ipairs(fn.params) do
    positions[param.name] = "#" .. index
  end
  local prefix = fn.c_name:sub(1, -#fn.name - 1)
  return function(label, impact, words)
    words = words or ""
    -- A spec names steps with the default prefix.
    local shown = words:gsub("%f[%w_]cuh_%l", function(start)
      return prefix .. start:sub(-1)
    end)
    return {
      label = label,
      impact = impact,
      text = prefix:find("^cuh_") and words or shown,
      key = (words:gsub("[%w_]+", positions)),
    }
  end
end

---@param fn Function
---@return string
local function steps_of(fn)
  local made =
    list.pluck(list.concat(fn.queries, fn.actions, list.pluck(fn.actions, "if_green")), "text")
  if fn.body then
    made =
      list.extend(describe.names(fn.calls), { ("by the hand-written %s"):format(fn.body.c_name) })
  end
  return table.concat(made, "; ")
end

---@param body Body
---@return string
local function manner_of(body)
  return join(
    list.of(
      body.bookkeeping and "holds the host's lock",
      body.c_cached and "is asked after " .. body.c_cached,
      body.may_call[1] and "may call " .. join(describe.names(body.may_call))
    )
  )
end

---@param fn Function
---@return string|false
local function release_of(fn)
  local steps = list.pluck(fn.releases, "text")
  return #steps > 0 and table.concat(steps, "; ") or join(describe.names(fn.release_calls))
end

---@param fn Function
---@return string
local function fields_of(fn)
  local stored = list.filter_map(fn.slots, function(slot)
    return slot.is_field and ("%s = %s"):format(slot.name:upper(), slot.source.text)
  end)
  table.sort(stored)
  return join(stored)
end

---@param fn Function
---@return string
local function traits_of(fn)
  return join(list.filter_map(keys, function(key)
    return key.trait and key.trait(fn)
  end))
end

---@param fn Function
---@return Property
local function required_of(fn)
  local names, positions = {}, {}
  for _, check in ipairs(fn.checks) do
    if check.status ~= "CUDA_SUCCESS" then
      table.insert(names, check.param.name)
      for index, param in ipairs(fn.params) do
        positions[#positions + 1] = param == check.param and ("<%d>"):format(index) or nil
      end
    end
  end
  return {
    label = "required",
    impact = "breaking",
    text = join(names),
    key = join(positions),
    is_loosened = function(old)
      return not list.find(positions, function(position)
        return not old:find(position, 1, true)
      end)
    end,
  }
end

---@param fn Function
---@return string
local function defaults_of(fn)
  return join(list.pluck(fn.params, "default"))
end

---@param old string
---@param new string
---@return boolean
local function has_more_in_front(old, new)
  return old == "" or new:sub(-#old - 2) == ", " .. old
end

---@param old string
---@return boolean
local function was_none(old)
  return old == ""
end

--- What a reviewer must know of a function that is new.
---@param all Property[]
---@return string
local function gist_of(all)
  local wanted = list.set({
    "driver calls",
    "reads field",
    "keeps alive",
    "release",
    "never released",
    "unchecked",
  })
  local phrases = list.filter_map(all, function(property)
    return wanted[property.label]
      and property.text ~= ""
      and property.label .. ": " .. property.text
  end)
  return #phrases > 0 and table.concat(phrases, " / ") or "calls, keeps and releases nothing"
end

---@param fn Function
---@return Item
function properties.of_function(fn)
  local property = property_maker(fn)
  local prototype = ("%s %s(%s)"):format(
    signature.result(fn),
    fn.c_name,
    signature.declare(fn.parameters)
  )
  local kept = property("keeps alive", "behavioural", join(describe.keeps(fn)))
  local kept_keys = text.words(kept.key:gsub(",", ""))
  table.sort(kept_keys)
  kept.key = join(kept_keys)
  local fields = property("fields", "behavioural", fields_of(fn))
  fields.text = fields.text:gsub("[%u%d_]+ =", string.lower)
  local item = {
    kind = "function",
    parameter_names = list.pluck(fn.params, "name"),
    name = fn.name,
    declaration = fn.declaration,
    properties = {
      { label = "description", impact = "compatible", text = fn.doc },
      { label = "also in", impact = "compatible", text = fn.origin or "" },
      property("signature", "breaking", prototype),
      {
        label = "parameter names",
        impact = "compatible",
        text = join(list.pluck(fn.params, "name")),
      },
      required_of(fn),
      {
        label = "shorthand",
        impact = "breaking",
        text = (fn.shorthand_form or {}).name or "",
        is_loosened = was_none,
      },
      {
        label = "defaults",
        impact = "breaking",
        text = defaults_of(fn),
        is_loosened = has_more_in_front,
      },
      property("driver calls", "behavioural", steps_of(fn)),
      property("hand-written body", "behavioural", fn.body and manner_of(fn.body)),
      property("runs in context", "behavioural", fn.context and fn.context.text),
      property(
        "undo",
        "behavioural",
        table.concat(list.pluck(list.pluck(fn.actions, "undo"), "text"), "; ")
      ),
      property("raw value", "behavioural", fn.raw and fn.raw.text),
      property("reads field", "behavioural", fn.field and fn.field.name),
      kept,
      fields,
      property("release", "behavioural", release_of(fn)),
      property(
        "releases in context",
        "behavioural",
        fn.release_context and fn.release_context.text
      ),
      property("release is guarded", "behavioural", describe.is_guarded(fn) and "yes"),
      property("release may wait", "behavioural", fn.release_safety.waits_for_device and "yes"),
      { label = "tests", impact = "compatible", text = text.of_value(fn.tests or "") },
      { label = "never released", impact = "compatible", text = fn.no_release or "" },
      property("unchecked", "compatible", table.concat(fn.unchecked, "; ")),
      property("traits", "behavioural", traits_of(fn)),
      {
        label = "minimum driver",
        impact = "breaking",
        text = fn.minimum_driver and text.version(fn.minimum_driver) or "",
        key = fn.minimum_driver or 0,
        is_loosened = function(old, new)
          return new < old
        end,
      },
    },
  }
  item.gist = gist_of(item.properties)
  return item
end

---@param declared Handle|Callback
---@return Item
function properties.of_type(declared)
  local fields = list.map(declared.fields, function(field)
    return ("%s %s%s"):format(
      field.type.text,
      field.name,
      field.default and " = " .. field.default or ""
    )
  end)
  table.sort(fields)
  local traits = list.of(
    declared.is_found and "registry",
    declared.skips_superseded and "skips_superseded",
    declared.raw_can_die and "raw_can_die",
    declared.null_is_none and "null_is_none",
    declared.role and "role " .. declared.role
  )
  local shape = declared.kind == "callback"
      and property_maker(declared --[[@as Callback]])(
        "shape",
        "breaking",
        ("callback (%s)"):format(signature.declare(signature.of_values(declared.params)))
      )
    or {
      label = "shape",
      impact = "breaking",
      text = declared.raw and "handle of " .. declared.raw.text or "transaction",
    }
  return {
    kind = "type",
    parameter_names = declared.params and list.pluck(declared.params, "name"),
    gist = shape.text,
    name = declared.name,
    declaration = declared.declaration,
    properties = {
      { label = "description", impact = "compatible", text = declared.doc },
      shape,
      { label = "fields", impact = "behavioural", text = join(fields) },
      { label = "traits", impact = "behavioural", text = join(traits) },
      { label = "Python class", impact = "breaking", text = declared.python or "" },
      {
        label = "tests",
        impact = "compatible",
        text = text.of_value(declared.declaration and declared.declaration.settings.tests or ""),
      },
    },
  }
end

---@param model Model
---@param code Code
---@return Item
function properties.of_code(model, code)
  local declaration = model.errors.by_number[code.number]
  local class, checked =
    errors.class_of(declaration), list.merge(declaration and declaration.settings or {})
  checked.number = nil
  return {
    kind = "error",
    name = code.name,
    declaration = declaration,
    arrival = class ~= "ordinary" and "behavioural" or nil,
    departure = "behavioural",
    gist = ("%d, %s"):format(code.number, errors.spell(class)),
    properties = {
      { label = "number", impact = "breaking", text = tostring(code.number) },
      { label = "class", impact = "behavioural", text = errors.spell(class) },
      { label = "cross-check", impact = "compatible", text = text.of_value(checked) },
    },
  }
end

---@param callee Callee
---@return Item
local function of_driver_function(callee)
  local variant = callee.variant --[[@as Variant]]
  return {
    kind = "driver function",
    name = callee.name,
    properties = {
      {
        label = "ABI",
        impact = "behavioural",
        text = ("version %d (%s)"):format(variant.version, variant.params),
      },
      {
        label = "capture guard",
        impact = "behavioural",
        text = callee.breaks_capture and "yes" or "no",
      },
    },
  }
end

---@param old string
---@param new string
---@return boolean
local function has_lost_words_only(old, new)
  local earlier = list.set(text.words((old:gsub(",", ""))))
  return not list.find(text.words((new:gsub(",", ""))), function(word)
    return not earlier[word]
  end)
end

--- A declaration that is only its keys. Those that are words for people change no behaviour.
---@param declaration Declaration
---@return Item
local function of_declaration(declaration)
  local word, settings = declaration.word, declaration.settings or {}
  return {
    kind = word,
    name = declaration.name or word,
    declaration = declaration,
    departure = "compatible",
    properties = list.map(list.keys(language.vocabulary[word].keys or {}), function(key)
      local is_behaviour = PLAIN_WORDS[word] == "behavioural" and not FOR_PEOPLE[key]
      local value = settings[key]
      return {
        label = key,
        impact = is_behaviour and "behavioural" or "compatible",
        text = value ~= nil and text.of_value(value) or "",
      }
    end),
  }
end

---@param model Model
---@return Item
local function of_layer(model)
  local base = model.sticky_base_exception and "BaseException" or "CUDAError"
  return {
    kind = "layer",
    name = "layer",
    properties = {
      { label = "prefix", impact = "breaking", text = model.names.prefix },
      { label = "library", impact = "breaking", text = model.names.library },
      { label = "package", impact = "breaking", text = model.names.package },
      { label = "base of StickyCUDAError", impact = "breaking", text = base },
      {
        label = "base of CUDAError",
        impact = "breaking",
        text = model.names.error_base or "",
        is_loosened = was_none,
      },
      {
        label = "class of CUDAError",
        impact = "breaking",
        text = model.names.error_class or "",
      },
      {
        label = "thread that drops Python's owners",
        impact = "behavioural",
        text = model.names.python_cleanup,
      },
      {
        label = "base of CUDAWarning",
        impact = "breaking",
        text = model.names.warning_base or "",
        is_loosened = was_none,
      },
      {
        label = "output left out",
        impact = "breaking",
        text = table.concat(list.keys(list.set(model.without)), ", "),
        is_loosened = has_lost_words_only,
      },
      { label = "layout", impact = "breaking", text = model.is_lean and "lean" or "full" },
      {
        label = "notice",
        impact = "compatible",
        text = (model.names.notice or ""):gsub("\n", " "),
      },
      { label = "explains errors", impact = "compatible", text = model.names.explain_error or "" },
      { label = "toolkit", impact = "compatible", text = text.version(model.toolkit.version) },
    },
  }
end

--- Every item, under its kind and name.
---@param model Model
---@return table<string, Item>
function properties.all(model)
  local items = {}
  local function add(item)
    items[item.kind .. " " .. item.name] = item
  end
  add(of_layer(model))
  for _, fn in ipairs(model.functions) do
    add(properties.of_function(fn))
  end
  for _, declared in pairs(model.declared) do
    add(properties.of_type(declared))
  end
  for _, declaration in ipairs(model.spec.declarations) do
    if PLAIN_WORDS[declaration.word] then
      add(of_declaration(declaration))
    end
  end
  for _, callee in pairs(model.driver) do
    add(of_driver_function(callee))
  end
  for _, codes in ipairs({ model.toolkit.driver_codes, model.toolkit.runtime_codes }) do
    for _, code in ipairs(codes) do
      add(properties.of_code(model, code))
    end
  end
  return items
end

return properties
