resource "conditional handle" {
  type = "CUgraphConditionalHandle",
  source = "cuda.h",
  lent_by = {
    {
      "cuGraphConditionalHandleCreate(out, graph, context, value, flags)",
      parents = { graph = "graph" },
    },
  },
}
