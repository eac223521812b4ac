local facts = require("catalogue.facts")

local driver_580 = facts.driver_580

---@type Resource
return {
  name = "stream",
  type = "CUstream",
  lives_in_context = true,
  use = "use_stream",
  made_by = {
    { "cuStreamCreate(out, flags)", samples = { flags = "CU_STREAM_NON_BLOCKING" } },
    {
      "cuStreamCreateWithPriority(out, flags, priority)",
      samples = { flags = "CU_STREAM_NON_BLOCKING" },
    },
    {
      "cuGreenCtxStreamCreate(out, green, flags, priority)",
      in_context = false,
      parents = { green = "green context" },
      samples = { flags = "CU_STREAM_NON_BLOCKING" },
    },
  },
  lent_by = {},
  ended_by = {
    {
      "cuStreamDestroy(it)",
      needs_context = driver_580(false),
      breaks_capture = driver_580(false),
      running_work = driver_580("spares"),
    },
  },
}
