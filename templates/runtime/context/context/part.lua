part {
  doc = "Each thread's cache of primary contexts.",
}

role "context" { doc = "A context.", type = "ContextHandle", raw = "CUcontext", registry = true }

body "cuh_primary_context_retain" {
  returns = "CUresult",
  params = { "out ContextHandle *out", "int device_id" },
  amounts_to = "cuDevicePrimaryCtxRetain(out, device_id)",
  cached = "cuh_primary_context_cached",
  calls = { "cuDevicePrimaryCtxRetain" },
  release_calls = { "cuDevicePrimaryCtxRelease" },
}

body "cuh_current_context" {
  returns = "CUresult",
  params = { "out ContextHandle *out" },
  calls = { "cuCtxGetCurrent" },
}
