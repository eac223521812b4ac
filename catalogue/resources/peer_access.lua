resource "peer access" {
  type = "CUcontext",
  source = "cuda.h",
  is_attachment = true,
  lives_in_context = true,
  made_twice = { "refused", "cuda.h" },
  needs_devices = 2,
  made_by = {
    {
      "cuCtxEnablePeerAccess(it, flags)",
      parents = { it = "primary context" },
      samples = { it = "sample_peer_context()" },
    },
  },
  ended_by = {
    {
      "cuCtxDisablePeerAccess(it)",
      needs_context = { true, "cuda.h" },
      breaks_capture = { true, "assumed" },
      running_work = { "pulls", "assumed" },
    },
  },
}
