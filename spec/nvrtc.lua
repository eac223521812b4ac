handle "NvrtcProgramHandle" {
  doc = "An nvrtcProgram.",
  raw = "void *",
  python = "nvrtc.nvrtcProgram",
}

library "nvrtcDestroyProgram" {
  files = { "libnvrtc.so.13", "libnvrtc.so.12" },
  takes = "address",
  cython_module = "cuda.bindings.cynvrtc",
}

wrap "create_nvrtc_program_handle" {
  doc = "Adopts an NVRTC program.",
  returns = "NvrtcProgramHandle",
  params = { "void *prog" },
  raw = "prog",
  release = "nvrtcDestroyProgram(&raw)",
}

ref "create_nvrtc_program_handle_ref" {
  doc = "Borrows an NVRTC program.",
  returns = "NvrtcProgramHandle",
  params = { "void *prog" },
}
