wrap "make_opaque_malloc" {
  doc = "Adopts memory from malloc.",
  origin = "cuda.core",
  returns = "OpaqueHandle",
  params = { "void *buf" },
  empty_gives_empty = true,
  raw = "buf",
  release = "cuh_buffer_free(raw)",
}

wrap "make_opaque_py" {
  doc = "Holds a host object.",
  origin = "cuda.core",
  returns = "OpaqueHandle",
  params = { "HostObject obj" },
  raw = "obj",
  no_release = "The host frees it.",
  keeps = { "obj" },
}
