-- It is a number that names another object in another context.
local facts = require("catalogue.facts")

local driver_580 = facts.driver_580

---@type Resource
return {
  name = "surface",
  type = "CUsurfObject",
  lives_in_context = true,
  use = "use_surface",
  made_by = { { "cuSurfObjectCreate(out, backing)", samples = { backing = "sample_backing()" } } },
  lent_by = {},
  ended_by = {
    {
      "cuSurfObjectDestroy(it)",
      needs_context = driver_580(true),
      breaks_capture = driver_580(true),
      running_work = driver_580("spares"),
    },
  },
}
