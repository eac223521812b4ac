resource "notification callback" {
  type = "CUasyncCallbackHandle",
  source = "driver 580",
  made_by = {
    {
      "cuDeviceRegisterAsyncNotification(device, callback, data, out)",
      callback = "void *information, void *data, void *registration",
      samples = { callback = "(CUasyncCallback)sample_callback" },
    },
  },
  ended_by = {
    {
      "cuDeviceUnregisterAsyncNotification(device, it)",
      needs_context = false,
      breaks_capture = false,
      running_work = "spares",
    },
  },
}
