part { doc = "Closing file descriptors.", offers = { "fixture_descriptor" } }

step "cuh_descriptor_close" {
  doc = "Closes a descriptor, and reports a failure.",
  params = { "int fd" },
  survives_fork = true,
  any_caller = true,
  samples = { fd = "fixture_descriptor" },
}
