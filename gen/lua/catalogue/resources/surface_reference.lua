-- This call is deprecated.
---@type Resource
return {
  name = "surface reference",
  type = "CUsurfref",
  needs_hardware = "device code from before CUDA 12",
  made_by = {},
  lent_by = { { "cuModuleGetSurfRef(out, module, name)", parents = { module = "module" } } },
  ended_by = {},
}
