-- A node belongs to its graph. Removing one edits the graph, and is no release.
resource "graph node" {
  type = "CUgraphNode",
  source = "cuda.h",
  lent_by = {
    { "cuGraphAddNode(out, graph, ...)", parents = { graph = "graph" } },
    { "cuGraphAddBatchMemOpNode(out, graph, ...)", parents = { graph = "graph" } },
    { "cuGraphAddChildGraphNode(out, graph, ...)", parents = { graph = "graph" } },
    { "cuGraphAddEmptyNode(out, graph, ...)", parents = { graph = "graph" } },
    { "cuGraphAddEventRecordNode(out, graph, ...)", parents = { graph = "graph" } },
    { "cuGraphAddEventWaitNode(out, graph, ...)", parents = { graph = "graph" } },
    { "cuGraphAddExternalSemaphoresSignalNode(out, graph, ...)", parents = { graph = "graph" } },
    { "cuGraphAddExternalSemaphoresWaitNode(out, graph, ...)", parents = { graph = "graph" } },
    { "cuGraphAddHostNode(out, graph, ...)", parents = { graph = "graph" } },
    { "cuGraphAddKernelNode(out, graph, ...)", parents = { graph = "graph" } },
    { "cuGraphAddMemAllocNode(out, graph, ...)", parents = { graph = "graph" } },
    { "cuGraphAddMemFreeNode(out, graph, ...)", parents = { graph = "graph" } },
    { "cuGraphAddMemcpyNode(out, graph, ...)", parents = { graph = "graph" } },
    { "cuGraphAddMemsetNode(out, graph, ...)", parents = { graph = "graph" } },
    { "cuGraphNodeFindInClone(out, original, graph)", parents = { graph = "graph" } },
  },
}
