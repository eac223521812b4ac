handle "MulticastHandle" {
  doc = "An object whose mappings write to the memory of several devices at once.",
  raw = "CUmemGenericAllocationHandle",
}

handle "MulticastBindingHandle" {
  doc = "One device's memory, bound to a multicast object.",
  raw = "CUmemGenericAllocationHandle",
  fields = { "DeallocationStream stream" },
}

factory "create_multicast_handle" {
  doc = "Creates a multicast object.",
  returns = "MulticastHandle",
  params = { "const CUmulticastObjectProp *properties" },
  create = "cuMulticastCreate(out, properties)",
}

status "multicast_add_device" {
  doc = "Adds a device to a multicast object. All must be added before any memory is bound.",
  params = { "MulticastHandle h_multicast", "CUdevice device" },
  call = "cuMulticastAddDevice(h_multicast, device)",
}

factory "bind_multicast_memory" {
  doc = "Binds physical memory, which is on `device`, to a multicast object. The release first waits for `h_stream`.",
  returns = "MulticastBindingHandle",
  params = {
    "MulticastHandle h_multicast",
    "size_t offset",
    "PhysicalMemoryHandle h_memory",
    "size_t memory_offset",
    "size_t size",
    "CUdevice device",
    "StreamHandle h_stream",
  },
  create = "cuMulticastBindMem(h_multicast, offset, h_memory, memory_offset, size, 0)",
  raw = "h_multicast",
  keeps = { stream = "h_stream" },
  release = { "cuh_wait_for_stream(stream)", "cuMulticastUnbind(raw, device, offset, size)" },
}

factory "map_multicast" {
  doc = "Maps a multicast object at an offset in a range, as `map_memory` maps physical memory.",
  returns = "DevicePtrHandle",
  params = {
    "AddressRangeHandle h_range",
    "size_t offset",
    "size_t size",
    "MulticastHandle h_multicast",
    "const CUmemAccessDesc *access",
    "size_t access_count",
    "StreamHandle h_stream",
  },
  create = {
    "cuh_range_part(&address, h_range, h_range.size, offset, size)",
    "cuMemMap(address, size, 0, h_multicast, 0)",
    "cuMemSetAccess(address, size, access, access_count)",
  },
  raw = "address",
  keeps = { "h_multicast" },
}
