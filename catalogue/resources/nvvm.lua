resource "NVVM program" {
  api = "nvvm",
  type = "nvvmProgram",
  source = "driver 580",
  lives_in_context = false,
  made_by = {
    { "nvvmCreateProgram(out)" },
  },
  ended_by = {
    {
      "nvvmDestroyProgram(&it)",
      needs_context = false,
      breaks_capture = false,
      running_work = "spares",
    },
  },
}
