handle "PhysicalMemoryHandle" {
  doc = "Device memory that has no address yet.",
  raw = "CUmemGenericAllocationHandle",
}

handle "AddressRangeHandle" {
  doc = "Reserved addresses, with no memory behind them yet.",
  raw = "CUdeviceptr",
  fields = { "size_t size" },
}

factory "create_physical_memory" {
  doc = "Allocates physical memory.",
  returns = "PhysicalMemoryHandle",
  params = { "size_t size", "const CUmemAllocationProp *properties" },
  create = "cuMemCreate(out, size, properties, 0)",
}

factory "export_physical_memory" {
  doc = "Gives a descriptor through which another process can import physical memory.",
  returns = "FileDescriptorHandle",
  params = { "PhysicalMemoryHandle h_memory" },
  create = "cuMemExportToShareableHandle(out, h_memory, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, 0)",
}

factory "import_physical_memory" {
  doc = "Imports physical memory. The descriptor stays the caller's.",
  returns = "PhysicalMemoryHandle",
  params = { "int fd" },
  create = "cuMemImportFromShareableHandle(out, pointer(fd), CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR)",
}

factory "reserve_address_range" {
  doc = "Reserves a range of addresses, at `wanted` if that is not zero and is free.",
  returns = "AddressRangeHandle",
  params = { "size_t size", "size_t alignment", "CUdeviceptr wanted" },
  create = "cuMemAddressReserve(out, size, alignment, wanted, 0)",
  stores = { size = "size" },
}

accessor "get_address_range_size" {
  doc = "Gives the size of a range in bytes.",
  returns = "size_t",
  params = { "AddressRangeHandle h" },
  field = "size",
}

factory "map_memory" {
  doc = "Maps physical memory at an offset in a range, and gives devices access. The release first waits for the deallocation stream, which starts as `h_stream`.",
  returns = "DevicePtrHandle",
  params = {
    "AddressRangeHandle h_range",
    "size_t offset",
    "size_t size",
    "PhysicalMemoryHandle h_memory",
    "const CUmemAccessDesc *access",
    "size_t access_count",
    "StreamHandle h_stream",
  },
  create = {
    "cuh_range_part(&address, h_range, h_range.size, offset, size)",
    "cuMemMap(address, size, 0, h_memory, 0)",
    "cuMemSetAccess(address, size, access, access_count)",
  },
  raw = "address",
  keeps = { "h_memory" },
  tests = { also_with = { h_stream = "get_legacy_stream" } },
}
