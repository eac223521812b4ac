resource "mapped graphics buffer" {
  type = "CUdeviceptr",
  source = "cuda.h",
  is_memory = true,
  needs_hardware = "a buffer from a graphics API",
  lent_by = {
    {
      "cuGraphicsResourceGetMappedPointer(out, bytes, resource)",
      parents = { resource = "graphics resource" },
    },
  },
}
