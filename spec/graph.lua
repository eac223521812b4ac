handle "GraphHandle" {
  doc = "A graph. Its handle keeps its root alive, and so all that is nested there.",
  raw = "CUgraph",
  role = "graph",
  raw_can_die = true,
  tests = { sample = "create_graph_handle" },
}

handle "GraphNodeHandle" {
  doc = "A node of a graph. Releasing it never destroys the node.",
  raw = "CUgraphNode",
  role = "graph_node",
  raw_can_die = true,
  null_is_none = true,
  fields = { "GraphHandle graph" },
}

wrap "create_graph_handle" {
  doc = "Adopts a graph as the root of a hierarchy. Adopting it again gives the same handle.",
  origin = "cuda.core",
  returns = "GraphHandle",
  params = { "CUgraph graph" },
  empty_gives_empty = true,
  raw = "graph",
  body = "cuh_graph_adopt",
}

wrap "create_child_graph_handle" {
  doc = "Gives the handle of a graph that a node of another graph owns.",
  origin = "cuda.core",
  returns = "GraphHandle",
  params = { "CUgraph child_graph", "GraphHandle h_parent", "CUgraphNode owner_node" },
  empty_gives_empty = true,
  raw = "child_graph",
  body = "cuh_graph_adopt_child",
  no_release = "It is destroyed with its root.",
  keeps = { "h_parent" },
}

status "graph_record_move" {
  doc = "Records that the driver moved a root graph into a node. `h_child` then keeps its parent.",
  params = { "GraphHandle h_child", "GraphHandle h_parent", "CUgraphNode owner_node" },
  body = "cuh_graph_move",
}

wrap "create_graph_node_handle" {
  doc = "Gives the one handle of a node. A null node gives a new handle that holds the graph.",
  origin = "cuda.core",
  returns = "GraphNodeHandle",
  params = { "CUgraphNode node", "GraphHandle h_graph" },
  raw = "node",
  body = "cuh_graph_node_find_or_add",
  no_release = "It is destroyed with its graph.",
  keeps = { graph = "h_graph" },
}

accessor "graph_node_get_graph" {
  doc = "Gives the graph that a node belongs to.",
  origin = "cuda.core",
  returns = "GraphHandle",
  params = { "GraphNodeHandle h" },
  field = "graph",
}

procedure "invalidate_graph_node" {
  doc = "Records that the driver has destroyed a node. Its attachment stays.",
  origin = "cuda.core",
  params = { "GraphNodeHandle h" },
  body = "cuh_graph_node_invalidate",
}

procedure "invalidate_child_graph_state" {
  doc = "Records that the driver has destroyed the graphs that a node owned.",
  origin = "cuda.core",
  params = { "GraphHandle h_parent", "CUgraphNode owner_node" },
  body = "cuh_graph_invalidate_children",
}

procedure "invalidate_root_graph_state" {
  doc = "Records that the driver has destroyed a whole hierarchy, such as a discarded capture.",
  origin = "cuda.core",
  params = { "GraphHandle h_root" },
  body = "cuh_graph_invalidate_root",
}

status "graph_node_set_params" {
  doc = "Replaces a node's parameters. The change stands even if `restore_status` shows a failure.",
  origin = "cuda.core",
  params = { "CUgraphNode node", "CUgraphNodeParams *params", "ContextHandle h_context" },
  optional = { "h_context" },
  context = "h_context",
  call = "cuGraphNodeSetParams(node, params)",
  irreversible = true,
}

transaction "PreparedAttachment" {
  doc = "Owners that are on a graph, and not yet tied to a node.",
  role = "prepared_attachment",
}

status "graph_prepare_attachment" {
  doc = "Stages the owners of a node's next parameters, or a removal if both are empty.",
  origin = "cuda.core",
  params = {
    "GraphHandle h_graph",
    "OpaqueHandle owner0",
    "OpaqueHandle owner1",
    "out PreparedAttachment *out_prepared",
  },
  optional = { "owner0", "owner1" },
  body = "cuh_attachment_prepare",
}

status "graph_commit_attachment" {
  doc = "Ties staged owners to a node, and lets go of its previous ones. This stands even on error.",
  origin = "cuda.core",
  params = { "inout PreparedAttachment *prepared", "CUgraphNode node" },
  body = "cuh_attachment_commit",
}

status "graph_get_attachment" {
  doc = "Gives the owners of a node's parameters. One of the outputs may be null.",
  origin = "cuda.core",
  params = {
    "GraphHandle h_graph",
    "CUgraphNode node",
    "out OpaqueHandle *owner0",
    "out OpaqueHandle *owner1",
  },
  optional = { "owner0", "owner1" },
  body = "cuh_attachment_get",
}

status "graph_clone_attachments" {
  doc = "Copies the records of a graph to the driver's clone or embedding of it.",
  origin = "cuda.core",
  params = { "GraphHandle h_clone", "GraphHandle h_source" },
  body = "cuh_graph_copy_records",
}

transaction "PreparedChildGraphUpdate" {
  doc = "The records of a graph that is about to replace an embedded one.",
  role = "prepared_child_update",
}

status "graph_prepare_child_graph_update" {
  doc = "Notes a source's records before the driver copies it over an embedded graph.",
  origin = "cuda.core",
  params = {
    "GraphHandle h_parent",
    "GraphHandle h_old_child",
    "CUgraphNode owner_node",
    "GraphHandle h_source",
    "out PreparedChildGraphUpdate *out_prepared",
  },
  body = "cuh_child_update_prepare",
}

status "graph_commit_child_graph_update" {
  doc = "Kills the replaced graph's handles, and gives the handle of the new embedded graph.",
  origin = "cuda.core",
  params = { "inout PreparedChildGraphUpdate *prepared", "out GraphHandle *out_child" },
  body = "cuh_child_update_commit",
}

handle "GraphExecHandle" {
  doc = "An instantiated graph. It does not keep its source alive.",
  raw = "CUgraphExec",
  role = "graph_exec",
}

factory "create_graph_exec_handle" {
  doc = "Instantiates a graph. `params` stays as the driver wrote it.",
  origin = "cuda.core",
  returns = "GraphExecHandle",
  params = { "GraphHandle h_source", "CUDA_GRAPH_INSTANTIATE_PARAMS *params" },
  body = "cuh_exec_instantiate",
}

status "graph_exec_update" {
  doc = "Updates an exec from a whole graph. `result_info` stays as the driver wrote it.",
  origin = "cuda.core",
  params = {
    "GraphExecHandle h_exec",
    "GraphHandle h_source",
    "CUgraphExecUpdateResultInfo *result_info",
  },
  body = "cuh_exec_update",
}

transaction "PreparedExecAttachment" {
  doc = "Owners that were added to an exec, and can still be taken back.",
  role = "prepared_exec_attachment",
}

status "graph_prepare_exec_attachment" {
  doc = "Adds owners to an exec before one of its nodes is changed.",
  origin = "cuda.core",
  params = {
    "GraphExecHandle h_exec",
    "OpaqueHandle owner0",
    "OpaqueHandle owner1",
    "out PreparedExecAttachment *out_prepared",
  },
  optional = { "owner0", "owner1" },
  body = "cuh_exec_attachment_prepare",
}

procedure "graph_commit_exec_attachment" {
  doc = "Leaves the added owners with the exec until it is destroyed or updated as a whole.",
  origin = "cuda.core",
  params = { "inout PreparedExecAttachment *prepared" },
  body = "cuh_exec_attachment_commit",
}
