-- It is a number that names another object in another context.
local facts = require("catalogue.facts")

local driver_580 = facts.driver_580

---@type Resource
return {
  name = "texture",
  type = "CUtexObject",
  lives_in_context = true,
  use = "use_texture",
  made_by = {
    {
      "cuTexObjectCreate(out, backing, sampling, view)",
      samples = { backing = "sample_backing()", sampling = "sample_point_sampling()" },
    },
  },
  lent_by = {},
  ended_by = {
    {
      "cuTexObjectDestroy(it)",
      needs_context = driver_580(true),
      breaks_capture = driver_580(true),
      running_work = driver_580("spares"),
    },
  },
}
