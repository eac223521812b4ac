local facts = require("catalogue.facts")

local driver_580 = facts.driver_580

---@type Resource
return {
  name = "array",
  type = "CUarray",
  lives_in_context = true,
  use = "use_array",
  made_by = {
    { "cuArray3DCreate(out, shape)", samples = { shape = "sample_array_shape()" } },
    { "cuArrayCreate(out, shape)", samples = { shape = "sample_flat_array_shape()" } },
  },
  lent_by = {
    { "cuMipmappedArrayGetLevel(out, mipmap, level)", parents = { mipmap = "mipmapped array" } },
    { "cuArrayGetPlane(out, array, plane)", parents = { array = "array" } },
    {
      "cuGraphicsSubResourceGetMappedArray(out, resource, index, level)",
      parents = { resource = "graphics resource" },
    },
  },
  ended_by = {
    {
      "cuArrayDestroy(it)",
      needs_context = driver_580(false),
      breaks_capture = driver_580(true),
      running_work = driver_580("waits"),
    },
  },
}
