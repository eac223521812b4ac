local facts = require("catalogue.facts")

local driver_580 = facts.driver_580

---@type Resource
return {
  name = "library",
  type = "CUlibrary",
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
      needs_context = driver_580(false),
      breaks_capture = driver_580(true),
      running_work = driver_580("waits"),
    },
  },
}
