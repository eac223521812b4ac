resource "multicast object" {
  type = "CUmemGenericAllocationHandle",
  source = "cuda.h",
  needs_devices = 2,
  use = "use_multicast_object",
  made_by = {
    {
      "cuMulticastCreate(out, properties)",
      samples = { properties = "sample_multicast_properties()" },
    },
  },
  ended_by = {
    {
      "cuMemRelease(it)",
      needs_context = { false, "assumed" },
      breaks_capture = { false, "assumed" },
      running_work = { "spares", "assumed" },
    },
  },
}
