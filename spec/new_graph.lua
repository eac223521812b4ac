factory "create_empty_graph" {
  doc = "Creates a graph with no nodes, as the root of a hierarchy.",
  returns = "GraphHandle",
  params = { "unsigned int flags" },
  body = "cuh_graph_create",
}
