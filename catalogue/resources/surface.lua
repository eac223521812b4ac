-- It is a number that names another object in another context.
resource "surface" {
  type = "CUsurfObject",
  source = "driver 580",
  lives_in_context = true,
  use = "use_surface",
  made_by = { { "cuSurfObjectCreate(out, backing)", samples = { backing = "sample_backing()" } } },
  ended_by = {
    {
      "cuSurfObjectDestroy(it)",
      needs_context = true,
      breaks_capture = true,
      running_work = "spares",
    },
  },
}
