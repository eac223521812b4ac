handle "NvJitLinkHandle" {
  doc = "An nvJitLinkHandle.",
  raw = "void *",
}

library "nvJitLinkDestroy" {
  files = { "libnvJitLink.so.13", "libnvJitLink.so.12" },
  windows_files = { "nvJitLink_130_0.dll", "nvJitLink_120_0.dll" },
  takes = "address",
  cython_module = "cuda.bindings.cynvjitlink",
  -- Before 12.3 the library is reported to export only versioned names.
  aliases = { "__nvJitLinkDestroy_12_0" },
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
  doc = "Adopts an object that the nvJitLinkDestroy at the address `destroy` ends.",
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
