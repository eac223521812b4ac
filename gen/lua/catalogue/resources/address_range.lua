local facts = require("catalogue.facts")

local driver_580 = facts.driver_580

---@type Resource
return {
  name = "address range",
  type = "CUdeviceptr",
  is_memory = true,
  use = "use_address_range",
  made_by = { { "cuMemAddressReserve(out, size, alignment, address, flags)" } },
  lent_by = {},
  ended_by = {
    {
      "cuMemAddressFree(it, size)",
      needs_context = driver_580(false),
      breaks_capture = driver_580(false),
      running_work = driver_580("spares"),
    },
  },
}
