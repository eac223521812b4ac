-- Every destroy of one fails while a pointer that was imported from it lives.
local facts = require("catalogue.facts")

local driver_580 = facts.driver_580

---@type Resource
return {
  name = "imported memory pool",
  type = "CUmemoryPool",
  made_twice = driver_580("one_owner"),
  outlasts_frees = driver_580(true),
  use = "use_imported_pool",
  made_by = {
    {
      "cuMemPoolImportFromShareableHandle(out, handle, type, flags)",
      samples = {
        handle = "(void *)(intptr_t)sample_exported_pool()",
        type = "CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR",
      },
    },
  },
  lent_by = {},
  ended_by = {
    {
      "cuMemPoolDestroy(it)",
      needs_context = driver_580(false),
      breaks_capture = driver_580(true),
      running_work = driver_580("spares"),
    },
  },
}
