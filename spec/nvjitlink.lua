handle "NvJitLinkHandle" {
  doc = "An nvJitLinkHandle.",
  raw = "void *",
}

library "nvJitLinkDestroy" {
  files = { "libnvJitLink.so.13", "libnvJitLink.so.12" },
  takes = "address",
  cython_module = "cuda.bindings.cynvjitlink",
  -- Before 12.3 the library is reported to export only versioned names.
  aliases = { "__nvJitLinkDestroy_12_0" },
}

wrap "create_nvjitlink_handle" {
  doc = "Adopts an nvJitLink linker.",
  returns = "NvJitLinkHandle",
  params = { "void *handle" },
  raw = "handle",
  release = "nvJitLinkDestroy(&raw)",
}

ref "create_nvjitlink_handle_ref" {
  doc = "Borrows an nvJitLink linker.",
  returns = "NvJitLinkHandle",
  params = { "void *handle" },
}
