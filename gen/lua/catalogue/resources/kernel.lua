---@type Resource
return {
  name = "kernel",
  type = "CUkernel",
  use = "use_function",
  made_by = {},
  lent_by = {
    {
      "cuLibraryGetKernel(out, library, name)",
      parents = { library = "library" },
      samples = { name = '"store"' },
    },
  },
  ended_by = {},
}
