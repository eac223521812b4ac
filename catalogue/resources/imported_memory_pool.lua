-- Every destroy of one fails while a pointer that was imported from it lives.
resource "imported memory pool" {
  type = "CUmemoryPool",
  source = "driver 580",
  made_twice = "one_owner",
  outlasts_frees = true,
  use = "use_imported_pool",
  made_by = {
    {
      "cuMemPoolImportFromShareableHandle(out, handle, type, flags)",
      samples = {
        handle = "(void *)(intptr_t)sample_exported_pool()",
        type = "CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR",
      },
    },
  },
  ended_by = {
    {
      "cuMemPoolDestroy(it)",
      needs_context = false,
      breaks_capture = true,
      running_work = "spares",
    },
  },
}
