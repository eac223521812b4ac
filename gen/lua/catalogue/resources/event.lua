local facts = require("catalogue.facts")

local driver_580 = facts.driver_580

---@type Resource
return {
  name = "event",
  type = "CUevent",
  lives_in_context = true,
  use = "use_event",
  made_by = {
    {
      "cuEventCreate(out, flags)",
      -- Another process may still have an event that was made to be shared.
      is_reusable = driver_580({
        "CU_EVENT_DEFAULT",
        "CU_EVENT_BLOCKING_SYNC",
        "CU_EVENT_DISABLE_TIMING",
      }),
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
      needs_context = driver_580(false),
      breaks_capture = driver_580(false),
      running_work = driver_580("spares"),
    },
  },
}
