-- All of these calls are deprecated.
local facts = require("catalogue.facts")

local assumed = facts.assumed

---@type Resource
return {
  name = "texture reference",
  type = "CUtexref",
  lives_in_context = true,
  needs_hardware = "device code from before CUDA 12",
  made_by = { { "cuTexRefCreate(out)" } },
  lent_by = { { "cuModuleGetTexRef(out, module, name)", parents = { module = "module" } } },
  ended_by = {
    {
      "cuTexRefDestroy(it)",
      needs_context = assumed(true),
      breaks_capture = assumed(true),
      running_work = assumed("spares"),
    },
  },
}
