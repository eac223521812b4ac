handle "NvrtcProgramHandle" {
  doc = "An nvrtcProgram.",
  raw = "void *",
  python = "nvrtc.nvrtcProgram",
}

api "nvrtc" {
  header = "nvrtc.h",
  files = { "libnvrtc.so.13", "libnvrtc.so.12" },
  windows_files = { "nvrtc64_130_0.dll", "nvrtc64_120_0.dll" },
  first_file_needs = 13000,
  status = "nvrtcResult",
  success = "NVRTC_SUCCESS",
  statuses = {
    NVRTC_ERROR_OUT_OF_MEMORY = "CUDA_ERROR_OUT_OF_MEMORY",
    NVRTC_ERROR_INVALID_INPUT = "CUDA_ERROR_INVALID_VALUE",
    NVRTC_ERROR_INVALID_PROGRAM = "CUDA_ERROR_INVALID_HANDLE",
    NVRTC_ERROR_INVALID_OPTION = "CUDA_ERROR_INVALID_VALUE",
  },
  status_name = "nvrtcGetErrorString",
  cython_module = "cuda.bindings.cynvrtc",
}

factory "create_nvrtc_program" {
  doc = "Creates an NVRTC program from its source and that of its headers.",
  returns = "NvrtcProgramHandle",
  params = {
    "const char *source",
    "const char *name",
    "int header_count",
    "const char **headers",
    "const char **header_names",
  },
  optional = { "name", "headers", "header_names" },
  create = "nvrtcCreateProgram(out, source, name, header_count, headers, header_names)",
}

wrap "create_nvrtc_program_handle" {
  doc = "Adopts an NVRTC program.",
  origin = "cuda.core",
  returns = "NvrtcProgramHandle",
  params = { "void *prog" },
  raw = "prog",
  release = "nvrtcDestroyProgram(&raw)",
}

wrap "create_nvrtc_program_handle_with_destroy" {
  doc = "Adopts an object that the nvrtcDestroyProgram at the address `destroy` destroys.",
  returns = "NvrtcProgramHandle",
  params = { "void *prog", "void *destroy" },
  raw = "prog",
  release = { "nvrtcDestroyProgram(&raw)", through = "destroy" },
}

ref "create_nvrtc_program_handle_ref" {
  doc = "Borrows an NVRTC program.",
  origin = "cuda.core",
  returns = "NvrtcProgramHandle",
  params = { "void *prog" },
}
