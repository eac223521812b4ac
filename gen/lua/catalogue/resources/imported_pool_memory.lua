-- One export cannot be imported twice at once, which the runtime part ipc_import sees to.
local facts = require("catalogue.facts")

local driver_580, header = facts.driver_580, facts.header

---@type Resource
return {
  name = "imported pool memory",
  type = "CUdeviceptr",
  is_memory = true,
  use = "use_memory",
  made_by = {
    {
      "cuMemPoolImportPointer(out, pool, data)",
      parents = { pool = "imported memory pool" },
      samples = { data = "sample_exported_pool_memory()" },
    },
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
