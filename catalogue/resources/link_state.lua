-- Driver 580 crashes if an unused one is destroyed on another thread than its maker's.
resource "link state" {
  type = "CUlinkState",
  source = "driver 580",
  lives_in_context = true,
  is_tied_to_thread = true,
  use = "use_link_state",
  made_by = { { "cuLinkCreate(count, options, values, out)" } },
  ended_by = {
    {
      "cuLinkDestroy(it)",
      needs_context = false,
      breaks_capture = false,
      running_work = "spares",
    },
  },
}
