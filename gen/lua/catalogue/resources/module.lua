local facts = require("catalogue.facts")

local driver_580 = facts.driver_580

---@type Resource
return {
  name = "module",
  type = "CUmodule",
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
      needs_context = driver_580(false),
      wants_context = facts.header(true),
      breaks_capture = driver_580(true),
      running_work = driver_580("waits"),
    },
  },
}
