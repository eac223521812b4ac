-- The calls that register one are in the header of each graphics API, and not in cuda.h.
resource "graphics resource" {
  type = "CUgraphicsResource",
  source = "driver 580",
  ends_with_context = { true, "assumed" },
  is_tied_to_thread = true,
  needs_hardware = "a buffer from a graphics API",
  ended_by = {
    {
      "cuGraphicsUnregisterResource(it)",
      needs_context = { false, "assumed" },
      breaks_capture = true,
      running_work = { "spares", "assumed" },
    },
  },
}
