-- The driver has no call that ends one.
---@type Resource
return {
  name = "resource description",
  type = "CUdevResourceDesc",
  made_by = {},
  lent_by = {
    {
      "cuDevResourceGenerateDesc(out, resources, count)",
      samples = { resources = "sample_device_resources()", count = "1" },
    },
  },
  ended_by = {},
}
