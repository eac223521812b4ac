part {
  doc = "Graph hierarchies, node identity, attachments and execs.",
  parts = { "timeline", "user_object" },
  calls = { "cuGraphReleaseUserObject", "cuGraphUpload", "cuUserObjectRetain" },
  offers = {
    "fixture_exec_attachment_is_committed",
    "fixture_graph_is_dead",
    "fixture_only_the_child_is_dead",
    "fixture_node_is_dead",
    "fixture_graph_has_moved",
    "fixture_attached_node",
    "fixture_child_graph",
    "fixture_cloned_graph",
    "fixture_discarded_graph",
    "fixture_owner_node",
    "fixture_parent_graph",
    "fixture_prepared_attachment",
    "fixture_prepared_child_update",
    "fixture_prepared_exec_attachment",
    "fixture_replacement_graph",
  },
}

role "graph" { doc = "A graph.", type = "GraphHandle", raw = "CUgraph", raw_can_die = true }

role "graph_node" {
  doc = "A node of a graph.",
  type = "GraphNodeHandle",
  raw = "CUgraphNode",
  raw_can_die = true,
  fields = { "GraphHandle graph" },
}

role "graph_exec" { doc = "An instantiated graph.", type = "GraphExecHandle", raw = "CUgraphExec" }

role "prepared_attachment" {
  doc = "The transaction that changes a node's owners.",
  type = "PreparedAttachment",
  sample = "fixture_prepared_attachment",
}

role "prepared_child_update" {
  doc = "The transaction that replaces an embedded graph.",
  type = "PreparedChildGraphUpdate",
  sample = "fixture_prepared_child_update",
}

role "prepared_exec_attachment" {
  doc = "The transaction that adds owners to an exec.",
  type = "PreparedExecAttachment",
  sample = "fixture_prepared_exec_attachment",
}

body "cuh_graph_adopt" {
  returns = "CUresult",
  params = { "out GraphHandle *out", "CUgraph graph" },
  calls = { "cuCtxGetCurrent" },
  keeps_context = true,
  release_calls = { "cuGraphDestroy" },
}

body "cuh_graph_adopt_child" {
  returns = "CUresult",
  params = {
    "out GraphHandle *out",
    "CUgraph child_graph",
    "GraphHandle h_parent",
    "CUgraphNode owner_node",
  },
  keeps = { "h_parent" },
  bookkeeping = true,
}

body "cuh_graph_move" {
  returns = "CUresult",
  params = { "GraphHandle h_child", "GraphHandle h_parent", "CUgraphNode owner_node" },
  bookkeeping = true,
  effect = "fixture_graph_has_moved",
  samples = {
    h_child = "fixture_discarded_graph",
    h_parent = "fixture_parent_graph",
    owner_node = "fixture_owner_node",
  },
}

body "cuh_graph_node_find_or_add" {
  returns = "CUresult",
  params = { "out GraphNodeHandle *out", "CUgraphNode node", "GraphHandle h_graph" },
  keeps = { graph = "h_graph" },
  bookkeeping = true,
}

body "cuh_graph_node_invalidate" {
  params = { "GraphNodeHandle h" },
  bookkeeping = true,
  effect = "fixture_node_is_dead",
}

body "cuh_graph_invalidate_children" {
  params = { "GraphHandle h_parent", "CUgraphNode owner_node" },
  bookkeeping = true,
  effect = "fixture_only_the_child_is_dead",
  samples = { h_parent = "fixture_parent_graph", owner_node = "fixture_owner_node" },
}

body "cuh_graph_invalidate_root" {
  params = { "GraphHandle h_root" },
  bookkeeping = true,
  effect = "fixture_graph_is_dead",
  samples = { h_root = "fixture_discarded_graph" },
}

