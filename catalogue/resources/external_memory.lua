resource "external memory" {
  type = "CUexternalMemory",
  source = "driver 580",
  lives_in_context = true,
  use = "use_external_memory",
  made_by = {
    {
      "cuImportExternalMemory(out, description)",
      samples = { description = "sample_external_memory()" },
    },
  },
  ended_by = {
    {
      "cuDestroyExternalMemory(it)",
      needs_context = false,
      breaks_capture = true,
      running_work = "spares",
    },
  },
}
