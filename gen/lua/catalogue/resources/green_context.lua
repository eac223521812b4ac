local facts = require("catalogue.facts")

local driver_580 = facts.driver_580

---@type Resource
return {
  name = "green context",
  type = "CUgreenCtx",
  loses_memory = driver_580(true),
  use = "use_green_context",
  made_by = {
    {
      "cuGreenCtxCreate(out, description, device, flags)",
      never_zero = { "flags" },
      samples = { description = "sample_resource_description()", flags = "1" },
    },
  },
  lent_by = { { "cuStreamGetGreenCtx(stream, out)" } },
  ended_by = {
    {
      "cuGreenCtxDestroy(it)",
      needs_context = driver_580(false),
      breaks_capture = driver_580(false),
      running_work = driver_580("spares"),
    },
  },
}
