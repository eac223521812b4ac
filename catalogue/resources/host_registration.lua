resource "host registration" {
  type = "CUdeviceptr",
  source = "driver 580",
  is_attachment = true,
  lives_in_context = true,
  use = "use_memory",
  made_by = { { "cuMemHostRegister(it, size, flags)", samples = { it = "sample_host_memory()" } } },
  ended_by = {
    {
      "cuMemHostUnregister(it)",
      needs_context = false,
      breaks_capture = true,
      running_work = "waits",
    },
  },
}
