-- The catalogue as a page of the reference, with any amendments of the spec.
local list = require("util.list")
local not_resources = require("catalogue.not_resources")

---@param fact Fact
---@return string
local function spell(fact)
  local value = fact.value == true and "yes" or fact.value or "no"
  return ("%s (%s)"):format(value, fact.source)
end

---@param entry Entry
---@return table
local function beginning_view(entry)
  local homes =
    list.concat(list.of(entry.in_context and "the current context"), list.keys(entry.parents or {}))
  return {
    pattern = entry[1],
    part = entry.verb,
    lives_in = table.concat(homes, ", "),
    made_twice = entry.made_twice and spell(entry.made_twice) or "",
  }
end

---@param model Model
---@return table
return function(model)
  local beginnings = {}
  for _, entries in ipairs(list.values(model.catalogue.entries)) do
    for _, entry in ipairs(entries) do
      beginnings[entry.resource] = list.concat(
        beginnings[entry.resource] or {},
        { entry.verb ~= "ends" and beginning_view(entry) or nil }
      )
    end
  end
  return {
    resources = list.map(list.values(model.catalogue.resources), function(resource)
      return {
        name = resource.name,
        beginnings = beginnings[resource] or {},
        endings = list.map(model.catalogue.endings[resource], function(entry)
          return {
            pattern = entry[1],
            needs_context = spell(entry.needs_context),
            breaks_capture = spell(entry.breaks_capture),
            running_work = spell(entry.running_work),
          }
        end),
      }
    end),
    excuses = list.map(not_resources, function(group)
      return {
        reason = group.reason,
        functions = "`" .. table.concat(group.functions, "`, `") .. "`",
      }
    end),
  }
end
