resource "core dump complete callback" {
  type = "CUcoredumpCallbackHandle",
  source = "cuda.h",
  made_by = {
    {
      "cuCoredumpRegisterCompleteCallback(callback, data, out)",
      callback = "void *data, int process, CUdevice device",
      samples = { callback = "(CUcoredumpStatusCallback)sample_callback" },
    },
  },
  ended_by = {
    {
      "cuCoredumpDeregisterCompleteCallback(it)",
      needs_context = { false, "assumed" },
      breaks_capture = { true, "assumed" },
      running_work = { "spares", "assumed" },
    },
  },
}
