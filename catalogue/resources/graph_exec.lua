resource "executable graph" {
  type = "CUgraphExec",
  source = "driver 580",
  ends_with_context = true,
  use = "use_exec",
  made_by = {
    {
      "cuGraphInstantiateWithFlags(out, graph, flags)",
      draws_on = { graph = "graph" },
      needs_context = true,
    },
    {
      "cuGraphInstantiateWithParams(out, graph, parameters)",
      draws_on = { graph = "graph" },
      needs_context = true,
      samples = { parameters = "sample_instantiation()" },
    },
  },
  ended_by = {
    {
      "cuGraphExecDestroy(it)",
      needs_context = false,
      breaks_capture = true,
      running_work = "spares",
    },
  },
}
