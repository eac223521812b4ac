part {
  doc = "Collecting what is pending. Every layer has it.",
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
body "cuh_deferred_before_reset" {
  bookkeeping = true,
  arrange = "fixture_queue_work",
  effect = "fixture_work_ran",
}
