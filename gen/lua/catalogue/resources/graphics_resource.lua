-- The calls that register one are in the header of each graphics API, and not in cuda.h.
local facts = require("catalogue.facts")

local assumed, driver_580 = facts.assumed, facts.driver_580

---@type Resource
return {
  name = "graphics resource",
  type = "CUgraphicsResource",
  ends_with_context = assumed(true),
  is_tied_to_thread = driver_580(true),
  needs_hardware = "a buffer from a graphics API",
  made_by = {},
  lent_by = {},
  ended_by = {
    {
      "cuGraphicsUnregisterResource(it)",
      needs_context = assumed(false),
      breaks_capture = driver_580(true),
      running_work = assumed("spares"),
    },
  },
}
