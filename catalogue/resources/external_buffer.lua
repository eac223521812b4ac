resource "buffer of external memory" {
  type = "CUdeviceptr",
  source = "driver 580",
  is_memory = true,
  lives_in_context = true,
  use = "use_memory",
  made_by = {
    {
      "cuExternalMemoryGetMappedBuffer(out, external, description)",
      in_context = false,
      parents = { external = "external memory" },
      samples = { description = "sample_external_buffer()" },
    },
  },
  ended_by = {
    {
      "cuMemFree(it)",
      needs_context = false,
      breaks_capture = true,
      running_work = "waits",
    },
  },
}
