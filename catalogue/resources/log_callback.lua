resource "log callback" {
  type = "CUlogsCallbackHandle",
  source = "driver 580",
  made_by = {
    {
      "cuLogsRegisterCallback(callback, data, out)",
      callback = "void *data, int level, char *message, size_t length",
      samples = { callback = "(CUlogsCallback)sample_callback" },
    },
  },
  ended_by = {
    {
      "cuLogsUnregisterCallback(it)",
      needs_context = false,
      breaks_capture = false,
      running_work = "spares",
    },
  },
}
