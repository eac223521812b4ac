part {
  doc = "Finding and calling libraries other than the driver.",
  offers = { "fixture_library_function" },
}

step "cuh_api_context" {
  doc = "Gives the current context, or null where no driver is in use.",
  returns = "CUresult",
  params = { "out CUcontext *context" },
  any_caller = true,
}

body "cuh_api_choose" {
  returns = "CUresult",
  params = { "const void *function" },
  samples = { ["function"] = "fixture_library_function" },
}
