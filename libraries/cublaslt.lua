api "cublaslt" {
  header = "cublasLt.h",
  files = { "libcublasLt.so.13", "libcublasLt.so.12" },
  windows_files = { "cublasLt64_13.dll", "cublasLt64_12.dll" },
  first_file_needs = 13000,
  status = "cublasStatus_t",
  success = "CUBLAS_STATUS_SUCCESS",
  statuses = {
    CUBLAS_STATUS_NOT_INITIALIZED = "CUDA_ERROR_NOT_INITIALIZED",
    CUBLAS_STATUS_ALLOC_FAILED = "CUDA_ERROR_OUT_OF_MEMORY",
    CUBLAS_STATUS_INVALID_VALUE = "CUDA_ERROR_INVALID_VALUE",
    CUBLAS_STATUS_ARCH_MISMATCH = "CUDA_ERROR_NOT_SUPPORTED",
    CUBLAS_STATUS_NOT_SUPPORTED = "CUDA_ERROR_NOT_SUPPORTED",
  },
  status_name = "cublasLtGetStatusName",
}

resource "cuBLASLt handle" {
  api = "cublaslt",
  type = "cublasLtHandle_t",
  source = "toolkit 13.0 on driver 580",
  lives_in_context = true,
  made_twice = "same",
  made_by = { { "cublasLtCreate(out)" } },
  ended_by = {
    {
      "cublasLtDestroy(it)",
      needs_context = false,
      wants_context = true,
      breaks_capture = "always",
      running_work = "waits",
    },
  },
  reset_by = {},
}

handle "CublasLtHandle" {
  doc = "A cuBLASLt handle.",
  raw = "cublasLtHandle_t",
}

factory "acquire_cublaslt_handle" {
  doc = "Gives a new or a reused cuBLASLt handle. Pass the same stream to every call that takes it.",
  returns = "CublasLtHandle",
  params = { "ContextHandle h_context", "StreamHandle h_stream" },
  context = "h_context",
  create = "cublasLtCreate(out)",
  recycles = true,
}

ref "cublaslt_handle_ref" {
  doc = "Borrows a cuBLASLt handle.",
  returns = "CublasLtHandle",
  params = { "cublasLtHandle_t handle" },
}
