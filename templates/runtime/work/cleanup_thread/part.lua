part {
  doc = "A thread that collects for a program that has gone idle.",
  offers = { "fixture_cleanup_thread_runs" },
}

body "cuh_cleanup_thread_start" {
  returns = "CUresult",
  bookkeeping = true,
  effect = "fixture_cleanup_thread_runs",
}
