-- The error tables, and what the cross-check expects.
local errors = require("model.errors")
local list = require("util.list")

---@param declaration Declaration
---@return string
local function place_of(declaration)
  return "spec/" .. declaration.source.name
end

---@param model Model
---@return table
return function(model)
  local spec_errors = model.errors
  local function enumerator(class)
    return (model.prefix .. "error_" .. class):upper()
  end
  local function code_view(code)
    local declaration = spec_errors.by_number[code.number]
    return {
      name = code.name,
      number = code.number,
      class = enumerator(errors.class_of(declaration)),
    }
  end
  return {
    driver_codes = list.map(model.toolkit.driver_codes, code_view),
    runtime_codes = list.map(model.toolkit.runtime_codes, code_view),
    evidence = spec_errors.evidence.settings,
    evidence_place = place_of(spec_errors.evidence),
    declared = list.map(spec_errors.declared, function(declaration)
      local settings = declaration.settings
      return {
        name = declaration.name,
        number = settings.number,
        words = errors.spell(declaration.word),
        keyword = settings.keyword or "",
        reason = settings.reason or "",
        since = settings.since or 0,
        place = place_of(declaration),
      }
    end),
    waivers = list.map(list.values(spec_errors.waivers), function(waiver)
      return {
        name = waiver.name,
        marked = enumerator(waiver.settings.marked),
        words = errors.spell(waiver.settings.marked),
        reason = waiver.settings.reason,
        place = place_of(waiver),
      }
    end),
  }
end
