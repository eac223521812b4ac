local facts = require("catalogue.facts")

local driver_580 = facts.driver_580

---@type Resource
return {
  name = "buffer of external memory",
  type = "CUdeviceptr",
  is_memory = true,
  lives_in_context = true,
  use = "use_memory",
  made_by = {
    {
      "cuExternalMemoryGetMappedBuffer(out, external, description)",
      in_context = false,
      parents = { external = "external memory" },
      samples = { description = "sample_external_buffer()" },
    },
  },
  lent_by = {},
  ended_by = {
    {
      "cuMemFree(it)",
      needs_context = driver_580(false),
      breaks_capture = driver_580(true),
      running_work = driver_580("waits"),
    },
  },
}
