part {
  doc = "Each thread's cache of primary contexts.",
  offers = {
    "fake_cuCtxFromGreenCtx",
    "fake_cuDeviceGetCount",
    "fake_cuDevicePrimaryCtxRelease",
    "fake_cuDevicePrimaryCtxRetain",
    "fake_cuGreenCtxStreamCreate",
    "fake_cuStreamGetCtx",
  },
}

role "context" { doc = "A context.", type = "ContextHandle", raw = "CUcontext", registry = true }

body "cuh_primary_context_retain" {
  returns = "CUresult",
  params = { "out ContextHandle *out", "int device_id" },
  cached = "cuh_primary_context_cached",
  calls = { "cuDevicePrimaryCtxRetain" },
  release_calls = { "cuDevicePrimaryCtxRelease" },
}

body "cuh_current_context" {
  returns = "CUresult",
  params = { "out ContextHandle *out" },
  calls = { "cuCtxGetCurrent" },
}
