resource "graph" {
  type = "CUgraph",
  source = "driver 580",
  ends_with_context = true,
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
      needs_context = false,
      breaks_capture = false,
      running_work = "spares",
    },
  },
}
