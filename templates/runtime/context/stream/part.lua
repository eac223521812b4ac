part { doc = "The context of a stream." }

step "cuh_stream_context" {
  doc = "Gives a stream's context, which may be a green one.",
  returns = "CUresult",
  params = { "CUstream stream", "out CUcontext *context" },
  calls = { "cuStreamGetCtx" },
}
