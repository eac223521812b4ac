resource "multicast binding" {
  type = "CUmemGenericAllocationHandle",
  source = "cuda.h",
  is_attachment = true,
  needs_devices = 2,
  made_by = {
    {
      "cuMulticastBindMem(it, offset, memory, memory_offset, size, flags)",
      parents = { it = "multicast object", memory = "physical memory" },
    },
    {
      "cuMulticastBindMem(it, device, offset, memory, memory_offset, size, flags)",
      parents = { it = "multicast object", memory = "physical memory" },
    },
    {
      "cuMulticastBindAddr(it, offset, address, size, flags)",
      parents = { it = "multicast object", address = "mapping" },
    },
    {
      "cuMulticastBindAddr(it, device, offset, address, size, flags)",
      parents = { it = "multicast object", address = "mapping" },
    },
  },
  ended_by = {
    {
      "cuMulticastUnbind(it, device, offset, size)",
      needs_context = { false, "assumed" },
      breaks_capture = { true, "assumed" },
      running_work = { "pulls", "assumed" },
    },
  },
}
