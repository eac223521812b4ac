resource "physical memory" {
  type = "CUmemGenericAllocationHandle",
  source = "driver 580",
  use = "use_physical_memory",
  made_by = {
    {
      "cuMemCreate(out, size, properties, flags)",
      samples = { properties = "sample_memory_properties()" },
    },
    {
      "cuMemImportFromShareableHandle(out, handle, type)",
      samples = {
        handle = "(void *)(intptr_t)sample_exported_physical_memory()",
        type = "CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR",
      },
    },
    {
      "cuMemRetainAllocationHandle(out, address)",
      made_twice = "same",
      samples = { address = "sample_mapped_address()" },
    },
  },
  ended_by = {
    {
      "cuMemRelease(it)",
      needs_context = false,
      breaks_capture = false,
      running_work = "spares",
    },
  },
}
