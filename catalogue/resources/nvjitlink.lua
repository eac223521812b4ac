resource "nvJitLink linker" {
  api = "nvjitlink",
  type = "nvJitLinkHandle",
  source = "driver 580",
  lives_in_context = false,
  made_by = {
    {
      "nvJitLinkCreate(out, count, options)",
      samples = { count = "1", options = '(const char *[]){"-arch=sm_80"}' },
    },
  },
  ended_by = {
    {
      "nvJitLinkDestroy(&it)",
      needs_context = false,
      breaks_capture = false,
      running_work = "spares",
    },
  },
}
