resource "context" {
  type = "CUcontext",
  source = "driver 580",
  use = "use_context",
  made_by = {
    { "cuCtxCreate(out, parameters, flags, device)", pushes_context = true },
    { "cuCtxCreate(out, flags, device)", pushes_context = true },
    { "cuCtxCreate(out, affinities, count, flags, device)", pushes_context = true },
  },
  lent_by = {
    { "cuCtxGetCurrent(out)" },
    { "cuCtxPopCurrent(out)" },
    { "cuStreamGetCtx(stream, out)" },
    { "cuStreamGetCtx(stream, out, green)" },
    { "cuCtxFromGreenCtx(out, green)", parents = { green = "green context" } },
  },
  ended_by = {
    {
      "cuCtxDestroy(it)",
      needs_context = false,
      breaks_capture = false,
      running_work = "waits",
    },
  },
}
