-- The operating system ends it, which a release asks for with the step cuh_descriptor_close.
resource "exported descriptor" {
  type = "int",
  source = "cuda.h",
  use = "use_descriptor",
  made_by = {
    {
      "cuMemExportToShareableHandle(out, memory, type, flags)",
      draws_on = { memory = "physical memory" },
      samples = { type = "CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR" },
    },
    {
      "cuMemPoolExportToShareableHandle(out, pool, type, flags)",
      draws_on = { pool = "memory pool" },
      samples = { type = "CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR" },
    },
  },
  ended_by = {
    {
      "cuh_descriptor_close(it)",
      needs_context = { false, "cuda.h" },
      breaks_capture = { false, "cuda.h" },
      running_work = { "spares", "cuda.h" },
    },
  },
}
