status "initialize_deferred_cleanup" {
  doc = "Optional, since deferred cleanup needs no set-up. It retries any that is waiting.",
  origin = "cuda.core",
  body = "cuh_deferred_initialize",
}

procedure "retry_deferred_cleanup" {
  doc = "Asks the host again for a drain, or drains here if no host schedules one.",
  origin = "cuda.core",
  body = "cuh_deferred_retry",
}

procedure "drain_deferred_cleanup" {
  doc = "Releases all that the driver has let go of. A host calls it after `schedule_drain`.",
  body = "cuh_deferred_drain",
}
