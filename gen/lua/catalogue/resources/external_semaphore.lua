local facts = require("catalogue.facts")

local assumed, header = facts.assumed, facts.header

---@type Resource
return {
  name = "external semaphore",
  type = "CUexternalSemaphore",
  lives_in_context = true,
  needs_hardware = "a semaphore from a graphics API",
  made_by = { { "cuImportExternalSemaphore(out, description)" } },
  lent_by = {},
  ended_by = {
    {
      "cuDestroyExternalSemaphore(it)",
      needs_context = assumed(true),
      breaks_capture = assumed(true),
      running_work = header("pulls"),
    },
  },
}
