handle "NvvmProgramHandle" {
  doc = "An nvvmProgram.",
  raw = "void *",
}

api "nvvm" {
  header = "nvvm.h",
  files = { "libnvvm.so.4" },
  windows_files = { "nvvm64_40_0.dll" },
  status = "nvvmResult",
  success = "NVVM_SUCCESS",
  statuses = {
    NVVM_ERROR_OUT_OF_MEMORY = "CUDA_ERROR_OUT_OF_MEMORY",
    NVVM_ERROR_INVALID_INPUT = "CUDA_ERROR_INVALID_VALUE",
    NVVM_ERROR_INVALID_PROGRAM = "CUDA_ERROR_INVALID_HANDLE",
  },
  status_name = "nvvmGetErrorString",
  include_folder = "nvvm/include",
  cython_module = "cuda.bindings.cynvvm",
}

wrap "create_nvvm_program_handle" {
  doc = "Adopts an NVVM program.",
  origin = "cuda.core",
  returns = "NvvmProgramHandle",
  params = { "void *prog" },
  raw = "prog",
  release = "nvvmDestroyProgram(&raw)",
}

wrap "create_nvvm_program_handle_with_destroy" {
  doc = "Adopts an object that the nvvmDestroyProgram at the address `destroy` destroys.",
  returns = "NvvmProgramHandle",
  params = { "void *prog", "void *destroy" },
  raw = "prog",
  release = { "nvvmDestroyProgram(&raw)", through = "destroy" },
}

ref "create_nvvm_program_handle_ref" {
  doc = "Borrows an NVVM program.",
  origin = "cuda.core",
  returns = "NvvmProgramHandle",
  params = { "void *prog" },
}
