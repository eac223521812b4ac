-- What a spec's `driver` declarations add to the catalogue, or overrule in it.
local Problems = require("util.problems")
local catalogue = require("catalogue.index")
local ctype = require("toolkit.ctype")
local list = require("util.list")
local lock = require("toolkit.lock")

local FACTS = { "needs_context", "breaks_capture", "running_work", "made_twice" }
local PARTS = { "makes", "lends", "ends" }

--- What is assumed of a new ending call where the spec is silent. Each is the safe answer.
local DEFAULTS = { needs_context = false, breaks_capture = true, running_work = "spares" }

---@param model Model
---@param declaration Declaration
---@param part string
local function add_entry(model, declaration, part)
  local body, locked = declaration.body, model.facts.functions[declaration.name]
  local variant = lock.variant(locked, body.version or locked.selected) or locked.variants[1]
  local pattern = { ("%s(%s)"):format(declaration.name, body.arguments or "") }
  pattern.is_stated = true
  local params, names = ctype.parse_list(variant.params) or {}, {}
  for name in (body.arguments or ""):gmatch("[^,%s]+") do
    names[#names + 1] = name
  end
  local found = { arguments = names } --[[@as any]]
  local out, it =
    part ~= "ends" and catalogue.position(found, "out"), catalogue.position(found, "it")
  if #names ~= #params or not (out and params[out].pointers > 0 or it and part ~= "lends") then
    local word = part == "ends" and "it" or "out"
    Problems.fail_check(
      "'arguments' must name all %d of its arguments, and call the resource '%s'",
      #params,
      word
    )
  end
  local type = params[out or it]
  local resource = model.catalogue.resources[body[part]]
    or {
      name = body[part],
      type = ctype.make(type.base, false, type.pointers - (out and 1 or 0)).text,
      is_attachment = part == "makes" and not out,
      is_memory = type.base == "CUdeviceptr" and out and true,
      made_by = {},
      lent_by = {},
      ended_by = {},
    }
  if part == "ends" then
    for fact, value in pairs(DEFAULTS) do
      pattern[fact] = { value = value, source = "assumed" }
    end
  else
    pattern.in_context, pattern.parents = body.needs_context or false, {}
  end
  for _, parent in ipairs(body.parents or {}) do
    if not catalogue.position(found, parent) then
      Problems.fail_check("the parent '%s' is not among its 'arguments'", parent)
    end
    pattern.parents = list.merge(pattern.parents or {}, { [parent] = "" })
  end
  catalogue.add(model.catalogue, resource, part, pattern)
end

---@param model Model
---@param declaration Declaration
---@return boolean changed
local function overrule(model, declaration)
  local known, changed = model.catalogue.entries[declaration.name] or {}, false
  local other = list.merge(model.catalogue.others[declaration.name] or {})
  model.catalogue.others[declaration.name] = other
  for _, fact in ipairs(FACTS) do
    local value = declaration.body[fact]
    for _, holder in ipairs(value == nil and {} or known[1] and known or { other }) do
      local is_making = fact == "needs_context" and holder.part and holder.part ~= "ends"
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
  local body = declaration.body
  local was_known = model.catalogue.entries[declaration.name]
    or model.catalogue.others[declaration.name]
  local parts = list.filter(PARTS, function(part)
    return body[part]
  end)
  if #parts > 1 or #parts == 0 and (body.arguments or body.parents) then
    Problems.fail_check("'arguments' goes with exactly one of 'makes', 'lends' and 'ends'")
  elseif parts[1] then
    if parts[1] ~= "ends" then
      model.catalogue.entries[declaration.name] = nil -- a call gives only one thing
    end
    add_entry(model, declaration, parts[1])
  end
  if (overrule(model, declaration) or parts[1]) and was_known and not body.reason then
    Problems.fail_check("this overrules the catalogue, so it needs a 'reason'")
  end
end
