local facts = require("catalogue.facts")

local assumed = facts.assumed

---@type Resource
return {
  name = "multicast binding",
  type = "CUmemGenericAllocationHandle",
  is_attachment = true,
  needs_hardware = "a second GPU, joined by NVSwitch",
  made_by = {
    {
      "cuMulticastBindMem(it, offset, memory, memory_offset, size, flags)",
      parents = { it = "multicast object", memory = "physical memory" },
    },
    {
      "cuMulticastBindMem(it, device, offset, memory, memory_offset, size, flags)",
      parents = { it = "multicast object", memory = "physical memory" },
    },
    {
      "cuMulticastBindAddr(it, offset, address, size, flags)",
      parents = { it = "multicast object", address = "mapping" },
    },
    {
      "cuMulticastBindAddr(it, device, offset, address, size, flags)",
      parents = { it = "multicast object", address = "mapping" },
    },
  },
  lent_by = {},
  ended_by = {
    {
      "cuMulticastUnbind(it, device, offset, size)",
      needs_context = assumed(false),
      breaks_capture = assumed(true),
      running_work = assumed("pulls"),
    },
  },
}
