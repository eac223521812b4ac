resource "graphics mapping" {
  type = "CUgraphicsResource",
  source = "driver 580",
  is_attachment = true,
  is_tied_to_thread = true,
  needs_hardware = "a buffer from a graphics API",
  made_by = {
    { "cuGraphicsMapResources(count, it, stream)", parents = { it = "graphics resource" } },
  },
  ended_by = {
    {
      "cuGraphicsUnmapResources(count, it, stream)",
      needs_context = { false, "assumed" },
      breaks_capture = true,
      running_work = { "ordered", "cuda.h" },
    },
  },
}
