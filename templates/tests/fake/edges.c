/* A graph's edges, and the calls that tell of its shape. */
#include "nodes.h"

#include <stdio.h>
#include <stdlib.h>

/* With null `out`, only the count. */
static CUresult give_nodes(FakeNodes nodes, CUgraphNode *out, size_t *count)
{
    if (count == NULL) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    for (size_t i = 0; out != NULL && i < *count; i++) {
        out[i] = i < nodes.count ? nodes.items[i] : NULL;
    }
    *count = out == NULL || nodes.count < *count ? nodes.count : *count;
    return CUDA_SUCCESS;
}

static CUresult give_and_free(FakeNodes nodes, CUgraphNode *out, size_t *count)
{
    CUresult status = give_nodes(nodes, out, count);
    free(nodes.items);
    return status;
}

CUresult builtin_cuGraphGetNodes(CUgraph graph, CUgraphNode *out, size_t *count)
{
    return graph != NULL ? give_and_free(fake_nodes_of((FakeObject *)graph), out, count)
                         : CUDA_ERROR_INVALID_VALUE;
}

CUresult builtin_cuGraphGetRootNodes(CUgraph graph, CUgraphNode *out, size_t *count)
{
    if (graph == NULL) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    FakeNodes roots = fake_nodes_in_order((FakeObject *)graph);
    while (roots.count > 0 && fake_node_of(roots.items[roots.count - 1])->dependencies.count > 0) {
        roots.count--;
    }
    return give_and_free(roots, out, count);
}

CUresult builtin_cuGraphGetEdges(CUgraph graph, CUgraphNode *from, CUgraphNode *to, size_t *count)
{
    if (graph == NULL || count == NULL) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    FakeNodes all = fake_nodes_of((FakeObject *)graph);
    FakeNodes starts = {0};
    FakeNodes ends = {0};
    for (size_t i = 0; i < all.count; i++) {
        FakeNodes dependencies = fake_node_of(all.items[i])->dependencies;
        for (size_t j = 0; j < dependencies.count; j++) {
            fake_nodes_add(&starts, dependencies.items[j]);
            fake_nodes_add(&ends, all.items[i]);
        }
    }
    free(all.items);
    (void)give_and_free(starts, from, &(size_t){from != NULL ? *count : 0});
    return give_and_free(ends, to, count);
}

CUresult builtin_cuGraphNodeGetDependencies(CUgraphNode node, CUgraphNode *out, size_t *count)
{
    return node != NULL ? give_nodes(fake_node_of(node)->dependencies, out, count)
                        : CUDA_ERROR_INVALID_VALUE;
}

CUresult builtin_cuGraphNodeGetDependentNodes(CUgraphNode node, CUgraphNode *out, size_t *count)
{
    return node != NULL ? give_nodes(fake_node_of(node)->dependents, out, count)
                        : CUDA_ERROR_INVALID_VALUE;
}

static CUresult change_edges(CUgraph graph, const CUgraphNode *from, const CUgraphNode *to,
                             size_t count, bool adds)
{
    if (!fake_are_nodes_of((FakeObject *)graph, (FakeNodes){(CUgraphNode *)from, count}) ||
        !fake_are_nodes_of((FakeObject *)graph, (FakeNodes){(CUgraphNode *)to, count})) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    for (size_t i = 0; i < count; i++) {
        if (from[i] == to[i] ||
            fake_nodes_have(fake_node_of(to[i])->dependencies, from[i]) == adds) {
            return CUDA_ERROR_INVALID_VALUE;
        }
        if (adds) {
            fake_add_edge(from[i], to[i]);
        } else {
            fake_nodes_remove(&fake_node_of(from[i])->dependents, to[i]);
            fake_nodes_remove(&fake_node_of(to[i])->dependencies, from[i]);
        }
    }
    return CUDA_SUCCESS;
}

CUresult builtin_cuGraphAddDependencies(CUgraph graph, const CUgraphNode *from,
                                        const CUgraphNode *to, size_t count)
{
    return change_edges(graph, from, to, count, true);
}

CUresult builtin_cuGraphRemoveDependencies(CUgraph graph, const CUgraphNode *from,
                                           const CUgraphNode *to, size_t count)
{
    return change_edges(graph, from, to, count, false);
}

CUresult builtin_cuGraphDebugDotPrint(CUgraph graph, const char *path, unsigned int flags)
{
    (void)flags;
    if (graph == NULL || path == NULL || fake_is_trusting()) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    FILE *file = fopen(path, "w");
    if (file == NULL) {
        return CUDA_ERROR_OPERATING_SYSTEM;
    }
    fputs("digraph dot {\n", file);
    const FakeNode *node = NULL;
    LIST_FOREACH (node, &fake_graph_of((FakeObject *)graph)->nodes, of_graph) {
        const FakeSite *site =
            node->operation->site != NULL ? node->operation->site : node->self->made_at;
        fprintf(file, "\"%p\" [label=\"%s\"];\n", (void *)node->self,
                site->kernel != NULL ? site->kernel : site->function);
        for (size_t i = 0; i < node->dependencies.count; i++) {
            fprintf(file, "\"%p\" -> \"%p\";\n", (void *)node->dependencies.items[i],
                    (void *)node->self);
        }
    }
    fputs("}\n", file);
    return fclose(file) == 0 ? CUDA_SUCCESS : CUDA_ERROR_OPERATING_SYSTEM;
}

/* The fake takes every edge for a plain one, whose data is all zeros. */
#if CUDA_VERSION >= 12030
static void give_plain_edges(CUgraphEdgeData *edges, const size_t *count)
{
    if (edges != NULL && count != NULL) {
        memset(edges, 0, *count * sizeof *edges);
    }
}

CUresult builtin_cuGraphGetEdges_v12030(CUgraph graph, CUgraphNode *from, CUgraphNode *to,
                                        CUgraphEdgeData *edges, size_t *count)
{
    give_plain_edges(edges, count);
    return builtin_cuGraphGetEdges(graph, from, to, count);
}

CUresult builtin_cuGraphNodeGetDependencies_v12030(CUgraphNode node, CUgraphNode *out,
                                                   CUgraphEdgeData *edges, size_t *count)
{
    give_plain_edges(edges, count);
    return builtin_cuGraphNodeGetDependencies(node, out, count);
}

CUresult builtin_cuGraphNodeGetDependentNodes_v12030(CUgraphNode node, CUgraphNode *out,
                                                     CUgraphEdgeData *edges, size_t *count)
{
    give_plain_edges(edges, count);
    return builtin_cuGraphNodeGetDependentNodes(node, out, count);
}

CUresult builtin_cuGraphAddDependencies_v12030(CUgraph graph, const CUgraphNode *from,
                                               const CUgraphNode *to, const CUgraphEdgeData *edges,
                                               size_t count)
{
    (void)edges;
    return change_edges(graph, from, to, count, true);
}

CUresult builtin_cuGraphRemoveDependencies_v12030(CUgraph graph, const CUgraphNode *from,
                                                  const CUgraphNode *to,
                                                  const CUgraphEdgeData *edges, size_t count)
{
    (void)edges;
    return change_edges(graph, from, to, count, false);
}
#endif
