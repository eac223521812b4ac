local facts = require("catalogue.facts")

local driver_580 = facts.driver_580

---@type Resource
return {
  name = "memory pool",
  type = "CUmemoryPool",
  outlasts_frees = driver_580(true),
  use = "use_pool",
  made_by = {
    { "cuMemPoolCreate(out, properties)", samples = { properties = "sample_pool_properties()" } },
  },
  lent_by = {
    { "cuDeviceGetMemPool(out, device)" },
    { "cuDeviceGetDefaultMemPool(out, device)" },
    { "cuMemGetMemPool(out, location, type)" },
    { "cuMemGetDefaultMemPool(out, location, type)" },
  },
  ended_by = {
    {
      "cuMemPoolDestroy(it)",
      needs_context = driver_580(false),
      breaks_capture = driver_580(true),
      running_work = driver_580("spares"),
    },
  },
}
