resource "NVRTC program" {
  api = "nvrtc",
  type = "nvrtcProgram",
  source = "driver 580",
  lives_in_context = false,
  made_by = {
    {
      "nvrtcCreateProgram(out, source, name, count, headers, header_names)",
      samples = { source = '""', name = '"sample.cu"', headers = "NULL", header_names = "NULL" },
    },
  },
  ended_by = {
    {
      "nvrtcDestroyProgram(&it)",
      needs_context = false,
      breaks_capture = false,
      running_work = "spares",
    },
  },
}
