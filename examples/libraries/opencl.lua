api "opencl" {
  header = "CL/cl.h",
  files = { "libOpenCL.so.1" },
  status = "cl_int",
  success = "CL_SUCCESS",
  statuses = {
    CL_OUT_OF_HOST_MEMORY = "CUDA_ERROR_OUT_OF_MEMORY",
    CL_INVALID_VALUE = "CUDA_ERROR_INVALID_VALUE",
  },
  null_result = "CUDA_ERROR_UNKNOWN",
  status_parameter = true,
}

resource "OpenCL context" {
  api = "opencl",
  type = "cl_context",
  lives_in_context = false,
  made_by = {
    {
      "out = clCreateContextFromType(properties, type, notify, data)",
      samples = { type = "CL_DEVICE_TYPE_GPU" },
    },
  },
  ended_by = {
    {
      "clReleaseContext(it)",
      needs_context = false,
      breaks_capture = false,
      running_work = "spares",
    },
  },
}

resource "OpenCL buffer" {
  api = "opencl",
  type = "cl_mem",
  lives_in_context = false,
  made_by = {
    {
      "out = clCreateBuffer(context, flags, size, host)",
      parents = { context = "OpenCL context" },
    },
  },
  ended_by = {
    {
      "clReleaseMemObject(it)",
      needs_context = false,
      breaks_capture = false,
      running_work = "spares",
    },
  },
}

handle "ClContextHandle" { doc = "A context.", raw = "cl_context" }
handle "ClBufferHandle" { doc = "A buffer.", raw = "cl_mem" }

factory "create_cl_context" {
  doc = "Creates a context on the GPUs.",
  returns = "ClContextHandle",
  params = { "const cl_context_properties *properties" },
  optional = { "properties" },
  create = "out = clCreateContextFromType(properties, CL_DEVICE_TYPE_GPU, NULL, NULL)",
}

factory "create_cl_buffer" {
  doc = "Creates a buffer.",
  returns = "ClBufferHandle",
  params = { "ClContextHandle h_context", "size_t size" },
  create = "out = clCreateBuffer(h_context, CL_MEM_READ_WRITE, size, NULL)",
}
