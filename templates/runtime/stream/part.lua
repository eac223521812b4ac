part { doc = "The context of a stream that the layer made." }

role "stream" {
  doc = "A stream.",
  type = "StreamHandle",
  raw = "CUstream",
  registry = true,
  fields = { "ContextHandle context" },
}

role "context" { doc = "A context.", type = "ContextHandle", raw = "CUcontext" }

step "cuh_stream_context" {
  doc = "Gives a stream's context. It asks the driver only about a stream that the layer did not make.",
  returns = "CUresult",
  params = { "CUstream stream", "out CUcontext *context" },
  calls = { "cuStreamGetCtx" },
}
