handle "PhysicalMemoryHandle" {
  doc = "Device memory that has no address yet.",
  raw = "CUmemGenericAllocationHandle",
}

handle "AddressRangeHandle" {
  doc = "Reserved addresses with no memory behind them yet.",
  raw = "CUdeviceptr",
}

factory "create_physical_memory" {
  doc = "Allocates physical memory.",
  returns = "PhysicalMemoryHandle",
  params = { "size_t size", "const CUmemAllocationProp *properties" },
  create = "cuMemCreate(out, size, properties, 0)",
  release = "cuMemRelease(raw)",
}

factory "reserve_address_range" {
  doc = "Reserves a range of addresses.",
  returns = "AddressRangeHandle",
  params = { "size_t size", "size_t alignment" },
  create = "cuMemAddressReserve(out, size, alignment, 0, 0)",
  release = "cuMemAddressFree(raw, size)",
}

factory "map_memory" {
  doc = "Maps physical memory at the start of a range.",
  returns = "DevicePtrHandle",
  params = { "AddressRangeHandle h_range", "size_t size", "PhysicalMemoryHandle h_memory" },
  raw = "h_range",
  create = "cuMemMap(h_range, size, 0, h_memory, 0)",
  release = "cuMemUnmap(raw, size)",
  keeps = { "h_range", "h_memory" },
}

status "set_memory_access" {
  doc = "Lets a device use a mapping.",
  params = { "DevicePtrHandle h_mapping", "size_t size", "const CUmemAccessDesc *access" },
  call = "cuMemSetAccess(h_mapping, size, access, 1)",
  samples = { h_mapping = "map_memory" },
}
