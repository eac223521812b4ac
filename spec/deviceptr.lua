handle "DevicePtrHandle" {
  doc = "A pointer that a device can use, with the stream that it is freed on.",
  raw = "CUdeviceptr",
  role = "device_pointer",
  fields = { "DeallocationStream stream" },
}

factory "deviceptr_alloc_async" {
  doc = "Allocates from the device's current pool, in stream order.",
  origin = "cuda.core",
  returns = "DevicePtrHandle",
  params = { "size_t size", "StreamHandle h_stream" },
  optional = { "h_stream" },
  create = "cuMemAllocAsync(out, size, h_stream)",
  release = "cuMemFreeAsync(raw, stream)",
  release_context = "stream",
  keeps = { stream = "h_stream" },
  tests = { also_with = { h_stream = "get_legacy_stream" } },
}

factory "deviceptr_alloc_from_pool" {
  doc = "Allocates from a pool, in stream order.",
  origin = "cuda.core",
  returns = "DevicePtrHandle",
  params = { "size_t size", "MemoryPoolHandle h_pool", "StreamHandle h_stream" },
  optional = { "h_stream" },
  create = "cuMemAllocFromPoolAsync(out, size, h_pool, h_stream)",
  release = "cuMemFreeAsync(raw, stream)",
  release_context = "stream",
  keeps = { "h_pool", stream = "h_stream" },
  tests = { also_with = { h_stream = "get_per_thread_stream" } },
}

factory "deviceptr_alloc_host" {
  doc = "Allocates page-locked host memory.",
  origin = "cuda.core",
  returns = "DevicePtrHandle",
  params = { "size_t size" },
  create = "cuMemAllocHost(pointer(out), size)",
  release = "cuMemFreeHost(pointer(raw))",
}

status "deviceptr_alloc_raw" {
  doc = "Allocates in a context, and gives a bare pointer that the caller must free.",
  origin = "cuda.core",
  params = { "out CUdeviceptr *ptr", "size_t size", "ContextHandle h_context" },
  context = "h_context",
  call = { "cuMemAlloc(ptr, size)", undo = "cuMemFree(*ptr)" },
}

ref "deviceptr_create_ref" {
  doc = "Borrows a pointer.",
  origin = "cuda.core",
  returns = "DevicePtrHandle",
  params = { "CUdeviceptr ptr" },
}

wrap "deviceptr_create_with_owner" {
  doc = "Wraps a pointer into memory that a host object owns.",
  origin = "cuda.core",
  returns = "DevicePtrHandle",
  params = { "CUdeviceptr ptr", "HostObject owner" },
  raw = "ptr",
  no_release = "Its owner frees it.",
  keeps = { "owner" },
  borrows_without = "owner",
}

callback "MRDeallocCallback" {
  doc = "Gives memory back to a host's allocator. The stream is only lent.",
  role = "deallocator",
  params = { "HostObject mr", "CUdeviceptr ptr", "size_t size", "StreamHandle stream" },
}

wrap "deviceptr_create_with_deallocator" {
  doc = "Wraps a pointer that `callback` gives back to its owner.",
  returns = "DevicePtrHandle",
  params = { "CUdeviceptr ptr", "size_t size", "HostObject owner", "MRDeallocCallback callback" },
  optional = { "owner", "callback" },
  raw = "ptr",
  release = "cuh_deallocator_run(callback, owner, raw, size, stream)",
  release_context = "stream",
  keeps = { "owner" },
}

wrap "deviceptr_create_with_callback" {
  doc = "Wraps a pointer that `callback` gives back, whether or not there is an owner.",
  returns = "DevicePtrHandle",
  params = { "CUdeviceptr ptr", "size_t size", "HostObject owner", "MRDeallocCallback callback" },
  optional = { "owner" },
  raw = "ptr",
  release = "cuh_deallocator_run(callback, owner, raw, size, stream)",
  release_context = "stream",
  keeps = { "owner" },
}

wrap "deviceptr_create_with_mr" {
  doc = "Wraps a pointer that the callback which is registered now will give back to `mr`.",
  origin = "cuda.core",
  returns = "DevicePtrHandle",
  params = { "CUdeviceptr ptr", "size_t size", "HostObject mr" },
  raw = "ptr",
  stores = { callback = "cuh_deallocator_registered()" },
  release = "cuh_deallocator_run(callback, mr, raw, size, stream)",
  release_context = "stream",
  keeps = { "mr" },
  borrows_without = "mr",
}

procedure "register_mr_dealloc_callback" {
  doc = "Sets the callback of the pointers that are made with a memory resource from now on; null removes it.",
  origin = "cuda.core",
  params = { "MRDeallocCallback cb" },
  optional = { "cb" },
  body = "cuh_deallocator_register",
}

factory "deviceptr_import_ipc" {
  doc = "Imports another process's pool allocation, or gives the live import of the same export.",
  origin = "cuda.core",
  returns = "DevicePtrHandle",
  params = { "MemoryPoolHandle h_pool", "const void *export_data", "StreamHandle h_stream" },
  optional = { "h_stream" },
  body = "cuh_deviceptr_import",
  release_context = "stream",
  keeps = { "h_pool", stream = "h_stream" },
  tests = { also_with = { h_stream = "get_legacy_stream" } },
}

accessor "deallocation_stream" {
  doc = "Gives the stream that a pointer will be freed on.",
  origin = "cuda.core",
  returns = "StreamHandle",
  params = { "DevicePtrHandle h" },
  field = "stream",
}

status "set_deallocation_stream" {
  doc = "Changes the stream that a pointer will be freed on. No other thread may be reading it.",
  origin = "cuda.core",
  params = { "DevicePtrHandle h", "StreamHandle h_stream" },
  optional = { "h_stream" },
  body = "cuh_deviceptr_set_stream",
  tests = { also_with = { h_stream = "get_legacy_stream" } },
}
