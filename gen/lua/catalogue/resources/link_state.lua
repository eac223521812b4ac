-- Driver 580 crashes if an unused one is destroyed on another thread than its maker's.
local facts = require("catalogue.facts")

local driver_580 = facts.driver_580

---@type Resource
return {
  name = "link state",
  type = "CUlinkState",
  lives_in_context = true,
  is_tied_to_thread = driver_580(true),
  use = "use_link_state",
  made_by = { { "cuLinkCreate(count, options, values, out)" } },
  lent_by = {},
  ended_by = {
    {
      "cuLinkDestroy(it)",
      needs_context = driver_580(false),
      breaks_capture = driver_580(false),
      running_work = driver_580("spares"),
    },
  },
}
