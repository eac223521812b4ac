-- Joins sources into a few translation units, for the builds that need not be incremental. A
-- user's own C stays apart, since its static names may be the same as ours.
local list = require("util.list")

--- Paths here have no ".c".
---@class Joined
---@field stems string[] What to compile: the units, and then the sources that stay apart.
---@field files OutputFile[] The units.

local units = {}

--- The C files that earlier targets gave, of those whose path starts with one of `patterns`.
---@param surroundings Surroundings
---@param ... string
---@return string[]
function units.sources(surroundings, ...)
  local stems = {}
  for _, pattern in ipairs({ ... }) do
    for _, path in ipairs(list.keys(surroundings.earlier)) do
      stems[#stems + 1] = path:match("^(" .. pattern .. ")%.c$")
    end
  end
  return stems
end

---@param name string
---@param stems string[]
---@param surroundings Surroundings
---@return Joined
function units.join(name, stems, surroundings)
  local sources, apart = {}, {}
  for _, stem in ipairs(stems) do
    table.insert(surroundings.earlier[stem .. ".c"].is_users and apart or sources, stem)
  end
  if #sources == 0 then
    return { stems = apart, files = {} }
  end
  local stem = "units/" .. name
  return {
    stems = list.concat({ stem }, apart),
    files = { { path = stem .. ".c", template = "build/unit.c.in", view = { sources = sources } } },
  }
end

--- A spec's names reach the families' static functions, so the runtime is a unit of its own.
---@param model Model
---@param surroundings Surroundings
---@return Joined
function units.layer(model, surroundings)
  if model.is_lean then
    return { stems = units.sources(surroundings, "src/.*"), files = {} }
  end
  local families = units.join("families", units.sources(surroundings, "src/[^/]*"), surroundings)
  local runtime = units.join("runtime", units.sources(surroundings, "src/runtime/.*"), surroundings)
  return {
    stems = list.concat(families.stems, runtime.stems),
    files = list.concat(families.files, runtime.files),
  }
end

return units
