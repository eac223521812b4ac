-- The facts of the release are those of one that is not the last.
local facts = require("catalogue.facts")

local driver_580, header = facts.driver_580, facts.header

---@type Resource
return {
  name = "primary context",
  type = "CUcontext",
  made_twice = header("same"),
  use = "use_context",
  made_by = { { "cuDevicePrimaryCtxRetain(out, device)" } },
  lent_by = {},
  ended_by = {
    {
      "cuDevicePrimaryCtxRelease(device)",
      needs_context = driver_580(false),
      breaks_capture = driver_580(false),
      running_work = driver_580("spares"),
    },
  },
}
