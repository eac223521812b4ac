local facts = require("catalogue.facts")

local assumed = facts.assumed

---@type Resource
return {
  name = "core dump complete callback",
  type = "CUcoredumpCallbackHandle",
  made_by = {
    {
      "cuCoredumpRegisterCompleteCallback(callback, data, out)",
      callback = "void *data, int process, CUdevice device",
      samples = { callback = "(CUcoredumpStatusCallback)sample_callback" },
    },
  },
  lent_by = {},
  ended_by = {
    {
      "cuCoredumpDeregisterCompleteCallback(it)",
      needs_context = assumed(false),
      breaks_capture = assumed(true),
      running_work = assumed("spares"),
    },
  },
}
