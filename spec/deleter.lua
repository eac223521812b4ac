callback "Deleter" {
  doc = "Deletes an object of the program's own. It may run on any thread.",
  role = "deleter",
  params = { "void *address" },
}

wrap "make_opaque_with_deleter" {
  doc = "Adopts any object, which its last release passes to `deleter`.",
  returns = "OpaqueHandle",
  params = { "void *address", "Deleter deleter" },
  raw = "address",
  release = "cuh_deleter_run(deleter, raw)",
}
