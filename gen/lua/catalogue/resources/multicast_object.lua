local facts = require("catalogue.facts")

local assumed = facts.assumed

---@type Resource
return {
  name = "multicast object",
  type = "CUmemGenericAllocationHandle",
  needs_hardware = "a second GPU, joined by NVSwitch",
  made_by = { { "cuMulticastCreate(out, properties)" } },
  lent_by = {},
  ended_by = {
    {
      "cuMemRelease(it)",
      needs_context = assumed(false),
      breaks_capture = assumed(false),
      running_work = assumed("spares"),
    },
  },
}
