-- What a spec's `driver` declarations add to the catalogue, or overrule in it.
local Problems = require("util.problems")
local catalogue = require("catalogue.index")
local ctype = require("toolkit.ctype")
local list = require("util.list")
local lock = require("toolkit.lock")

local FACTS = { "needs_context", "breaks_capture", "running_work", "made_twice" }
local VERBS = { "makes", "lends", "ends" }

--- What is assumed of a new ending call where the spec is silent. Each is the safe answer.
local DEFAULTS = { needs_context = false, breaks_capture = true, running_work = "spares" }

---@param model Model
---@param declaration Declaration
---@param verb string
local function add_entry(model, declaration, verb)
  local settings, locked = declaration.settings, model.toolkit.functions[declaration.name]
  local variant = lock.variant(locked, settings.version or locked.selected) or locked.variants[1]
  local pattern = { ("%s(%s)"):format(declaration.name, settings.arguments or "") }
  pattern.is_stated = true
  local params, names = ctype.parse_list(variant.params) or {}, {}
  for name in (settings.arguments or ""):gmatch("[^,%s]+") do
    names[#names + 1] = name
  end
  local found = { arguments = names } --[[@as any]]
  local out, it =
    verb ~= "ends" and catalogue.position(found, "out"), catalogue.position(found, "it")
  if #names ~= #params or not (out and params[out].pointers > 0 or it and verb ~= "lends") then
    local word = verb == "ends" and "it" or "out"
    Problems.fail_check(
      "'arguments' must name all %d of its arguments, and call the resource '%s'",
      #params,
      word
    )
  end
  local type = params[out or it]
  local resource = model.catalogue.resources[settings[verb]]
    or {
      name = settings[verb],
      api = "driver",
      assumptions = {},
      type = ctype.make(type.base, false, type.pointers - (out and 1 or 0)).text,
      is_attachment = verb == "makes" and not out,
      is_memory = type.base == "CUdeviceptr" and out and true,
      made_by = {},
      lent_by = {},
      ended_by = {},
    }
  if verb == "ends" then
    for fact, value in pairs(DEFAULTS) do
      pattern[fact] = { value = value, source = "assumed" }
    end
  else
    pattern.in_context, pattern.parents = settings.needs_context or false, {}
  end
  for _, parent in ipairs(settings.parents or {}) do
    if not catalogue.position(found, parent) then
      Problems.fail_check("the parent '%s' is not among its 'arguments'", parent)
    end
    pattern.parents = list.merge(pattern.parents or {}, { [parent] = "" })
  end
  catalogue.add(model.catalogue, resource, verb, pattern)
end

---@param model Model
---@param declaration Declaration
---@return boolean changed
local function overrule(model, declaration)
  local known, changed = model.catalogue.entries[declaration.name] or {}, false
  local other = list.merge(model.catalogue.others[declaration.name] or {})
  model.catalogue.others[declaration.name] = other
  for _, fact in ipairs(FACTS) do
    local value = declaration.settings[fact]
    for _, holder in ipairs(value == nil and {} or known[1] and known or { other }) do
      local is_making = fact == "needs_context" and holder.verb and holder.verb ~= "ends"
      changed = changed
        or (is_making and holder.in_context or holder[fact] and holder[fact].value or false)
          ~= value
      if is_making then
        holder.in_context, holder.needs_context = value, nil
      end
      holder[fact] = { value = value, source = "the spec" }
    end
  end
  return changed
end

---@param model Model
---@param declaration Declaration
return function(model, declaration)
  local settings = declaration.settings
  local was_known = model.catalogue.entries[declaration.name]
    or model.catalogue.others[declaration.name]
  local verbs = list.filter(VERBS, function(verb)
    return settings[verb]
  end)
  if #verbs > 1 or #verbs == 0 and (settings.arguments or settings.parents) then
    Problems.fail_check("'arguments' goes with exactly one of 'makes', 'lends' and 'ends'")
  elseif verbs[1] then
    if verbs[1] ~= "ends" then
      model.catalogue.entries[declaration.name] = nil -- a call gives only one thing
    end
    add_entry(model, declaration, verbs[1])
  end
  if (overrule(model, declaration) or verbs[1]) and was_known and not settings.reason then
    Problems.fail_check("this overrules the catalogue, so it needs a 'reason'")
  end
end
