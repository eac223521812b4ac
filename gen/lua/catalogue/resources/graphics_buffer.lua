---@type Resource
return {
  name = "mapped graphics buffer",
  type = "CUdeviceptr",
  is_memory = true,
  needs_hardware = "a buffer from a graphics API",
  made_by = {},
  lent_by = {
    {
      "cuGraphicsResourceGetMappedPointer(out, bytes, resource)",
      parents = { resource = "graphics resource" },
    },
  },
  ended_by = {},
}
