resource "stream" {
  type = "CUstream",
  source = "driver 580",
  lives_in_context = true,
  use = "use_stream",
  made_by = {
    { "cuStreamCreate(out, flags)", samples = { flags = "CU_STREAM_NON_BLOCKING" } },
    {
      "cuStreamCreateWithPriority(out, flags, priority)",
      samples = { flags = "CU_STREAM_NON_BLOCKING" },
    },
    {
      "cuGreenCtxStreamCreate(out, green, flags, priority)",
      in_context = false,
      parents = { green = "green context" },
      samples = { flags = "CU_STREAM_NON_BLOCKING" },
    },
  },
  ended_by = {
    {
      "cuStreamDestroy(it)",
      needs_context = false,
      breaks_capture = false,
      running_work = "spares",
    },
  },
}
