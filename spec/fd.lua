runtime "fd"

handle "FileDescriptorHandle" {
  doc = "A file descriptor, such as an exported pool's.",
  raw = "int",
}

step "cuh_descriptor_close" {
  doc = "Closes a descriptor, and reports a failure.",
  params = { "int fd" },
  survives_fork = true,
}

wrap "create_fd_handle" {
  doc = "Adopts a file descriptor.",
  returns = "FileDescriptorHandle",
  params = { "int fd" },
  raw = "fd",
  release = "cuh_descriptor_close(raw)",
  samples = { fd = "fixture_descriptor" },
}

ref "create_fd_handle_ref" {
  doc = "Borrows a file descriptor.",
  returns = "FileDescriptorHandle",
  params = { "int fd" },
}
