-- One export cannot be imported twice at once, which the runtime part ipc_import sees to.
resource "imported pool memory" {
  type = "CUdeviceptr",
  source = "driver 580",
  is_memory = true,
  use = "use_memory",
  made_by = {
    {
      "cuMemPoolImportPointer(out, pool, data)",
      parents = { pool = "imported memory pool" },
      samples = { data = "sample_exported_pool_memory()" },
    },
  },
  ended_by = {
    {
      "cuMemFreeAsync(it, stream)",
      needs_context = false,
      breaks_capture = true,
      running_work = { "ordered", "cuda.h" },
    },
    {
      "cuMemFree(it)",
      needs_context = false,
      breaks_capture = true,
      running_work = { "pulls", "cuda.h" },
    },
  },
}
