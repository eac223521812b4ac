-- It is a number that names another object in another context.
resource "texture" {
  type = "CUtexObject",
  source = "driver 580",
  lives_in_context = true,
  use = "use_texture",
  made_by = {
    {
      "cuTexObjectCreate(out, backing, sampling, view)",
      samples = { backing = "sample_backing()", sampling = "sample_point_sampling()" },
    },
  },
  ended_by = {
    {
      "cuTexObjectDestroy(it)",
      needs_context = true,
      breaks_capture = true,
      running_work = "spares",
    },
  },
}
