local facts = require("catalogue.facts")

local driver_580 = facts.driver_580

---@type Resource
return {
  name = "log callback",
  type = "CUlogsCallbackHandle",
  made_by = {
    {
      "cuLogsRegisterCallback(callback, data, out)",
      callback = "void *data, int level, char *message, size_t length",
      samples = { callback = "(CUlogsCallback)sample_callback" },
    },
  },
  lent_by = {},
  ended_by = {
    {
      "cuLogsUnregisterCallback(it)",
      needs_context = driver_580(false),
      breaks_capture = driver_580(false),
      running_work = driver_580("spares"),
    },
  },
}
