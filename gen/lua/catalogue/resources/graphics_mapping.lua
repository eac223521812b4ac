local facts = require("catalogue.facts")

local assumed, driver_580, header = facts.assumed, facts.driver_580, facts.header

---@type Resource
return {
  name = "graphics mapping",
  type = "CUgraphicsResource",
  is_attachment = true,
  is_tied_to_thread = driver_580(true),
  needs_hardware = "a buffer from a graphics API",
  made_by = {
    { "cuGraphicsMapResources(count, it, stream)", parents = { it = "graphics resource" } },
  },
  lent_by = {},
  ended_by = {
    {
      "cuGraphicsUnmapResources(count, it, stream)",
      needs_context = assumed(false),
      breaks_capture = driver_580(true),
      running_work = header("ordered"),
    },
  },
}
