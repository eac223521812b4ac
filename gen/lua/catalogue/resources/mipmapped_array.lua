local facts = require("catalogue.facts")

local driver_580 = facts.driver_580

---@type Resource
return {
  name = "mipmapped array",
  type = "CUmipmappedArray",
  lives_in_context = true,
  use = "use_mipmapped_array",
  made_by = {
    {
      "cuMipmappedArrayCreate(out, shape, levels)",
      samples = { shape = "sample_array_shape()", levels = "2" },
    },
    {
      "cuExternalMemoryGetMappedMipmappedArray(out, external, description)",
      in_context = false,
      parents = { external = "external memory" },
      samples = { description = "sample_external_array()" },
    },
  },
  lent_by = {
    {
      "cuGraphicsResourceGetMappedMipmappedArray(out, resource)",
      parents = { resource = "graphics resource" },
    },
  },
  ended_by = {
    {
      "cuMipmappedArrayDestroy(it)",
      needs_context = driver_580(false),
      breaks_capture = driver_580(true),
      running_work = driver_580("waits"),
    },
  },
}
