-- All of these calls are deprecated.
resource "texture reference" {
  type = "CUtexref",
  source = "cuda.h",
  lives_in_context = true,
  needs_hardware = "device code from before CUDA 12",
  made_by = { { "cuTexRefCreate(out)" } },
  lent_by = { { "cuModuleGetTexRef(out, module, name)", parents = { module = "module" } } },
  ended_by = {
    {
      "cuTexRefDestroy(it)",
      needs_context = { true, "assumed" },
      breaks_capture = { true, "assumed" },
      running_work = { "spares", "assumed" },
    },
  },
}
