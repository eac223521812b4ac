handle "NvJitLinkHandle" {
  doc = "An nvJitLinkHandle.",
  raw = "void *",
}

api "nvjitlink" {
  header = "nvJitLink.h",
  files = { "libnvJitLink.so.13", "libnvJitLink.so.12" },
  windows_files = { "nvJitLink_130_0.dll", "nvJitLink_120_0.dll" },
  first_file_needs = 13000,
  status = "nvJitLinkResult",
  success = "NVJITLINK_SUCCESS",
  statuses = {
    NVJITLINK_ERROR_UNRECOGNIZED_OPTION = "CUDA_ERROR_INVALID_VALUE",
    NVJITLINK_ERROR_MISSING_ARCH = "CUDA_ERROR_INVALID_VALUE",
    NVJITLINK_ERROR_INVALID_INPUT = "CUDA_ERROR_INVALID_VALUE",
  },
  -- Before 12.3 the library is reported to export only versioned names.
  aliases = {
    nvJitLinkCreate = "__nvJitLinkCreate_12_0",
    nvJitLinkDestroy = "__nvJitLinkDestroy_12_0",
  },
  cython_module = "cuda.bindings.cynvjitlink",
}

factory "create_nvjitlink" {
  doc = "Creates an nvJitLink linker. One of the options must name the architecture.",
  returns = "NvJitLinkHandle",
  params = { "uint32_t option_count", "const char **options" },
  create = "nvJitLinkCreate(out, option_count, options)",
}

wrap "create_nvjitlink_handle" {
  doc = "Adopts an nvJitLink linker.",
  origin = "cuda.core",
  returns = "NvJitLinkHandle",
  params = { "void *handle" },
  raw = "handle",
  release = "nvJitLinkDestroy(&raw)",
}

wrap "create_nvjitlink_handle_with_destroy" {
  doc = "Adopts an object that the nvJitLinkDestroy at the address `destroy` destroys.",
  returns = "NvJitLinkHandle",
  params = { "void *handle", "void *destroy" },
  raw = "handle",
  release = { "nvJitLinkDestroy(&raw)", through = "destroy" },
}

ref "create_nvjitlink_handle_ref" {
  doc = "Borrows an nvJitLink linker.",
  origin = "cuda.core",
  returns = "NvJitLinkHandle",
  params = { "void *handle" },
}
