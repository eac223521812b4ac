local facts = require("catalogue.facts")

local driver_580 = facts.driver_580

---@type Resource
return {
  name = "notification callback",
  type = "CUasyncCallbackHandle",
  made_by = {
    {
      "cuDeviceRegisterAsyncNotification(device, callback, data, out)",
      callback = "void *information, void *data, void *registration",
      samples = { callback = "(CUasyncCallback)sample_callback" },
    },
  },
  lent_by = {},
  ended_by = {
    {
      "cuDeviceUnregisterAsyncNotification(device, it)",
      needs_context = driver_580(false),
      breaks_capture = driver_580(false),
      running_work = driver_580("spares"),
    },
  },
}
