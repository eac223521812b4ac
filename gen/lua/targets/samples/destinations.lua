-- Where each parameter of a function ends up, among the calls that the catalogue knows.
local list = require("util.list")
local lives = require("model.lives")

---@class Destination
---@field entry Entry|OtherCall
---@field name string The pattern's name for the argument.
---@field argument Argument?
---@field resource Resource? What the argument must be.

local destinations = {}

--- The resource that an argument must be, where the catalogue says.
---@param model Model
---@param entry Entry|OtherCall
---@param name string
---@return Resource?
function destinations.resource(model, entry, name)
  local parent = (entry.parents or {})[name] or (entry.draws_on or {})[name]
  return name == "it" and entry.verb == "ends" and entry.resource
    or model.catalogue.resources[parent]
end

--- The catalogue's entry for what a function's handle is.
---@param model Model
---@param fn Function
---@return Entry?
function destinations.entry_of(model, fn)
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
function destinations.of(model, fn)
  local found, own = {}, destinations.entry_of(model, fn)
  local function note(param, entry, name, argument)
    found[param] = found[param]
      or {
        entry = entry,
        name = name,
        argument = argument,
        resource = destinations.resource(model, entry, name),
      }
  end
  if own and fn.body and fn.raw then
    note(fn.raw.text, own, "it")
  end
  local amounts_to, position = fn.body and fn.body.offered and fn.body.offered.amounts_to, 0
  for name in (amounts_to or ""):gsub("^[%w_]+", ""):gmatch("[%w_]+") do
    position = position + 1
    note(name, own, assert(own).arguments[position])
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
      note(lives.identity(fn, origin or argument), entry, entry.arguments[index] or "...", argument)
    end
  end
  return found
end

return destinations
