-- The operating system ends it, which a release asks for with the step cuh_descriptor_close.
local facts = require("catalogue.facts")

local header = facts.header

---@type Resource
return {
  name = "exported descriptor",
  type = "int",
  use = "use_descriptor",
  made_by = {
    {
      "cuMemExportToShareableHandle(out, memory, type, flags)",
      draws_on = { memory = "physical memory" },
      samples = { type = "CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR" },
    },
    {
      "cuMemPoolExportToShareableHandle(out, pool, type, flags)",
      draws_on = { pool = "memory pool" },
      samples = { type = "CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR" },
    },
  },
  lent_by = {},
  ended_by = {
    {
      "cuh_descriptor_close(it)",
      needs_context = header(false),
      breaks_capture = header(false),
      running_work = header("spares"),
    },
  },
}
