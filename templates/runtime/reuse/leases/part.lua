part {
  doc = "A library's objects that are lent out again and again, since destroying one is dangerous.",
  parts = { "apis", "keep", "spares" },
  offers = { "fixture_context_with_a_library_spare", "fixture_library_spare_is_gone" },
  calls = { "cuStreamIsCapturing" },
}

body "cuh_leases_destroy_spares" {
  params = { "ContextHandle h_context" },
  samples = { h_context = "fixture_context_with_a_library_spare" },
  effect = "fixture_library_spare_is_gone",
}
