-- The facts of the release are those of one that is not the last.
resource "primary context" {
  type = "CUcontext",
  source = "driver 580",
  made_twice = { "same", "cuda.h" },
  use = "use_context",
  made_by = { { "cuDevicePrimaryCtxRetain(out, device)" } },
  ended_by = {
    {
      "cuDevicePrimaryCtxRelease(device)",
      needs_context = false,
      breaks_capture = false,
      running_work = "spares",
    },
  },
}
