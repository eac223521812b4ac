resource "external semaphore" {
  type = "CUexternalSemaphore",
  source = "cuda.h",
  lives_in_context = true,
  needs_hardware = "a semaphore from a graphics API",
  made_by = { { "cuImportExternalSemaphore(out, description)" } },
  ended_by = {
    {
      "cuDestroyExternalSemaphore(it)",
      needs_context = { true, "assumed" },
      breaks_capture = { true, "assumed" },
      running_work = { "pulls", "cuda.h" },
    },
  },
}
