-- The catalogue: how resources begin and end, whatever any spec's functions say. This finds its
-- facts by the function of an API.
local call_text = require("spec.call_text")
local list = require("util.list")
local not_resources = require("catalogue.not_resources")
local other_calls = require("catalogue.other_calls")

--- One call's part in the life of one resource.
---@class Entry: Beginning, Ending
---@field verb "makes"|"lends"|"ends"
---@field name string Of the function.
---@field arguments string[]
---@field resource Resource
---@field is_stated boolean? A spec added it.
---@field takes_address boolean It takes the address of a variable that holds the resource.
---@field is_assigned boolean Its pattern reads `out = ...`.
---@field is_usual boolean It is the first that its resource lists.

---@class Catalogue
---@field resources table<string, Resource> By name.
---@field entries table<string, Entry[]> By function.
---@field makings table<Resource, Entry[]>
---@field endings table<Resource, Entry[]>
---@field others table<string, OtherCall>

local catalogue = {}

--- The newest toolkit whose functions were looked at.
catalogue.COVERS = 13020

---@param self Catalogue
---@param resource Resource
---@param verb string
---@param written Beginning|Ending
function catalogue.add(self, resource, verb, written)
  local name, pieces, is_assigned = call_text.split(written[1])
  ---@cast name string
  local endings = self.endings[resource] or {}
  local entry = list.merge(
    written,
    { verb = verb, name = name, arguments = {}, resource = resource, is_usual = #endings == 0 }
  )
  entry.takes_address = written[1]:find("&it", 1, true) ~= nil
  entry.is_assigned = is_assigned
  for argument in table.concat(pieces, ","):gmatch("[^,%s&]+") do
    table.insert(entry.arguments, argument)
  end
  entry.made_twice = entry.made_twice or verb == "makes" and resource.made_twice or nil
  if entry.in_context == nil then
    entry.in_context = verb == "makes" and resource.lives_in_context or false
  end
  self.resources[resource.name], self.endings[resource] = resource, endings
  self.entries[name] = list.concat(self.entries[name] or {}, { entry })
  self.makings[resource] =
    list.concat(self.makings[resource] or {}, { verb == "makes" and entry or nil })
  endings[#endings + 1] = verb == "ends" and entry or nil
end

---@param self Catalogue
---@param resource Resource
function catalogue.add_resource(self, resource)
  self.resources[resource.name], self.makings[resource], self.endings[resource] = resource, {}, {}
  for _, group in ipairs({
    { "makes", resource.made_by },
    { "lends", resource.lent_by },
    { "ends", resource.ended_by },
  }) do
    for _, written in ipairs(group[2]) do
      catalogue.add(self, resource, group[1], written)
    end
  end
end

--- One with no resources yet.
---@return Catalogue
function catalogue.new()
  return {
    resources = {},
    entries = {},
    makings = {},
    endings = {},
    others = list.merge(other_calls),
  }
end

--- A function's entries for the variant that takes `count` arguments.
---@param self Catalogue
---@param name string
---@param count integer
---@return Entry[]
function catalogue.entries_of(self, name, count)
  return list.filter(self.entries[name] or {}, function(entry)
    return #entry.arguments == count
      or entry.arguments[#entry.arguments] == "..." and #entry.arguments <= count + 1
  end)
end

--- The position of the argument that a pattern calls `name`.
---@param entry Entry
---@param name string
---@return integer?
function catalogue.position(entry, name)
  for position, argument in ipairs(entry.arguments) do
    if argument == name then
      return position
    end
  end
end

--- The arguments that an ending call must repeat from the call that made the resource.
---@param making Entry
---@param ending Entry
---@return string[]
function catalogue.repeated(making, ending)
  return list.filter(ending.arguments, function(name)
    return name ~= "it" and name ~= "stream" and catalogue.position(making, name)
  end)
end

--- Whether a fact is true of a function, for any resource or for none.
---@param self Catalogue
---@param name string
---@param fact string
---@return boolean
function catalogue.holds(self, name, fact)
  return list.find(list.concat(self.entries[name] or {}, { self.others[name] }), function(facts)
    return type(facts[fact]) == "table" and facts[fact].value or facts[fact] == true
  end) ~= nil
end

--- Whether a function can block until running work is done.
---@param self Catalogue
---@param name string
---@return boolean
function catalogue.may_wait(self, name)
  return catalogue.holds(self, name, "waits")
    or list.find(self.entries[name] or {}, function(entry)
        return entry.running_work and entry.running_work.value == "waits"
      end)
      ~= nil
end

--- Whether the catalogue says why a function is none of its business.
---@param name string
---@return boolean
function catalogue.is_excused(name)
  return list.find(not_resources, function(group)
    return list.set(group.functions)[name]
  end) ~= nil
end

return catalogue
