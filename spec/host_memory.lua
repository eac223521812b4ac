handle "HostRegistrationHandle" {
  doc = "CPU memory that is page-locked for as long as the handle lives.",
  raw = "void *",
}

factory "deviceptr_alloc_host_with_flags" {
  doc = "Allocates page-locked CPU memory in a context.",
  returns = "DevicePtrHandle",
  params = { "ContextHandle h_context", "size_t size", "unsigned int flags" },
  context = "h_context",
  create = "cuMemHostAlloc(pointer(out), size, flags)",
}

factory "register_host_memory" {
  doc = "Page-locks CPU memory that the caller has. `owner` can keep that memory alive.",
  returns = "HostRegistrationHandle",
  params = {
    "ContextHandle h_context",
    "void *memory",
    "size_t size",
    "unsigned int flags",
    "OpaqueHandle owner",
  },
  optional = { "owner" },
  context = "h_context",
  create = "cuMemHostRegister(memory, size, flags)",
  raw = "memory",
  keeps = { "owner" },
}
