local facts = require("catalogue.facts")

local driver_580 = facts.driver_580

---@type Resource
return {
  name = "user object",
  type = "CUuserObject",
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
  lent_by = {},
  ended_by = {
    {
      "cuUserObjectRelease(it, count)",
      never_zero = { "count" },
      needs_context = driver_580(false),
      breaks_capture = driver_580(false),
      running_work = driver_580("spares"),
    },
  },
}
