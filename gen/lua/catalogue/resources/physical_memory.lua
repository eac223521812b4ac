local facts = require("catalogue.facts")

local driver_580 = facts.driver_580

---@type Resource
return {
  name = "physical memory",
  type = "CUmemGenericAllocationHandle",
  use = "use_physical_memory",
  made_by = {
    {
      "cuMemCreate(out, size, properties, flags)",
      samples = { properties = "sample_memory_properties()" },
    },
    {
      "cuMemImportFromShareableHandle(out, handle, type)",
      samples = {
        handle = "(void *)(intptr_t)sample_exported_physical_memory()",
        type = "CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR",
      },
    },
    {
      "cuMemRetainAllocationHandle(out, address)",
      made_twice = driver_580("same"),
      samples = { address = "sample_mapped_address()" },
    },
  },
  lent_by = {},
  ended_by = {
    {
      "cuMemRelease(it)",
      needs_context = driver_580(false),
      breaks_capture = driver_580(false),
      running_work = driver_580("spares"),
    },
  },
}