body "cuh_attachment_prepare" {
  shorthand = "prepare_attachment",
  returns = "CUresult",
  params = {
    "GraphHandle h_graph",
    "OpaqueHandle owner0",
    "OpaqueHandle owner1",
    "out PreparedAttachment *out_prepared",
  },
  optional = { "owner0", "owner1" },
  calls = { "cuUserObjectCreate", "cuGraphRetainUserObject", "cuUserObjectRelease" },
  release_calls = { "cuGraphReleaseUserObject" },
  bookkeeping = true,
}

body "cuh_attachment_commit" {
  returns = "CUresult",
  params = { "inout PreparedAttachment *prepared", "CUgraphNode node" },
  may_call = { "cuGraphReleaseUserObject" },
  bookkeeping = true,
  samples = { node = "fixture_attached_node" },
}

body "cuh_attachment_get" {
  returns = "CUresult",
  params = {
    "GraphHandle h_graph",
    "CUgraphNode node",
    "out OpaqueHandle *owner0",
    "out OpaqueHandle *owner1",
  },
  optional = { "owner0", "owner1" },
  bookkeeping = true,
  samples = { h_graph = "fixture_parent_graph", node = "fixture_attached_node" },
}

body "cuh_graph_copy_records" {
  returns = "CUresult",
  params = { "GraphHandle h_clone", "GraphHandle h_source" },
  calls = { "cuGraphNodeFindInClone", "cuGraphChildGraphNodeGetGraph" },
  bookkeeping = true,
  samples = { h_clone = "fixture_cloned_graph", h_source = "fixture_parent_graph" },
}

body "cuh_child_update_prepare" {
  returns = "CUresult",
  params = {
    "GraphHandle h_parent",
    "GraphHandle h_old_child",
    "CUgraphNode owner_node",
    "GraphHandle h_source",
    "out PreparedChildGraphUpdate *out_prepared",
  },
  release_calls = { "cuGraphChildGraphNodeGetGraph", "cuGraphNodeFindInClone" },
  bookkeeping = true,
  samples = {
    h_parent = "fixture_parent_graph",
    h_old_child = "fixture_child_graph",
    owner_node = "fixture_owner_node",
    h_source = "fixture_replacement_graph",
  },
}

body "cuh_child_update_commit" {
  returns = "CUresult",
  params = { "inout PreparedChildGraphUpdate *prepared", "out GraphHandle *out_child" },
  may_call = { "cuGraphChildGraphNodeGetGraph", "cuGraphNodeFindInClone" },
}

body "cuh_exec_instantiate" {
  returns = "CUresult",
  params = {
    "out GraphExecHandle *out",
    "GraphHandle h_source",
    "CUDA_GRAPH_INSTANTIATE_PARAMS *params",
  },
  calls = {
    "cuCtxGetCurrent",
    "cuUserObjectRetain",
    "cuGraphReleaseUserObject",
    "cuGraphInstantiateWithParams",
    "cuGraphRetainUserObject",
    "cuUserObjectRelease",
  },
  keeps_context = true,
  release_calls = { "cuGraphExecDestroy" },
  amounts_to = "cuGraphInstantiateWithParams(out, h_source, params)",
}

body "cuh_exec_update" {
  returns = "CUresult",
  params = {
    "GraphExecHandle h_exec",
    "GraphHandle h_source",
    "CUgraphExecUpdateResultInfo *result_info",
  },
  calls = {
    "cuUserObjectRetain",
    "cuGraphReleaseUserObject",
    "cuGraphExecUpdate",
    "cuGraphRetainUserObject",
    "cuUserObjectRelease",
  },
}

body "cuh_exec_attachment_prepare" {
  shorthand = "prepare_exec_attachment",
  returns = "CUresult",
  params = {
    "GraphExecHandle h_exec",
    "OpaqueHandle owner0",
    "OpaqueHandle owner1",
    "out PreparedExecAttachment *out_prepared",
  },
  optional = { "owner0", "owner1" },
  bookkeeping = true,
}

body "cuh_exec_attachment_commit" {
  params = { "inout PreparedExecAttachment *prepared" },
  bookkeeping = true,
  effect = "fixture_exec_attachment_is_committed",
}
