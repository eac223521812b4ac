local facts = require("catalogue.facts")

local driver_580 = facts.driver_580

---@type Resource
return {
  name = "host registration",
  type = "CUdeviceptr",
  is_attachment = true,
  lives_in_context = true,
  use = "use_memory",
  made_by = { { "cuMemHostRegister(it, size, flags)", samples = { it = "sample_host_memory()" } } },
  lent_by = {},
  ended_by = {
    {
      "cuMemHostUnregister(it)",
      needs_context = driver_580(false),
      breaks_capture = driver_580(true),
      running_work = driver_580("waits"),
    },
  },
}
