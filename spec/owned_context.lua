-- CUDA 12 selects an older variant by default.
driver "cuCtxCreate" { version = 12050 }

factory "create_context_handle" {
  doc = "Creates a context of its own on a device, and leaves the caller's current context as it was.",
  returns = "ContextHandle",
  params = { "unsigned int flags", "CUdevice device" },
  create = { "cuCtxCreate(out, NULL, flags, device)", "cuCtxPopCurrent(NULL)" },
}
