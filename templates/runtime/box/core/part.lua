part {
  doc = "Counting, registries, and what comes of a last release. Every layer has it.",
  parts = { "system", "cleanup", "deferred", "surface" },
  offers = { "fixture_restoration_fails" },
}

role "descriptor" {
  doc = "A file descriptor. It has no `as_cu`, and `as_intptr` gives -1 for an empty handle.",
  raw = "int",
  is_shared = true,
}

body "cuh_scope_arm_fault" {
  params = { "CUresult status" },
  bookkeeping = true,
  samples = { status = "CUDA_ERROR_UNKNOWN" },
  effect = "fixture_restoration_fails",
}
