api "cudnn" {
  header = "cudnn.h",
  files = { "libcudnn.so.9" },
  windows_files = { "cudnn64_9.dll" },
  status = "cudnnStatus_t",
  success = "CUDNN_STATUS_SUCCESS",
  statuses = {
    CUDNN_STATUS_NOT_INITIALIZED = "CUDA_ERROR_NOT_INITIALIZED",
    CUDNN_STATUS_BAD_PARAM = "CUDA_ERROR_INVALID_VALUE",
    CUDNN_STATUS_BAD_PARAM_STREAM_MISMATCH = "CUDA_ERROR_INVALID_CONTEXT",
    CUDNN_STATUS_NOT_SUPPORTED = "CUDA_ERROR_NOT_SUPPORTED",
    CUDNN_STATUS_NOT_SUPPORTED_ARCH_MISMATCH = "CUDA_ERROR_NOT_SUPPORTED",
    CUDNN_STATUS_SUBLIBRARY_LOADING_FAILED = "CUDA_ERROR_SHARED_OBJECT_INIT_FAILED",
    -- This is all that it says of a full device.
    CUDNN_STATUS_INTERNAL_ERROR = "CUDA_ERROR_OUT_OF_MEMORY",
    CUDNN_STATUS_INTERNAL_ERROR_HOST_ALLOCATION_FAILED = "CUDA_ERROR_OUT_OF_MEMORY",
    CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED = "CUDA_ERROR_OUT_OF_MEMORY",
  },
  status_name = "cudnnGetErrorString",
}

resource "cuDNN handle" {
  api = "cudnn",
  type = "cudnnHandle_t",
  source = "toolkit 13.0 on driver 580",
  lives_in_context = true,
  made_by = { { "cudnnCreate(out)" } },
  ended_by = {
    {
      "cudnnDestroy(it)",
      needs_context = false,
      wants_context = true,
      breaks_capture = true,
      running_work = "waits",
    },
  },
  reset_by = {},
}

handle "CudnnHandle" {
  doc = "A cuDNN handle.",
  raw = "cudnnHandle_t",
}

factory "acquire_cudnn_handle" {
  doc = "Gives a new or a reused cuDNN handle that works on a stream. Do not change its stream.",
  returns = "CudnnHandle",
  params = { "ContextHandle h_context", "StreamHandle h_stream" },
  context = "h_context",
  create = { "cudnnCreate(out)", "cudnnSetStream(raw, h_stream)" },
  recycles = true,
}

ref "cudnn_handle_ref" {
  doc = "Borrows a cuDNN handle.",
  returns = "CudnnHandle",
  params = { "cudnnHandle_t handle" },
}
