resource "pool memory" {
  type = "CUdeviceptr",
  source = "driver 580",
  is_memory = true,
  use = "use_memory",
  made_by = {
    { "cuMemAllocAsync(out, size, stream)" },
    { "cuMemAllocFromPoolAsync(out, size, pool, stream)", draws_on = { pool = "memory pool" } },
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
