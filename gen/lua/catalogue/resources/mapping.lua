local facts = require("catalogue.facts")

local driver_580 = facts.driver_580

---@type Resource
return {
  name = "mapping",
  type = "CUdeviceptr",
  is_attachment = true,
  use = "use_mapping",
  made_by = {
    {
      "cuMemMap(it, size, offset, memory, flags)",
      parents = { it = "address range" },
      draws_on = { memory = "physical memory" },
    },
  },
  lent_by = {},
  ended_by = {
    {
      "cuMemUnmap(it, size)",
      needs_context = driver_580(false),
      breaks_capture = driver_580(false),
      running_work = driver_580("pulls"),
    },
  },
}
