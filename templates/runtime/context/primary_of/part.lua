part {
  doc = "The primary context that a library works in, whichever context is current.",
  parts = { "context" },
}

role "context" { doc = "A context.", type = "ContextHandle", raw = "CUcontext", registry = true }

step "cuh_primary_context_of" {
  doc = "Gives the primary context of a context's device. The calling thread's cache keeps it.",
  returns = "CUresult",
  params = { "ContextHandle h_context", "out CUcontext *primary" },
  calls = { "cuCtxGetDevice", "cuDevicePrimaryCtxRetain" },
  any_caller = true,
}
