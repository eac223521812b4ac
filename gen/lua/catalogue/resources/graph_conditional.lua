---@type Resource
return {
  name = "conditional handle",
  type = "CUgraphConditionalHandle",
  made_by = {},
  lent_by = {
    {
      "cuGraphConditionalHandleCreate(out, graph, context, value, flags)",
      parents = { graph = "graph" },
    },
  },
  ended_by = {},
}
