resource "array" {
  type = "CUarray",
  source = "driver 580",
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
      needs_context = false,
      breaks_capture = true,
      running_work = "waits",
    },
  },
}
