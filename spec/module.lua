handle "ModuleHandle" {
  doc = "Device code that is loaded in one context.",
  raw = "CUmodule",
  fields = { "ContextHandle context" },
}

handle "FunctionHandle" {
  doc = "A kernel of a module.",
  raw = "CUfunction",
}

factory "create_module_handle_from_data" {
  doc = "Loads a module from memory, which need not outlive the call.",
  returns = "ModuleHandle",
  params = { "ContextHandle h_context", "const void *image" },
  context = "h_context",
  create = "cuModuleLoadData(out, image)",
}

factory "create_module_handle_from_file" {
  doc = "Loads a module from a file.",
  returns = "ModuleHandle",
  params = { "ContextHandle h_context", "const char *path" },
  context = "h_context",
  create = "cuModuleLoad(out, path)",
}

accessor "get_module_context" {
  doc = "Gives the context that a module is loaded in.",
  returns = "ContextHandle",
  params = { "ModuleHandle h" },
  field = "context",
}

factory "create_function_handle" {
  doc = "Looks up a kernel of a module by name.",
  returns = "FunctionHandle",
  params = { "ModuleHandle h_module", "const char *name" },
  create = "cuModuleGetFunction(out, h_module, name)",
  context = "h_module.context",
}

factory "deviceptr_of_module_global" {
  doc = "Looks up a variable of a module by name, and gives its size too.",
  returns = "DevicePtrHandle",
  params = { "ModuleHandle h_module", "const char *name", "out size_t *size" },
  optional = { "size" },
  create = "cuModuleGetGlobal(out, size, h_module, name)",
  context = "h_module.context",
}
