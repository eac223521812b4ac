local facts = require("catalogue.facts")

local assumed, header = facts.assumed, facts.header

---@type Resource
return {
  name = "peer access",
  type = "CUcontext",
  is_attachment = true,
  lives_in_context = true,
  made_twice = header("refused"),
  needs_hardware = "a second GPU",
  made_by = { { "cuCtxEnablePeerAccess(it, flags)", parents = { it = "primary context" } } },
  lent_by = {},
  ended_by = {
    {
      "cuCtxDisablePeerAccess(it)",
      needs_context = header(true),
      breaks_capture = assumed(true),
      running_work = assumed("pulls"),
    },
  },
}
