factory "deviceptr_of_library_global" {
  doc = "Looks up a variable of a library, as one context has it, and gives its size too.",
  returns = "DevicePtrHandle",
  params = {
    "ContextHandle h_context",
    "LibraryHandle h_library",
    "const char *name",
    "out size_t *size",
  },
  optional = { "size" },
  context = "h_context",
  create = "cuLibraryGetGlobal(out, size, h_library, name)",
}

factory "deviceptr_of_library_managed" {
  doc = "Looks up a managed variable of a library, and gives its size too.",
  returns = "DevicePtrHandle",
  params = {
    "ContextHandle h_context",
    "LibraryHandle h_library",
    "const char *name",
    "out size_t *size",
  },
  optional = { "size" },
  context = "h_context",
  create = "cuLibraryGetManaged(out, size, h_library, name)",
  keeps = { "h_context" },
}
