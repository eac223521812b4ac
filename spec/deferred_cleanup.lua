status "initialize_deferred_cleanup" {
  doc = "Optional, since deferred cleanup needs no set-up. It retries any that is waiting.",
  origin = "cuda.core",
  body = "cuh_deferred_initialize",
}

procedure "retry_deferred_cleanup" {
  doc = "Collects all that is ready: pending releases, and the owners of finished work. It may wait for the device. A host that schedules drains is only asked to run its own code.",
  origin = "cuda.core",
  body = "cuh_deferred_retry",
}

procedure "drain_deferred_cleanup" {
  doc = "Collects all that is ready, and runs the host's code too. A host calls it after `schedule_drain`.",
  body = "cuh_deferred_drain",
}

procedure "prepare_for_reset" {
  doc = "Waits for the work that keeps anything, collects, destroys all spares, and gives up this thread's cached primary contexts. Before a reset it is optional, unless the cleanup thread runs.",
  body = "cuh_deferred_before_reset",
}
