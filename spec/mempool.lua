handle "MemoryPoolHandle" {
  doc = "A pool for stream-ordered allocation.",
  raw = "CUmemoryPool",
  role = "memory_pool",
  registry = true,
}

factory "create_mempool_handle" {
  doc = "Creates a memory pool.",
  origin = "cuda.core",
  returns = "MemoryPoolHandle",
  params = { "const CUmemPoolProps *props" },
  create = { "cuMemPoolCreate(out, props)", "cuh_mempool_reset_access(raw, props)" },
  release = "cuMemPoolDestroy(raw)",
}

factory "create_mempool_handle_ipc" {
  doc = "Imports another process's pool. The descriptor stays the caller's, and a second import gives the same handle.",
  origin = "cuda.core",
  returns = "MemoryPoolHandle",
  params = { "int fd", "CUmemAllocationHandleType handle_type" },
  create = "cuMemPoolImportFromShareableHandle(out, pointer(fd), handle_type, 0)",
  release = "cuMemPoolDestroy(raw)",
}

factory "get_device_mempool" {
  doc = "Gives a device's current pool, asking the driver each time. It is borrowed unless the layer owns it.",
  origin = "cuda.core",
  returns = "MemoryPoolHandle",
  params = { "int device_id" },
  create = "cuDeviceGetMemPool(out, device_id)",
  borrowed = true,
}

ref "create_mempool_handle_ref" {
  doc = "Gives the registered handle of a memory pool, or else borrows it.",
  origin = "cuda.core",
  returns = "MemoryPoolHandle",
  params = { "CUmemoryPool pool" },
}
