handle "FileDescriptorHandle" {
  doc = "A file descriptor, such as an exported pool's.",
  raw = "int",
  role = "descriptor",
}

wrap "create_fd_handle" {
  doc = "Adopts a file descriptor.",
  origin = "cuda.core",
  returns = "FileDescriptorHandle",
  params = { "int fd" },
  raw = "fd",
  release = "cuh_descriptor_close(raw)",
}

ref "create_fd_handle_ref" {
  doc = "Borrows a file descriptor.",
  origin = "cuda.core",
  returns = "FileDescriptorHandle",
  params = { "int fd" },
}
