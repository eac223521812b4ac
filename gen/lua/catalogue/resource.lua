-- A `resource` declaration as the generator holds it: each fact with its source, and the safe
-- answer for each that the declaration leaves out.

local list = require("util.list")

---@class Fact
---@field value any
---@field source string

--- spec/api_words.lua describes the fields.
---@class Resource
---@field name string
---@field api string
---@field declaration Declaration?
---@field type string
---@field lives_in_context boolean?
---@field ends_with_context Fact?
---@field is_tied_to_thread Fact?
---@field outlasts_frees Fact?
---@field is_memory boolean?
---@field is_attachment boolean?
---@field is_often_left boolean?
---@field made_twice Fact?
---@field loses_memory Fact?
---@field made_by Beginning[]
---@field lent_by Beginning[]
---@field ended_by Ending[]
---@field reset_by string[]?
---@field use string?
---@field needs_devices integer?
---@field needs_hardware string?
---@field assumptions string[] The keys that its declaration leaves out.

---@class Beginning
---@field [1] string The pattern.
---@field parents table<string, string>?
---@field draws_on table<string, string>?
---@field in_context boolean?
---@field needs_context Fact?
---@field made_twice Fact?
---@field reusable_with string[]?
---@field callback string?
---@field gives_on_failure boolean?
---@field pushes_context boolean?
---@field never_zero string[]?
---@field samples table<string, string>?

---@class Ending
---@field [1] string The pattern.
---@field never_zero string[]?
---@field needs_context Fact
---@field wants_context Fact?
---@field breaks_capture Fact
---@field running_work Fact
---@field waits_for_graphs Fact?

local FACTS = {
  "breaks_capture",
  "ends_with_context",
  "is_tied_to_thread",
  "loses_memory",
  "made_twice",
  "needs_context",
  "outlasts_frees",
  "running_work",
  "waits_for_graphs",
  "wants_context",
}

local SAFE_ENDING = { needs_context = false, breaks_capture = true, running_work = "waits" }

--- A false fact is left out, since the generator asks only whether most of them are there.
---@param written table
---@param source string
---@param keeps_false table<string, any>
---@return table
local function with_sources(written, source, keeps_false)
  local result = list.merge(written)
  for _, key in ipairs(FACTS) do
    local fact = type(written[key]) == "table" and written[key] or { written[key], source }
    local is_there = fact[1] or fact[1] == false and keeps_false[key] ~= nil
    result[key] = is_there and { value = fact[1], source = fact[2] } or nil
  end
  return result
end

---@param name string
---@param settings table
---@param declaration Declaration?
---@return Resource
return function(name, settings, declaration)
  local source, assumed = settings.source or "the spec", {}
  local resource = with_sources(settings, source, {})
  resource.name, resource.api, resource.declaration = name, settings.api or "driver", declaration
  if settings.lives_in_context == nil and resource.api ~= "driver" then
    resource.lives_in_context, assumed.lives_in_context = true, true
  end
  for _, key in ipairs({ "made_by", "lent_by" }) do
    resource[key] = list.map(settings[key] or {}, function(written)
      return with_sources(written, source, {})
    end)
  end
  resource.ended_by = list.map(settings.ended_by or {}, function(written)
    local ending = with_sources(written, source, SAFE_ENDING)
    if not ending.needs_context and resource.lives_in_context then
      ending.wants_context = { value = true, source = "assumed" }
    end
    for key, value in pairs(SAFE_ENDING) do
      assumed[key] = assumed[key] or not ending[key] or nil
      ending[key] = ending[key] or { value = value, source = "assumed" }
    end
    return ending
  end)
  resource.assumptions = list.keys(assumed)
  return resource
end
