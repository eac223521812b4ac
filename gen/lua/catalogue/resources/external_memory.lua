local facts = require("catalogue.facts")

local driver_580 = facts.driver_580

---@type Resource
return {
  name = "external memory",
  type = "CUexternalMemory",
  lives_in_context = true,
  use = "use_external_memory",
  made_by = {
    {
      "cuImportExternalMemory(out, description)",
      samples = { description = "sample_external_memory()" },
    },
  },
  lent_by = {},
  ended_by = {
    {
      "cuDestroyExternalMemory(it)",
      needs_context = driver_580(false),
      breaks_capture = driver_580(true),
      running_work = driver_580("spares"),
    },
  },
}
