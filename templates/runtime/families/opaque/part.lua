part { doc = "Freeing memory from malloc.", offers = { "fixture_buffer" } }

step "cuh_buffer_free" {
  doc = "Frees memory from malloc.",
  params = { "void *buffer" },
  bookkeeping = true,
  survives_fork = true,
  any_caller = true,
  samples = { buffer = "fixture_buffer" },
}
