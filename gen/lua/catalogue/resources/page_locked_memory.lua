local facts = require("catalogue.facts")

local driver_580 = facts.driver_580

---@type Resource
return {
  name = "page-locked memory",
  type = "CUdeviceptr",
  is_memory = true,
  lives_in_context = true,
  use = "use_memory",
  made_by = {
    { "cuMemAllocHost(out, size)" },
    { "cuMemHostAlloc(out, size, flags)" },
  },
  lent_by = {},
  ended_by = {
    {
      "cuMemFreeHost(it)",
      needs_context = driver_580(false),
      breaks_capture = driver_580(true),
      running_work = driver_580("waits"),
    },
  },
}
