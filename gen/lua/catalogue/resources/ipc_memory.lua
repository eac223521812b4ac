local facts = require("catalogue.facts")

local driver_580, header = facts.driver_580, facts.header

---@type Resource
return {
  name = "opened IPC memory",
  type = "CUdeviceptr",
  is_memory = true,
  lives_in_context = true,
  made_twice = header("same"),
  use = "use_memory",
  made_by = {
    {
      "cuIpcOpenMemHandle(out, handle, flags)",
      samples = {
        handle = "*sample_exported_memory()",
        flags = "CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS",
      },
    },
  },
  lent_by = {},
  ended_by = {
    {
      "cuIpcCloseMemHandle(it)",
      needs_context = driver_580(true),
      breaks_capture = driver_580(false),
      running_work = driver_580("waits"),
    },
  },
}
