resource "function" {
  type = "CUfunction",
  source = "cuda.h",
  use = "use_function",
  lent_by = {
    {
      "cuModuleGetFunction(out, module, name)",
      parents = { module = "module" },
      samples = { name = '"store"' },
    },
    { "cuKernelGetFunction(out, kernel)", parents = { kernel = "kernel" }, in_context = true },
  },
}
