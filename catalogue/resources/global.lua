resource "global variable" {
  type = "CUdeviceptr",
  source = "cuda.h",
  is_memory = true,
  use = "use_memory",
  lent_by = {
    {
      "cuModuleGetGlobal(out, bytes, module, name)",
      parents = { module = "module" },
      samples = { name = '"counter"' },
    },
    {
      "cuLibraryGetGlobal(out, bytes, library, name)",
      parents = { library = "library" },
      in_context = true,
      samples = { name = '"counter"' },
    },
    {
      "cuLibraryGetManaged(out, bytes, library, name)",
      parents = { library = "library" },
      in_context = true,
      samples = { name = '"managed_counter"' },
    },
    { "cuLibraryGetUnifiedFunction(out, library, name)", parents = { library = "library" } },
  },
}
