factory "acquire_event_handle" {
  doc = "Gives a new or a reused event without timing. Record it before any query or wait, since a reused event remembers its last record.",
  returns = "EventHandle",
  params = { "ContextHandle h_ctx" },
  context = "h_ctx",
  create = "cuEventCreate(out, CU_EVENT_DISABLE_TIMING)",
  keeps = { context = "h_ctx" },
  recycles = true,
}

procedure "free_spare_events" {
  doc = "Destroys the events that a context keeps for reuse.",
  params = { "ContextHandle h_ctx" },
  body = "cuh_spares_free",
}
