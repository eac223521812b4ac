api "cudart" {
  header = "cuda_runtime_api.h",
  files = { "libcudart.so.13", "libcudart.so.12" },
  first_file_needs = 13000,
  status = "cudaError_t",
  success = "cudaSuccess",
  statuses = {
    cudaErrorMemoryAllocation = "CUDA_ERROR_OUT_OF_MEMORY",
    cudaErrorInvalidValue = "CUDA_ERROR_INVALID_VALUE",
    cudaErrorLaunchOutOfResources = "CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES",
  },
  status_name = "cudaGetErrorName",
}

resource "runtime stream" {
  api = "cudart",
  type = "cudaStream_t",
  lives_in_context = true,
  made_by = { { "cudaStreamCreateWithFlags(out, flags)" } },
  ended_by = {
    {
      "cudaStreamDestroy(it)",
      needs_context = false,
      breaks_capture = false,
      running_work = "spares",
    },
  },
}

resource "runtime memory" {
  api = "cudart",
  type = "void *",
  is_memory = true,
  lives_in_context = true,
  made_by = { { "cudaMalloc(out, size)" } },
  ended_by = {
    { "cudaFree(it)", needs_context = false, breaks_capture = true, running_work = "waits" },
  },
}

handle "RuntimeStreamHandle" { doc = "A stream.", raw = "cudaStream_t" }
handle "RuntimeMemoryHandle" { doc = "Device memory.", raw = "void *" }

factory "create_runtime_stream" {
  doc = "Creates a stream that does not wait for the legacy stream.",
  returns = "RuntimeStreamHandle",
  params = { "ContextHandle h_context" },
  create = "cudaStreamCreateWithFlags(out, cudaStreamNonBlocking)",
}

factory "allocate_runtime_memory" {
  doc = "Allocates device memory.",
  returns = "RuntimeMemoryHandle",
  params = { "ContextHandle h_context", "size_t size" },
  create = "cudaMalloc(out, size)",
}
