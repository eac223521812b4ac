api "cufft" {
  header = "cufft.h",
  header_macro = "CUFFT_VER_MAJOR",
  files = { "libcufft.so.12", "libcufft.so.11" },
  windows_files = { "cufft64_12.dll", "cufft64_11.dll" },
  first_file_needs = 13000,
  status = "cufftResult",
  success = "CUFFT_SUCCESS",
  statuses = {
    CUFFT_INVALID_PLAN = "CUDA_ERROR_INVALID_HANDLE",
    CUFFT_ALLOC_FAILED = "CUDA_ERROR_OUT_OF_MEMORY",
    -- This is all that it says of a full device.
    CUFFT_INTERNAL_ERROR = "CUDA_ERROR_OUT_OF_MEMORY",
    CUFFT_INVALID_TYPE = "CUDA_ERROR_INVALID_VALUE",
    CUFFT_INVALID_VALUE = "CUDA_ERROR_INVALID_VALUE",
    CUFFT_INVALID_SIZE = "CUDA_ERROR_INVALID_VALUE",
    CUFFT_SETUP_FAILED = "CUDA_ERROR_NOT_INITIALIZED",
    CUFFT_INVALID_DEVICE = "CUDA_ERROR_INVALID_DEVICE",
    CUFFT_NOT_IMPLEMENTED = "CUDA_ERROR_NOT_SUPPORTED",
    CUFFT_NOT_SUPPORTED = "CUDA_ERROR_NOT_SUPPORTED",
  },
}

resource "cuFFT plan" {
  api = "cufft",
  type = "cufftHandle",
  source = "toolkit 13.0 on driver 580",
  lives_in_context = true,
  made_by = {
    {
      "cufftPlan1d(out, length, type, batch)",
      samples = { length = "4096", type = "CUFFT_R2C", batch = "64" },
    },
    {
      "cufftPlanMany(out, rank, lengths, input_shape, input_stride, input_distance, output_shape, output_stride, output_distance, type, batch)",
      samples = {
        rank = "1",
        lengths = "(int[]){64}",
        input_shape = "NULL",
        output_shape = "NULL",
        type = "CUFFT_C2C",
        batch = "1",
      },
    },
    { "cufftCreate(out)" },
  },
  ended_by = {
    {
      "cufftDestroy(it)",
      needs_context = false,
      wants_context = true,
      breaks_capture = true,
      running_work = "waits",
    },
  },
}

handle "CufftPlanHandle" {
  doc = "A cuFFT plan.",
  raw = "cufftHandle",
}

factory "create_cufft_plan_1d" {
  doc = "Plans a batch of one-dimensional transforms on a stream. Its type is a cufftType. It refuses a stream that is capturing.",
  returns = "CufftPlanHandle",
  params = {
    "ContextHandle h_context",
    "StreamHandle h_stream",
    "int length",
    "cufftType type",
    "int batch",
  },
  create = {
    "cuh_refuse_capture(h_stream)",
    "cufftPlan1d(out, length, type, batch)",
    "cufftSetStream(raw, h_stream)",
  },
}

factory "create_cufft_plan_1d_with_work_area" {
  doc = "As create_cufft_plan_1d, with the caller's work area. That must have the `work_size` bytes that the plan turns out to need, which cufftEstimate1d foretells.",
  returns = "CufftPlanHandle",
  params = {
    "ContextHandle h_context",
    "StreamHandle h_stream",
    "int length",
    "cufftType type",
    "int batch",
    "DevicePtrHandle h_work_area",
    "out size_t *work_size",
  },
  create = {
    "cuh_refuse_capture(h_stream)",
    "cufftCreate(out)",
    "cufftSetAutoAllocation(raw, 0)",
    "cufftMakePlan1d(raw, length, type, batch, work_size)",
    "cufftSetWorkArea(raw, pointer(h_work_area))",
    "cufftSetStream(raw, h_stream)",
  },
  tests = { samples = { length = 64, type = "CUFFT_C2C", batch = 1 } },
}

factory "create_cufft_plan_many" {
  doc = "Plans transforms of any rank and layout on a stream, with the arguments of cufftPlanMany. It refuses a stream that is capturing.",
  returns = "CufftPlanHandle",
  params = {
    "ContextHandle h_context",
    "StreamHandle h_stream",
    "int rank",
    "int *lengths",
    "int *input_shape",
    "int input_stride",
    "int input_distance",
    "int *output_shape",
    "int output_stride",
    "int output_distance",
    "cufftType type",
    "int batch",
  },
  optional = { "input_shape", "output_shape" },
  create = {
    "cuh_refuse_capture(h_stream)",
    "cufftPlanMany(out, rank, lengths, input_shape, input_stride, input_distance, output_shape, output_stride, output_distance, type, batch)",
    "cufftSetStream(raw, h_stream)",
  },
}

ref "cufft_plan_ref" {
  doc = "Borrows a cuFFT plan.",
  returns = "CufftPlanHandle",
  params = { "cufftHandle plan" },
}
