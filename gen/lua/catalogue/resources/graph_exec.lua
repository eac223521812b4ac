local facts = require("catalogue.facts")

local driver_580 = facts.driver_580

---@type Resource
return {
  name = "executable graph",
  type = "CUgraphExec",
  ends_with_context = driver_580(true),
  use = "use_exec",
  made_by = {
    {
      "cuGraphInstantiateWithFlags(out, graph, flags)",
      draws_on = { graph = "graph" },
      needs_context = driver_580(true),
    },
    {
      "cuGraphInstantiateWithParams(out, graph, parameters)",
      draws_on = { graph = "graph" },
      needs_context = driver_580(true),
      samples = { parameters = "sample_instantiation()" },
    },
  },
  lent_by = {},
  ended_by = {
    {
      "cuGraphExecDestroy(it)",
      needs_context = driver_580(false),
      breaks_capture = driver_580(true),
      running_work = driver_580("spares"),
    },
  },
}
