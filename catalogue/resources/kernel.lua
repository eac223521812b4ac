resource "kernel" {
  type = "CUkernel",
  source = "cuda.h",
  use = "use_function",
  lent_by = {
    {
      "cuLibraryGetKernel(out, library, name)",
      parents = { library = "library" },
      samples = { name = '"store"' },
    },
  },
}
