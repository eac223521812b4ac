resource "green context" {
  type = "CUgreenCtx",
  source = "driver 580",
  loses_memory = true,
  use = "use_green_context",
  made_by = {
    {
      "cuGreenCtxCreate(out, description, device, flags)",
      never_zero = { "flags" },
      samples = { description = "sample_resource_description()", flags = "1" },
    },
  },
  lent_by = { { "cuStreamGetGreenCtx(stream, out)" } },
  ended_by = {
    {
      "cuGreenCtxDestroy(it)",
      needs_context = false,
      breaks_capture = false,
      running_work = "spares",
    },
  },
}
