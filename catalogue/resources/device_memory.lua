resource "device memory" {
  type = "CUdeviceptr",
  source = "driver 580",
  is_memory = true,
  lives_in_context = true,
  use = "use_memory",
  made_by = {
    { "cuMemAlloc(out, size)" },
    {
      "cuMemAllocPitch(out, pitch, size, height, element_size)",
      samples = { size = "4096", height = "512", element_size = "4" },
    },
    {
      "cuMemAllocManaged(out, size, flags)",
      samples = { size = "4096", flags = "CU_MEM_ATTACH_GLOBAL" },
    },
  },
  lent_by = {
    { "cuMemGetAddressRange(out, bytes, address)", parents = { address = "device memory" } },
    { "cuMemHostGetDevicePointer(out, address, flags)" },
  },
  ended_by = {
    {
      "cuMemFree(it)",
      needs_context = false,
      breaks_capture = true,
      running_work = "waits",
    },
  },
}
