resource "address range" {
  type = "CUdeviceptr",
  source = "driver 580",
  is_memory = true,
  use = "use_address_range",
  made_by = { { "cuMemAddressReserve(out, size, alignment, address, flags)" } },
  ended_by = {
    {
      "cuMemAddressFree(it, size)",
      needs_context = false,
      breaks_capture = false,
      running_work = "spares",
    },
  },
}
