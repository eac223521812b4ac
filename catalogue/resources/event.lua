resource "event" {
  type = "CUevent",
  source = "driver 580",
  lives_in_context = true,
  use = "use_event",
  made_by = {
    {
      "cuEventCreate(out, flags)",
      -- Another process may still have an event that was made to be shared.
      reusable_with = {
        "CU_EVENT_DEFAULT",
        "CU_EVENT_BLOCKING_SYNC",
        "CU_EVENT_DISABLE_TIMING",
      },
    },
    { "cuIpcOpenEventHandle(out, handle)", samples = { handle = "*sample_exported_event()" } },
  },
  lent_by = {
    { "cuGraphEventRecordNodeGetEvent(node, out)" },
    { "cuGraphEventWaitNodeGetEvent(node, out)" },
  },
  ended_by = {
    {
      "cuEventDestroy(it)",
      needs_context = false,
      breaks_capture = false,
      running_work = "spares",
    },
  },
}
