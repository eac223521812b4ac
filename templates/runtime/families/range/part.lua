part { doc = "Parts of a range of addresses." }

step "cuh_range_part" {
  doc = "Gives the address at `offset` in a range, or fails if `size` bytes do not fit there.",
  returns = "CUresult",
  params = {
    "out CUdeviceptr *part",
    "CUdeviceptr range",
    "size_t range_size",
    "size_t offset",
    "size_t size",
  },
  samples = { offset = 0, size = 1 },
}
