resource "mapping" {
  type = "CUdeviceptr",
  source = "driver 580",
  is_attachment = true,
  use = "use_mapping",
  made_by = {
    {
      "cuMemMap(it, size, offset, memory, flags)",
      parents = { it = "address range" },
      draws_on = { memory = "physical memory" },
    },
  },
  ended_by = {
    {
      "cuMemUnmap(it, size)",
      needs_context = false,
      breaks_capture = false,
      running_work = "pulls",
    },
  },
}
