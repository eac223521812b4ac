-- The driver has no call that ends one.
resource "resource description" {
  type = "CUdevResourceDesc",
  source = "cuda.h",
  lent_by = {
    {
      "cuDevResourceGenerateDesc(out, resources, count)",
      samples = { resources = "sample_device_resources()", count = "1" },
    },
  },
}
