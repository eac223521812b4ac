procedure "destroy_library_spares" {
  doc = "Destroys the libraries' handles that a context keeps for reuse. It waits for the device, and can invalidate any capture in the process.",
  params = { "ContextHandle h_context" },
  body = "cuh_leases_destroy_spares",
}
