resource "user object" {
  type = "CUuserObject",
  source = "driver 580",
  use = "use_user_object",
  made_by = {
    {
      "cuUserObjectCreate(out, data, destructor, count, flags)",
      never_zero = { "count", "flags" },
      samples = {
        destructor = "sample_host_function",
        count = "1",
        flags = "CU_USER_OBJECT_NO_DESTRUCTOR_SYNC",
      },
    },
  },
  ended_by = {
    {
      "cuUserObjectRelease(it, count)",
      never_zero = { "count" },
      needs_context = false,
      breaks_capture = false,
      running_work = "spares",
    },
  },
}
