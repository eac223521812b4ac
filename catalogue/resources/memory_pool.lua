resource "memory pool" {
  type = "CUmemoryPool",
  source = "driver 580",
  outlasts_frees = true,
  use = "use_pool",
  made_by = {
    { "cuMemPoolCreate(out, properties)", samples = { properties = "sample_pool_properties()" } },
  },
  lent_by = {
    { "cuDeviceGetMemPool(out, device)" },
    { "cuDeviceGetDefaultMemPool(out, device)" },
    { "cuMemGetMemPool(out, location, type)" },
    { "cuMemGetDefaultMemPool(out, location, type)" },
  },
  ended_by = {
    {
      "cuMemPoolDestroy(it)",
      needs_context = false,
      breaks_capture = true,
      running_work = "spares",
    },
  },
}
