handle "NvrtcProgramHandle" {
  doc = "An nvrtcProgram.",
  raw = "void *",
  python = "nvrtc.nvrtcProgram",
}

library "nvrtcDestroyProgram" {
  files = { "libnvrtc.so.13", "libnvrtc.so.12" },
  windows_files = { "nvrtc64_130_0.dll", "nvrtc64_120_0.dll" },
  takes = "address",
  cython_module = "cuda.bindings.cynvrtc",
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
  doc = "Adopts an object that the nvrtcDestroyProgram at the address `destroy` ends.",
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
