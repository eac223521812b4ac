resource "opened IPC memory" {
  type = "CUdeviceptr",
  source = "driver 580",
  is_memory = true,
  lives_in_context = true,
  made_twice = { "same", "cuda.h" },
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
  ended_by = {
    {
      "cuIpcCloseMemHandle(it)",
      needs_context = true,
      breaks_capture = false,
      running_work = "waits",
    },
  },
}
