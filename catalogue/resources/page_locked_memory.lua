resource "page-locked memory" {
  type = "CUdeviceptr",
  source = "driver 580",
  is_memory = true,
  lives_in_context = true,
  use = "use_memory",
  made_by = {
    { "cuMemAllocHost(out, size)" },
    { "cuMemHostAlloc(out, size, flags)" },
  },
  ended_by = {
    {
      "cuMemFreeHost(it)",
      needs_context = false,
      breaks_capture = true,
      running_work = "waits",
    },
  },
}
