-- Everything observable about a model, as labelled texts. `explain` prints these; `diff` compares.
local c = require("view.c")
local checks_of = require("model.checks")
local describe = require("model.describe")
local errors = require("model.errors")
local list = require("util.list")
local text = require("util.text")

---@alias Impact "compatible"|"behavioural"|"breaking"

---@class Aspect
---@field label string
---@field text string "" for none.
---@field impact Impact Of a change to it.
---@field key any What is compared, where that is not the text.
---@field is_loosened (fun(old: any, new: any): boolean)? Given both keys; then it is compatible.

---@class Item
---@field kind "function"|"type"|"error"|"driver function"|"layer"
---@field name string
---@field aspects Aspect[]
---@field declaration Declaration?
---@field arrival Impact? Of adding it, where that is not compatible.
---@field gist string? What to show of it when it is added.
---@field departure Impact? Of removing it, where that is not breaking.

local aspects = {}

---@param words string[]
---@return string
local function join(words)
  return table.concat(words, ", ")
end

--- With positions for the parameters' names, so that a renaming is one change and not many.
---@param fn Function|Callback
---@return fun(label: string, impact: Impact, words: string|false|nil): Aspect
local function aspect_maker(fn)
  local positions = {}
  for index, param in ipairs(fn.params) do
    positions[param.name] = "#" .. index
  end
  return function(label, impact, words)
    words = words or ""
    return { label = label, impact = impact, text = words, key = (words:gsub("[%w_]+", positions)) }
  end
end

---@param fn Function
---@return string
local function steps_of(fn)
  local made = list.pluck(list.of(fn.prepare, fn.create, fn.green_create, fn.call), "text")
  if fn.body then
    made = list.extend(describe.names(fn.calls), { ("by the hand-written %s"):format(fn.body) })
  end
  return table.concat(made, "; ")
end

---@param fn Function
---@return string|false
local function release_of(fn)
  local steps = list.pluck(list.of(fn.before_release, fn.release), "text")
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
  local settings = fn.settings
  return join(
    list.of(
      settings.borrowed and "borrowed",
      settings.unregistered and "unregistered",
      settings.empty_gives_empty and "empty gives empty",
      settings.irreversible and "irreversible",
      settings.cached and "cached by " .. settings.cached,
      fn.reuses and "reuses a handle with its " .. fn.reuses.name,
      fn.borrows_without and "borrows without " .. fn.borrows_without.name
    )
  )
end

---@param fn Function
---@return Aspect
local function required_of(fn)
  local names, positions = {}, {}
  for _, check in ipairs(checks_of(fn)) do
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

---@param model Model
---@param fn Function
---@return Item
function aspects.of_function(model, fn)
  local aspect, parameters = aspect_maker(fn), c.parameters(model, fn)
  local signature = ("%s cuh_%s(%s)"):format(c.result(fn), fn.name, c.parameter_list(parameters))
  local kept = aspect("keeps alive", "behavioural", join(describe.keeps(fn)))
  local kept_keys = text.words(kept.key:gsub(",", ""))
  table.sort(kept_keys)
  kept.key = join(kept_keys)
  local fields = aspect("fields", "behavioural", fields_of(fn))
  fields.text = fields.text:gsub("[%u%d_]+ =", string.lower)
  return {
    kind = "function",
    name = fn.name,
    declaration = fn.declaration,
    aspects = {
      { label = "description", impact = "compatible", text = fn.doc },
      aspect("signature", "breaking", signature),
      {
        label = "parameter names",
        impact = "compatible",
        text = join(list.pluck(fn.params, "name")),
      },
      required_of(fn),
      aspect("driver calls", "behavioural", steps_of(fn)),
      aspect("runs in context", "behavioural", fn.context and fn.context.name),
      aspect("undo", "behavioural", fn.undo and fn.undo.text),
      aspect("raw value", "behavioural", fn.raw and fn.raw.text),
      aspect("reads field", "behavioural", fn.field and fn.field.name),
      kept,
      fields,
      aspect("release", "behavioural", release_of(fn)),
      aspect("releases in context", "behavioural", fn.release_context and fn.release_context.name),
      { label = "never released", impact = "compatible", text = fn.settings.no_release or "" },
      aspect("traits", "behavioural", traits_of(fn)),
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
end

---@param model Model
---@param declared Handle|Callback
---@return Item
function aspects.of_type(model, declared)
  local settings = declared.settings or {}
  local fields = list.filter_map(declared.fields or {}, function(field)
    return ("%s %s%s"):format(
      field.type.text,
      field.name,
      field.default and " = " .. field.default or ""
    )
  end)
  table.sort(fields)
  local traits = list.filter(
    text.words("registry skips_superseded raw_can_die null_is_none"),
    function(key)
      return settings[key]
    end
  )
  local shape = declared.kind == "callback"
      and aspect_maker(declared --[[@as Callback]])(
        "shape",
        "breaking",
        ("callback (%s)"):format(c.parameter_list(c.parameters(model, declared --[[@as Callback]])))
      )
    or {
      label = "shape",
      impact = "breaking",
      text = declared.raw and "handle of " .. declared.raw.text or "transaction",
    }
  return {
    kind = "type",
    name = declared.name,
    declaration = declared.declaration,
    aspects = {
      { label = "description", impact = "compatible", text = declared.doc },
      shape,
      { label = "fields", impact = "behavioural", text = join(fields) },
      { label = "traits", impact = "behavioural", text = join(traits) },
      { label = "Python class", impact = "breaking", text = settings.python or "" },
    },
  }
end

---@param model Model
---@param code Code
---@return Item
function aspects.of_code(model, code)
  local declaration = model.errors.by_number[code.number]
  local class = errors.class_of(declaration)
  return {
    kind = "error",
    name = code.name,
    declaration = declaration,
    arrival = class ~= "ordinary" and "behavioural" or nil,
    departure = "behavioural",
    gist = ("%d, %s"):format(code.number, errors.spell(class)),
    aspects = {
      { label = "number", impact = "breaking", text = tostring(code.number) },
      { label = "class", impact = "behavioural", text = errors.spell(class) },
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
    aspects = {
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

---@param model Model
---@return Item
local function of_layer(model)
  local base = model.layer.sticky_base_exception and "BaseException" or "CUDAError"
  return {
    kind = "layer",
    name = "layer",
    aspects = {
      { label = "prefix", impact = "breaking", text = model.names.prefix },
      { label = "library", impact = "breaking", text = model.names.library },
      { label = "package", impact = "breaking", text = model.names.package },
      { label = "base of StickyCUDAError", impact = "breaking", text = base },
      { label = "toolkit", impact = "compatible", text = text.version(model.facts.version) },
    },
  }
end

--- Every item, under its kind and name.
---@param model Model
---@return table<string, Item>
function aspects.all(model)
  local items = {}
  local function add(item)
    items[item.kind .. " " .. item.name] = item
  end
  add(of_layer(model))
  for _, fn in ipairs(model.functions) do
    add(aspects.of_function(model, fn))
  end
  for _, declared in pairs(model.declared) do
    add(aspects.of_type(model, declared))
  end
  for _, callee in pairs(model.driver) do
    add(of_driver_function(callee))
  end
  for _, codes in ipairs({ model.facts.driver_codes, model.facts.runtime_codes }) do
    for _, code in ipairs(codes) do
      add(aspects.of_code(model, code))
    end
  end
  return items
end

return aspects
