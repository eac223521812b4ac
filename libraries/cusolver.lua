api "cusolver" {
  header = "cusolverDn.h",
  files = { "libcusolver.so.12", "libcusolver.so.11" },
  windows_files = { "cusolver64_12.dll", "cusolver64_11.dll" },
  first_file_needs = 13000,
  status = "cusolverStatus_t",
  success = "CUSOLVER_STATUS_SUCCESS",
  statuses = {
    CUSOLVER_STATUS_NOT_INITIALIZED = "CUDA_ERROR_NOT_INITIALIZED",
    CUSOLVER_STATUS_ALLOC_FAILED = "CUDA_ERROR_OUT_OF_MEMORY",
    -- This is all that it says of a full device.
    CUSOLVER_STATUS_INTERNAL_ERROR = "CUDA_ERROR_OUT_OF_MEMORY",
    CUSOLVER_STATUS_INVALID_VALUE = "CUDA_ERROR_INVALID_VALUE",
    CUSOLVER_STATUS_ARCH_MISMATCH = "CUDA_ERROR_NOT_SUPPORTED",
    CUSOLVER_STATUS_NOT_SUPPORTED = "CUDA_ERROR_NOT_SUPPORTED",
  },
}

resource "cuSOLVER dense handle" {
  api = "cusolver",
  type = "cusolverDnHandle_t",
  source = "toolkit 13.0 on driver 580",
  lives_in_context = true,
  made_by = { { "cusolverDnCreate(out)" } },
  ended_by = {
    {
      "cusolverDnDestroy(it)",
      needs_context = false,
      wants_context = true,
      breaks_capture = "always",
      running_work = "waits",
    },
  },
  reset_by = {
    "cusolverDnSetDeterministicMode(it, CUSOLVER_DETERMINISTIC_RESULTS)",
    "cusolverDnSetMathMode(it, CUSOLVER_DEFAULT_MATH)",
    "cusolverDnSetEmulationStrategy(it, CUDA_EMULATION_STRATEGY_DEFAULT)",
    "cusolverDnSetEmulationSpecialValuesSupport(it, CUDA_EMULATION_SPECIAL_VALUES_SUPPORT_DEFAULT)",
    "cusolverDnSetFixedPointEmulationMantissaControl(it, CUDA_EMULATION_MANTISSA_CONTROL_DYNAMIC)",
    "cusolverDnSetFixedPointEmulationMaxMantissaBitCount(it, 0)",
    "cusolverDnSetFixedPointEmulationMantissaBitOffset(it, 0)",
  },
}

handle "CusolverHandle" {
  doc = "A handle of cuSOLVER's dense solvers.",
  raw = "cusolverDnHandle_t",
}

factory "acquire_cusolver_handle" {
  doc = "Gives a new or a reused cuSOLVER dense handle that works on a stream, with every setting at its default. Do not change its stream.",
  returns = "CusolverHandle",
  params = { "ContextHandle h_context", "StreamHandle h_stream" },
  context = "h_context",
  create = { "cusolverDnCreate(out)", "cusolverDnSetStream(raw, h_stream)" },
  recycles = true,
}

ref "cusolver_handle_ref" {
  doc = "Borrows a cuSOLVER dense handle.",
  returns = "CusolverHandle",
  params = { "cusolverDnHandle_t handle" },
}
