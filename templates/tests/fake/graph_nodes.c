/* The nodes that have an effect when their graph is launched. */
#include "queues.h"

static CUresult add_working_node(CUgraphNode *node, CUgraph graph, FakeWork work)
{
    if (graph == NULL || fake_call_failed()) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    *node = fake_graph_add_work((FakeObject *)graph, work);
    return CUDA_SUCCESS;
}

CUresult builtin_cuGraphAddHostNode(CUgraphNode *node, CUgraph graph,
                                    const CUgraphNode *dependencies, size_t count,
                                    const CUDA_HOST_NODE_PARAMS *host)
{
    (void)dependencies, (void)count;
    FakeWork work = {host->fn != NULL ? FAKE_HOST_FUNCTION : FAKE_NOTHING, CU_GRAPH_NODE_TYPE_HOST,
                     .function = host->fn, .data = host->userData};
    return add_working_node(node, graph, work);
}

CUresult builtin_cuGraphAddMemsetNode(CUgraphNode *node, CUgraph graph,
                                      const CUgraphNode *dependencies, size_t count,
                                      const CUDA_MEMSET_NODE_PARAMS *set, CUcontext context)
{
    (void)dependencies, (void)count, (void)context;
    FakeRows to = {set->dst, set->pitch, true};
    return add_working_node(
        node, graph, fake_set_of_rows(to, set->value, set->elementSize, set->width, set->height));
}

CUresult builtin_cuGraphAddMemcpyNode(CUgraphNode *node, CUgraph graph,
                                      const CUgraphNode *dependencies, size_t count,
                                      const CUDA_MEMCPY3D *copy, CUcontext context)
{
    (void)dependencies, (void)count, (void)context;
    if (copy->Depth > 1) {
        return CUDA_ERROR_NOT_SUPPORTED;
    }
    FakeRows to = fake_rows_at(copy->dstMemoryType, copy->dstHost, copy->dstDevice,
                               copy->dstXInBytes, copy->dstY, copy->dstPitch);
    FakeRows from = fake_rows_at(copy->srcMemoryType, copy->srcHost, copy->srcDevice,
                                 copy->srcXInBytes, copy->srcY, copy->srcPitch);
    return add_working_node(node, graph,
                            fake_copy_of_rows(to, from, copy->WidthInBytes, copy->Height));
}
