handle "MemoryPoolHandle" {
  doc = "A pool for stream-ordered allocation.",
  raw = "CUmemoryPool",
  role = "memory_pool",
  fields = { "int owning_device = -1" },
}

driver "cuMemPoolDestroy" { breaks_capture = true }
driver "cuMemPoolSetAccess" { breaks_capture = true }

factory "create_mempool_handle" {
  doc = "Creates a memory pool.",
  returns = "MemoryPoolHandle",
  params = { "const CUmemPoolProps *props" },
  create = "cuMemPoolCreate(out, props)",
  stores = { owning_device = "cuh_mempool_owning_device(props)" },
  release = { "cuh_mempool_revoke_access(raw, owning_device)", "cuMemPoolDestroy(raw)" },
}

factory "create_mempool_handle_ipc" {
  doc = "Imports another process's pool. The descriptor stays the caller's.",
  returns = "MemoryPoolHandle",
  params = { "int fd", "CUmemAllocationHandleType handle_type" },
  create = "cuMemPoolImportFromShareableHandle(out, pointer(fd), handle_type, 0)",
  release = { "cuh_mempool_revoke_access(raw, owning_device)", "cuMemPoolDestroy(raw)" },
}

factory "get_device_mempool" {
  doc = "Borrows a device's current pool, asking the driver each time.",
  returns = "MemoryPoolHandle",
  params = { "int device_id" },
  create = "cuDeviceGetMemPool(out, device_id)",
  borrowed = true,
}

ref "create_mempool_handle_ref" {
  doc = "Borrows a memory pool.",
  returns = "MemoryPoolHandle",
  params = { "CUmemoryPool pool" },
}
