resource "library" {
  type = "CUlibrary",
  source = "driver 580",
  is_often_left = true,
  use = "use_library",
  made_by = {
    { "cuLibraryLoadData(out, image, ...)", samples = { image = "sample_ptx" } },
    { "cuLibraryLoadFromFile(out, path, ...)", samples = { path = "sample_ptx_file()" } },
  },
  lent_by = { { "cuKernelGetLibrary(out, kernel)" } },
  ended_by = {
    {
      "cuLibraryUnload(it)",
      needs_context = false,
      breaks_capture = true,
      running_work = "waits",
    },
  },
}
