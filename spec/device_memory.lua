factory "deviceptr_alloc" {
  doc = "Allocates device memory in a context. Its release waits for all work on the device.",
  returns = "DevicePtrHandle",
  params = { "ContextHandle h_context", "size_t size" },
  context = "h_context",
  create = "cuMemAlloc(out, size)",
}

factory "deviceptr_alloc_managed" {
  doc = "Allocates managed memory in a context.",
  returns = "DevicePtrHandle",
  params = { "ContextHandle h_context", "size_t size", "unsigned int flags" },
  context = "h_context",
  create = "cuMemAllocManaged(out, size, flags)",
}

factory "deviceptr_alloc_pitched" {
  doc = "Allocates rows of device memory, and gives the distance from one row to the next in `pitch`.",
  returns = "DevicePtrHandle",
  params = {
    "ContextHandle h_context",
    "size_t width",
    "size_t height",
    "unsigned int element_size",
    "out size_t *pitch",
  },
  context = "h_context",
  create = "cuMemAllocPitch(out, pitch, width, height, element_size)",
}

factory "deviceptr_open_ipc" {
  doc = "Opens device memory that another process exported with cuIpcGetMemHandle.",
  returns = "DevicePtrHandle",
  params = { "ContextHandle h_context", "const CUipcMemHandle *ipc_handle", "unsigned int flags" },
  context = "h_context",
  create = "cuIpcOpenMemHandle(out, *ipc_handle, flags)",
}
