-- This call is deprecated.
resource "surface reference" {
  type = "CUsurfref",
  source = "cuda.h",
  needs_hardware = "device code from before CUDA 12",
  lent_by = { { "cuModuleGetSurfRef(out, module, name)", parents = { module = "module" } } },
}
