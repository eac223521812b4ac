resource "mipmapped array" {
  type = "CUmipmappedArray",
  source = "driver 580",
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
      needs_context = false,
      breaks_capture = true,
      running_work = "waits",
    },
  },
}
