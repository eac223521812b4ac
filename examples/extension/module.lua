-- As 'handlegen update --dry-run' suggests it, but for the guard, which headers cannot tell.

driver "cuModuleUnload" { breaks_capture = true }

handle "ModuleHandle" {
  doc = "A CUmodule.",
  raw = "CUmodule",
}

factory "module_load" {
  doc = "Calls cuModuleLoad.",
  returns = "ModuleHandle",
  params = { "ContextHandle h_context", "const char *fname" },
  create = "cuModuleLoad(out, fname)",
  context = "h_context",
  release = "cuModuleUnload(raw)",
  release_context = "h_context",
  keeps = { "h_context" },
}

factory "module_load_data" {
  doc = "Calls cuModuleLoadData.",
  returns = "ModuleHandle",
  params = { "ContextHandle h_context", "const void *image" },
  create = "cuModuleLoadData(out, image)",
  context = "h_context",
  release = "cuModuleUnload(raw)",
  release_context = "h_context",
  keeps = { "h_context" },
}

factory "module_load_data_ex" {
  doc = "Calls cuModuleLoadDataEx.",
  returns = "ModuleHandle",
  params = {
    "ContextHandle h_context",
    "const void *image",
    "unsigned int numOptions",
    "CUjit_option *options",
    "void **optionValues",
  },
  create = "cuModuleLoadDataEx(out, image, numOptions, options, optionValues)",
  context = "h_context",
  release = "cuModuleUnload(raw)",
  release_context = "h_context",
  keeps = { "h_context" },
}

factory "module_load_fat_binary" {
  doc = "Calls cuModuleLoadFatBinary.",
  returns = "ModuleHandle",
  params = { "ContextHandle h_context", "const void *fatCubin" },
  create = "cuModuleLoadFatBinary(out, fatCubin)",
  context = "h_context",
  release = "cuModuleUnload(raw)",
  release_context = "h_context",
  keeps = { "h_context" },
}

handle "FunctionHandle" {
  doc = "A CUfunction.",
  raw = "CUfunction",
}

factory "module_get_function" {
  doc = "Calls cuModuleGetFunction.",
  returns = "FunctionHandle",
  params = { "ModuleHandle hmod", "const char *name" },
  create = "cuModuleGetFunction(out, hmod, name)",
  no_release = "It is part of its CUmodule.",
  keeps = { "hmod" },
}
