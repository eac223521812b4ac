api "cufile" {
  header = "cufile.h",
  files = { "libcufile.so.0" },
  status = "CUfileError_t",
  status_field = "err",
  success = "CU_FILE_SUCCESS",
  statuses = { CU_FILE_INVALID_VALUE = "CUDA_ERROR_INVALID_VALUE" },
}

resource "cuFile file" {
  api = "cufile",
  type = "CUfileHandle_t",
  lives_in_context = false,
  needs_hardware = "a file system with GPUDirect Storage",
  made_by = { { "cuFileHandleRegister(out, description)" } },
  ended_by = {
    {
      "cuFileHandleDeregister(it)",
      needs_context = false,
      breaks_capture = false,
      running_work = "spares",
    },
  },
}

resource "cuFile batch" {
  api = "cufile",
  type = "CUfileBatchHandle_t",
  lives_in_context = false,
  needs_hardware = "a file system with GPUDirect Storage",
  made_by = { { "cuFileBatchIOSetUp(out, count)" } },
  ended_by = {
    {
      "cuFileBatchIODestroy(it)",
      needs_context = false,
      breaks_capture = false,
      running_work = "spares",
    },
  },
}

handle "CufileHandle" { doc = "A file.", raw = "CUfileHandle_t" }
handle "CufileBatchHandle" { doc = "A batch of reads and writes.", raw = "CUfileBatchHandle_t" }

factory "register_file" {
  doc = "Registers a file.",
  returns = "CufileHandle",
  params = { "CUfileDescr_t *description" },
  create = "cuFileHandleRegister(out, description)",
}

factory "create_file_batch" {
  doc = "Creates a batch.",
  returns = "CufileBatchHandle",
  params = { "unsigned int count" },
  create = "cuFileBatchIOSetUp(out, count)",
}
