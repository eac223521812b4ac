api "cublas" {
  header = "cublas_v2.h",
  files = { "libcublas.so.13", "libcublas.so.12" },
  windows_files = { "cublas64_13.dll", "cublas64_12.dll" },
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
  status_name = "cublasGetStatusName",
}

-- Setting its stream, as every factory does, also takes any workspace away.
resource "cuBLAS handle" {
  api = "cublas",
  type = "cublasHandle_t",
  source = "toolkit 13.0 on driver 580",
  lives_in_context = true,
  made_by = { { "cublasCreate_v2(out)" } },
  ended_by = {
    {
      "cublasDestroy_v2(it)",
      needs_context = false,
      wants_context = true,
      breaks_capture = "always",
      running_work = "waits",
    },
  },
  reset_by = {
    "cublasSetPointerMode_v2(it, CUBLAS_POINTER_MODE_HOST)",
    "cublasSetMathMode(it, CUBLAS_DEFAULT_MATH)",
    "cublasSetAtomicsMode(it, CUBLAS_ATOMICS_NOT_ALLOWED)",
    "cublasSetSmCountTarget(it, 0)",
    "cublasSetEmulationStrategy(it, CUBLAS_EMULATION_STRATEGY_DEFAULT)",
    "cublasSetEmulationSpecialValuesSupport(it, CUDA_EMULATION_SPECIAL_VALUES_SUPPORT_DEFAULT)",
    "cublasSetFixedPointEmulationMantissaControl(it, CUDA_EMULATION_MANTISSA_CONTROL_DYNAMIC)",
    "cublasSetFixedPointEmulationMaxMantissaBitCount(it, 0)",
    "cublasSetFixedPointEmulationMantissaBitOffset(it, 0)",
    "cublasSetFixedPointEmulationMantissaBitCountPointer(it, NULL)",
  },
}

handle "CublasHandle" {
  doc = "A cuBLAS handle.",
  raw = "cublasHandle_t",
}

factory "acquire_cublas_handle" {
  doc = "Gives a new or a reused cuBLAS handle that works on a stream, with every setting at its default. Do not change its stream.",
  returns = "CublasHandle",
  params = { "ContextHandle h_context", "StreamHandle h_stream" },
  context = "h_context",
  create = { "cublasCreate_v2(out)", "cublasSetStream_v2(raw, h_stream)" },
  recycles = true,
}

factory "acquire_cublas_handle_with_workspace" {
  doc = "As acquire_cublas_handle, with a workspace. That stays alive until the handle's work is done.",
  returns = "CublasHandle",
  params = {
    "ContextHandle h_context",
    "StreamHandle h_stream",
    "DevicePtrHandle h_workspace",
    "size_t workspace_size",
  },
  context = "h_context",
  create = {
    "cublasCreate_v2(out)",
    "cublasSetStream_v2(raw, h_stream)",
    "cublasSetWorkspace_v2(raw, pointer(h_workspace), workspace_size)",
  },
  recycles = true,
}

ref "cublas_handle_ref" {
  doc = "Borrows a cuBLAS handle.",
  returns = "CublasHandle",
  params = { "cublasHandle_t handle" },
}
