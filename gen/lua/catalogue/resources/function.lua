---@type Resource
return {
  name = "function",
  type = "CUfunction",
  use = "use_function",
  made_by = {},
  lent_by = {
    {
      "cuModuleGetFunction(out, module, name)",
      parents = { module = "module" },
      samples = { name = '"store"' },
    },
    { "cuKernelGetFunction(out, kernel)", parents = { kernel = "kernel" }, in_context = true },
  },
  ended_by = {},
}
