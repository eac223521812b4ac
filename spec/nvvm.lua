handle "NvvmProgramHandle" {
  doc = "An nvvmProgram.",
  raw = "void *",
}

library "nvvmDestroyProgram" {
  files = { "libnvvm.so.4" },
  takes = "address",
  cython_module = "cuda.bindings.cynvvm",
}

wrap "create_nvvm_program_handle" {
  doc = "Adopts an NVVM program.",
  returns = "NvvmProgramHandle",
  params = { "void *prog" },
  raw = "prog",
  release = "nvvmDestroyProgram(&raw)",
}

ref "create_nvvm_program_handle_ref" {
  doc = "Borrows an NVVM program.",
  returns = "NvvmProgramHandle",
  params = { "void *prog" },
}
