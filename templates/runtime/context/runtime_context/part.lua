part {
  doc = "The context that the CUDA runtime API would use.",
  parts = { "context" },
}

role "context" { doc = "A context.", type = "ContextHandle", raw = "CUcontext", registry = true }

body "cuh_runtime_context" {
  returns = "CUresult",
  params = { "out ContextHandle *out" },
  calls = { "cuCtxGetCurrent" },
  may_call = {
    "cuCtxGetDevice",
    "cuDevicePrimaryCtxGetState",
    "cuDevicePrimaryCtxRelease",
    "cuDevicePrimaryCtxRetain",
    "cuInit",
  },
}
