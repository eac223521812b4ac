part {
  doc = "The queue of work that the driver's own thread hands over.",
  offers = { "fixture_queue_work", "fixture_work_ran" },
}

body "cuh_deferred_initialize" {
  returns = "CUresult",
  bookkeeping = true,
  arrange = "fixture_queue_work",
  effect = "fixture_work_ran",
}
body "cuh_deferred_retry" {
  bookkeeping = true,
  arrange = "fixture_queue_work",
  effect = "fixture_work_ran",
}
body "cuh_deferred_drain" {
  bookkeeping = true,
  arrange = "fixture_queue_work",
  effect = "fixture_work_ran",
}
