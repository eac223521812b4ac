local facts = require("catalogue.facts")

local driver_580, header = facts.driver_580, facts.header

---@type Resource
return {
  name = "pool memory",
  type = "CUdeviceptr",
  is_memory = true,
  use = "use_memory",
  made_by = {
    { "cuMemAllocAsync(out, size, stream)" },
    { "cuMemAllocFromPoolAsync(out, size, pool, stream)", draws_on = { pool = "memory pool" } },
  },
  lent_by = {},
  ended_by = {
    {
      "cuMemFreeAsync(it, stream)",
      needs_context = driver_580(false),
      breaks_capture = driver_580(true),
      running_work = header("ordered"),
    },
    {
      "cuMemFree(it)",
      needs_context = driver_580(false),
      breaks_capture = driver_580(true),
      running_work = header("pulls"),
    },
  },
}
