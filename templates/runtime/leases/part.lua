part {
  doc = "A library's objects that are lent out again and again, since destroying one is dangerous.",
  parts = { "apis", "context", "keep" },
  offers = { "fixture_context_with_a_library_spare", "fixture_library_spare_is_gone" },
  calls = {
    "cuCtxGetId",
    "cuEventCreate",
    "cuEventDestroy",
    "cuEventQuery",
    "cuEventRecord",
    "cuEventSynchronize",
    "cuStreamGetId",
    "cuStreamIsCapturing",
  },
}

body "cuh_leases_destroy_spares" {
  params = { "ContextHandle h_context" },
  samples = { h_context = "fixture_context_with_a_library_spare" },
  effect = "fixture_library_spare_is_gone",
}
