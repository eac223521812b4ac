/* Node identity: each graph has one live handle per node. */
#include "graph.h"

/* An inherited node is in no registry: a forked child starts with empty ones. */
static void unregister_node(cuh_Box *base)
{
    cuh_GraphBox *graph = cuh_graph_box(((cuh_GraphNodeHandleBox *)base)->graph);
    cuh_HostPause pause = cuh_lock(&cuh_graph_mutex);
    cuh_table_remove(cuh_graph_nodes(graph), &base->entry);
    CUH_STORE(&base->entry.key, 0, CUH_RELAXED);
    cuh_unlock(&cuh_graph_mutex, pause);
}

static const cuh_Kind node_kind = {
    .head = {cuh_box_release_counted},
    .destroy = unregister_node,
    .lists_itself = true,
    .keeps_host_lock = true,
    .kept = CUH_KEPT(offsetof(cuh_GraphNodeHandleBox, graph.box)),
};

static cuh_Box *new_node(CUgraphNode node, cuh_GraphHandle h_graph)
{
    cuh_GraphNodeHandleBox *box = cuh_box_new(&node_kind, sizeof *box);
    if (box == NULL) {
        return NULL;
    }
    box->graph = cuh_GraphHandle_retain_fast(h_graph);
    box->base.entry.key = (uintptr_t)node;
    return &box->base;
}

CUresult cuh_graph_node_find_or_add(cuh_GraphNodeHandle *out, CUgraphNode node,
                                    cuh_GraphHandle h_graph)
{
    cuh_HostPause pause = cuh_lock(&cuh_graph_mutex);
    if (cuh_graph_if_live(h_graph) == NULL) {
        node = NULL; /* the nodes of a dead graph are dead */
    }
    cuh_Table *nodes = node != NULL ? cuh_graph_nodes(cuh_graph_box(h_graph)) : NULL;
    cuh_Box *box = nodes != NULL ? (cuh_Box *)cuh_table_find(nodes, (uintptr_t)node) : NULL;
    if (box == NULL || !cuh_box_try_retain(box)) {
        box = new_node(node, h_graph);
        if (box != NULL && nodes != NULL) {
            cuh_table_put(nodes, &box->entry);
        }
    }
    cuh_unlock(&cuh_graph_mutex, pause);
    if (box == NULL) {
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    *out = (cuh_GraphNodeHandle){node, box};
    return CUDA_SUCCESS;
}

void cuh_graph_node_invalidate(cuh_GraphNodeHandle h)
{
    if (cuh_box_live_raw(h.box) != 0) {
        unregister_node(h.box);
    }
}
