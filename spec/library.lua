local never_unloaded = "It stays loaded for good. The `load_library_` factories unload theirs."

handle "LibraryHandle" {
  doc = "Device code that is loaded for every context.",
  raw = "CUlibrary",
}

handle "KernelHandle" {
  doc = "A kernel of a library.",
  raw = "CUkernel",
  registry = true,
  fields = { "LibraryHandle library" },
}

factory "create_library_handle_from_file" {
  doc = "Loads a library from a file.",
  origin = "cuda.core",
  returns = "LibraryHandle",
  params = { "const char *path" },
  create = "cuLibraryLoadFromFile(out, path, NULL, NULL, 0, NULL, NULL, 0)",
  no_release = never_unloaded,
}

factory "create_library_handle_from_data" {
  doc = "Loads a library from memory, which need not outlive the call.",
  origin = "cuda.core",
  returns = "LibraryHandle",
  params = { "const void *data" },
  create = "cuLibraryLoadData(out, data, NULL, NULL, 0, NULL, NULL, 0)",
  no_release = never_unloaded,
}

factory "load_library_from_file" {
  doc = "Loads a library from a file, and unloads it once it and all its kernels are released.",
  returns = "LibraryHandle",
  params = { "const char *path" },
  create = "cuLibraryLoadFromFile(out, path, NULL, NULL, 0, NULL, NULL, 0)",
}

factory "load_library_from_data" {
  doc = "Loads a library from memory, and unloads it once it and all its kernels are released.",
  returns = "LibraryHandle",
  params = { "const void *data" },
  create = "cuLibraryLoadData(out, data, NULL, NULL, 0, NULL, NULL, 0)",
}

ref "create_library_handle_ref" {
  doc = "Borrows a library.",
  origin = "cuda.core",
  returns = "LibraryHandle",
  params = { "CUlibrary library" },
}

factory "create_kernel_handle" {
  doc = "Looks up a kernel by name.",
  origin = "cuda.core",
  returns = "KernelHandle",
  params = { "LibraryHandle h_library", "const char *name" },
  create = "cuLibraryGetKernel(out, h_library, name)",
  no_release = "It is part of its library.",
  keeps = { library = "h_library" },
}

ref "create_kernel_handle_ref" {
  doc = "Gives the registered handle of a kernel, or else borrows it.",
  origin = "cuda.core",
  returns = "KernelHandle",
  params = { "CUkernel kernel" },
}

accessor "get_kernel_library" {
  doc = "Gives the library that a kernel was looked up in, where that is known.",
  origin = "cuda.core",
  returns = "LibraryHandle",
  params = { "KernelHandle h" },
  field = "library",
}
