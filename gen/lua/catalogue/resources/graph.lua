local facts = require("catalogue.facts")

local driver_580 = facts.driver_580

---@type Resource
return {
  name = "graph",
  type = "CUgraph",
  ends_with_context = driver_580(true),
  use = "use_graph",
  made_by = {
    { "cuGraphCreate(out, flags)" },
    { "cuGraphClone(out, original)", draws_on = { original = "graph" } },
    { "cuStreamEndCapture(stream, out)", samples = { stream = "sample_capturing_stream()" } },
  },
  lent_by = {
    { "cuGraphChildGraphNodeGetGraph(node, out)", parents = { node = "graph node" } },
    { "cuGraphNodeGetContainingGraph(node, out)" },
  },
  ended_by = {
    {
      "cuGraphDestroy(it)",
      needs_context = driver_580(false),
      breaks_capture = driver_580(false),
      running_work = driver_580("spares"),
    },
  },
}
