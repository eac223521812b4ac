-- Which parts of the hand-written runtime a spec needs, and whether it gives them what they need.
local Problems = require("util.problems")
local list = require("util.list")
local roles = require("model.roles")
local text = require("util.text")

--- Something that a part has for a spec.
---@class Offer
---@field part Part
---@field declaration Declaration? For a step or a body.

local parts = {}

---@param all table<string, Part>
---@return table<string, Offer>
function parts.offers(all)
  local offers = {}
  for _, part in ipairs(list.values(all)) do
    for _, name in ipairs(part.offers) do
      offers[name] = { part = part }
    end
    for _, declaration in ipairs(list.concat(part.step, part.body)) do
      offers[declaration.name] = { part = part, declaration = declaration }
    end
  end
  return offers
end

--- Makes a part, and those that it needs, part of the layer. Fails the check if the spec lacks a
--- type that one of them needs.
---@param model Model
---@param name string
function parts.include(model, name)
  local part = model.parts[name]
  if not part then
    Problems.fail_check(
      "the templates have no runtime/%s folder%s",
      name,
      text.suggest(name, model.parts)
    )
  elseif model.included[name] == false then
    Problems.fail_check()
  elseif model.included[name] then
    return
  end
  model.included[name] = false
  for _, role in ipairs(part.role) do
    local missing = roles.shortcoming(model, role)
    if missing then
      -- A type that failed its own checks may be the very one that is missing.
      Problems.fail_check(
        not next(model.spec.broken) and "this uses the runtime part '%s', which needs %s" or nil,
        name,
        missing
      )
    end
  end
  model.included[name] = part
  for _, other in ipairs(part.parts) do
    parts.include(model, other)
  end
end

--- The parts that a layer has although no declaration uses them.
---@param model Model
---@return string[]
function parts.unasked(model)
  local without = list.set(model.without)
  local has_python = not (without.python or without.cpp)
  return list.of(
    "core",
    not without.tracking and "tracking",
    (has_python or not model.is_lean) and "weak",
    has_python and "cleanup_thread"
  )
end

--- Includes the part that offers `name`, if any does.
---@param model Model
---@param name string
---@return Offer?
function parts.take_offer(model, name)
  local offer = model.offers[name]
  if offer then
    parts.include(model, offer.part.name)
  end
  return offer
end

--- The included parts, in name order.
---@param model Model
---@return Part[]
function parts.included(model)
  return list.filter_map(list.keys(model.included), function(name)
    return model.included[name]
  end)
end

return parts
