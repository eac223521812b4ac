resource "module" {
  type = "CUmodule",
  source = "driver 580",
  lives_in_context = true,
  use = "use_module",
  made_by = {
    { "cuModuleLoadData(out, image)", samples = { image = "sample_ptx" } },
    { "cuModuleLoad(out, path)", samples = { path = "sample_ptx_file()" } },
    {
      "cuModuleLoadDataEx(out, image, count, options, values)",
      samples = { image = "sample_ptx" },
    },
    { "cuModuleLoadFatBinary(out, image)", samples = { image = "sample_ptx" } },
  },
  lent_by = {
    { "cuLibraryGetModule(out, library)", parents = { library = "library" }, in_context = true },
    { "cuFuncGetModule(out, function)" },
  },
  ended_by = {
    {
      "cuModuleUnload(it)",
      needs_context = false,
      wants_context = { true, "cuda.h" },
      breaks_capture = true,
      running_work = "waits",
    },
  },
}
