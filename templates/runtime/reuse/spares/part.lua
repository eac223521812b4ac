part {
  doc = "Resources that are kept for reuse after their last release.",
  parts = { "context", "site" },
  offers = { "fixture_context_with_a_spare", "fixture_spare_is_gone" },
}

body "cuh_spares_free" {
  params = { "ContextHandle h_context" },
  bookkeeping = true,
  samples = { h_context = "fixture_context_with_a_spare" },
  effect = "fixture_spare_is_gone",
}
