/* Each type of node: adding one, and reading and changing its parameters. */
#include "nodes.h"

#include <stdlib.h>

/* Where a new node goes. */
typedef struct Spot {
    CUgraphNode *out;
    CUgraph graph;
    const CUgraphNode *dependencies;
    size_t count;
} Spot;

static bool is_spot(Spot spot)
{
    return spot.out != NULL && spot.graph != NULL &&
           fake_are_nodes_of((FakeObject *)spot.graph,
                             (FakeNodes){(CUgraphNode *)spot.dependencies, spot.count});
}

static CUresult describe_plain(FakeOperation *operation, FakeOperation plain)
{
    *operation = plain;
    return CUDA_SUCCESS;
}

static CUresult describe_host(FakeOperation *operation, const CUDA_HOST_NODE_PARAMS *host)
{
    return host != NULL
               ? describe_plain(operation, (FakeOperation){CU_GRAPH_NODE_TYPE_HOST, .host = *host})
               : CUDA_ERROR_INVALID_VALUE;
}

static CUresult describe_event(FakeOperation *operation, CUgraphNodeType type, CUevent event)
{
    return event != NULL ? describe_plain(operation, (FakeOperation){type, .event = event})
                         : CUDA_ERROR_INVALID_VALUE;
}

/* `described` is the status of filling in the operation. */
static CUresult add_operation(Spot spot, CUresult described, const FakeOperation *operation)
{
    if (described != CUDA_SUCCESS) {
        return described;
    }
    FakeOperation *kept = fake_keep_operation(operation);
    if (!is_spot(spot)) {
        fake_operation_release(kept);
        return CUDA_ERROR_INVALID_VALUE;
    }
    FakeNodes dependencies = {(CUgraphNode *)spot.dependencies, spot.count};
    *spot.out = (CUgraphNode)fake_add_node((FakeObject *)spot.graph, kept, dependencies)->self;
    return CUDA_SUCCESS;
}

static CUresult add_plain(Spot spot, FakeOperation operation)
{
    return add_operation(spot, CUDA_SUCCESS, &operation);
}

/* A node that a test has made can become anything. */
static CUresult set_operation(FakeNode *node, CUresult described, const FakeOperation *operation)
{
    if (described != CUDA_SUCCESS) {
        return described;
    }
    FakeOperation *replaced = fake_keep_operation(operation);
    bool fits =
        node != NULL && (node->operation->type == operation->type || node->operation->site == NULL);
    if (fits) {
        FakeOperation *newer = replaced;
        replaced = node->operation;
        node->operation = newer;
    }
    fake_operation_release(replaced);
    return fits ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

static FakeNode *node_or_null(CUgraphNode node)
{
    return node != NULL ? fake_node_of(node) : NULL;
}

#define GIVE_PARAMETERS(out, node, node_type, member)                                              \
    ((node) != NULL && fake_node_of(node)->operation->type == (node_type)                          \
         ? FAKE_ANSWER(out, fake_node_of(node)->operation->member)                                 \
         : CUDA_ERROR_INVALID_VALUE)

CUresult builtin_cuGraphNodeGetType(CUgraphNode node, CUgraphNodeType *type)
{
    if (node == NULL) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    CUgraphNodeType own = fake_node_of(node)->operation->type;
    bool is_given_a_child = own == CU_GRAPH_NODE_TYPE_EMPTY && fake_node_of(node)->child_count > 0;
    return FAKE_ANSWER(type, is_given_a_child ? CU_GRAPH_NODE_TYPE_GRAPH : own);
}

CUresult builtin_cuGraphNodeGetContainingGraph(CUgraphNode node, CUgraph *graph)
{
    return node != NULL && fake_node_of(node)->graph != NULL
               ? FAKE_ANSWER(graph, (CUgraph)fake_node_of(node)->graph)
               : CUDA_ERROR_INVALID_VALUE;
}

CUresult builtin_cuGraphAddEmptyNode(CUgraphNode *out, CUgraph graph,
                                     const CUgraphNode *dependencies, size_t count)
{
    return add_plain((Spot){out, graph, dependencies, count},
                     (FakeOperation){.type = CU_GRAPH_NODE_TYPE_EMPTY});
}

CUresult builtin_cuGraphAddKernelNode(CUgraphNode *out, CUgraph graph,
                                      const CUgraphNode *dependencies, size_t count,
                                      const CUDA_KERNEL_NODE_PARAMS *params)
{
    FakeOperation operation;
    return add_operation((Spot){out, graph, dependencies, count},
                         fake_describe_kernel(&operation, params), &operation);
}

CUresult builtin_cuGraphKernelNodeGetParams(CUgraphNode node, CUDA_KERNEL_NODE_PARAMS *params)
{
    return GIVE_PARAMETERS(params, node, CU_GRAPH_NODE_TYPE_KERNEL, kernel.launch);
}

CUresult builtin_cuGraphKernelNodeSetParams(CUgraphNode node, const CUDA_KERNEL_NODE_PARAMS *params)
{
    FakeOperation operation;
    return set_operation(node_or_null(node), fake_describe_kernel(&operation, params), &operation);
}

CUresult builtin_cuGraphExecKernelNodeSetParams(CUgraphExec exec, CUgraphNode node,
                                                const CUDA_KERNEL_NODE_PARAMS *params)
{
    FakeOperation operation;
    return set_operation(fake_node_in_exec(exec, node), fake_describe_kernel(&operation, params),
                         &operation);
}

CUresult builtin_cuGraphAddMemcpyNode(CUgraphNode *out, CUgraph graph,
                                      const CUgraphNode *dependencies, size_t count,
                                      const CUDA_MEMCPY3D *params, CUcontext context)
{
    (void)context;
    FakeOperation operation;
    return add_operation((Spot){out, graph, dependencies, count},
                         fake_describe_copy(&operation, params), &operation);
}

CUresult builtin_cuGraphMemcpyNodeGetParams(CUgraphNode node, CUDA_MEMCPY3D *params)
{
    return GIVE_PARAMETERS(params, node, CU_GRAPH_NODE_TYPE_MEMCPY, copy);
}

CUresult builtin_cuGraphMemcpyNodeSetParams(CUgraphNode node, const CUDA_MEMCPY3D *params)
{
    FakeOperation operation;
    return set_operation(node_or_null(node), fake_describe_copy(&operation, params), &operation);
}

CUresult builtin_cuGraphExecMemcpyNodeSetParams(CUgraphExec exec, CUgraphNode node,
                                                const CUDA_MEMCPY3D *params, CUcontext context)
{
    (void)context;
    FakeOperation operation;
    return set_operation(fake_node_in_exec(exec, node), fake_describe_copy(&operation, params),
                         &operation);
}

CUresult builtin_cuGraphAddMemsetNode(CUgraphNode *out, CUgraph graph,
                                      const CUgraphNode *dependencies, size_t count,
                                      const CUDA_MEMSET_NODE_PARAMS *params, CUcontext context)
{
    (void)context;
    FakeOperation operation;
    return add_operation((Spot){out, graph, dependencies, count},
                         fake_describe_set(&operation, params), &operation);
}

CUresult builtin_cuGraphMemsetNodeGetParams(CUgraphNode node, CUDA_MEMSET_NODE_PARAMS *params)
{
    return GIVE_PARAMETERS(params, node, CU_GRAPH_NODE_TYPE_MEMSET, set);
}

CUresult builtin_cuGraphMemsetNodeSetParams(CUgraphNode node, const CUDA_MEMSET_NODE_PARAMS *params)
{
    FakeOperation operation;
    return set_operation(node_or_null(node), fake_describe_set(&operation, params), &operation);
}

CUresult builtin_cuGraphExecMemsetNodeSetParams(CUgraphExec exec, CUgraphNode node,
                                                const CUDA_MEMSET_NODE_PARAMS *params,
                                                CUcontext context)
{
    (void)context;
    FakeOperation operation;
    return set_operation(fake_node_in_exec(exec, node), fake_describe_set(&operation, params),
                         &operation);
}

CUresult builtin_cuGraphAddHostNode(CUgraphNode *out, CUgraph graph,
                                    const CUgraphNode *dependencies, size_t count,
                                    const CUDA_HOST_NODE_PARAMS *params)
{
    FakeOperation operation;
    return add_operation((Spot){out, graph, dependencies, count}, describe_host(&operation, params),
                         &operation);
}

CUresult builtin_cuGraphHostNodeGetParams(CUgraphNode node, CUDA_HOST_NODE_PARAMS *params)
{
    return GIVE_PARAMETERS(params, node, CU_GRAPH_NODE_TYPE_HOST, host);
}

CUresult builtin_cuGraphHostNodeSetParams(CUgraphNode node, const CUDA_HOST_NODE_PARAMS *params)
{
    FakeOperation operation;
    return set_operation(node_or_null(node), describe_host(&operation, params), &operation);
}

CUresult builtin_cuGraphExecHostNodeSetParams(CUgraphExec exec, CUgraphNode node,
                                              const CUDA_HOST_NODE_PARAMS *params)
{
    FakeOperation operation;
    return set_operation(fake_node_in_exec(exec, node), describe_host(&operation, params),
                         &operation);
}

CUresult builtin_cuGraphAddBatchMemOpNode(CUgraphNode *out, CUgraph graph,
                                          const CUgraphNode *dependencies, size_t count,
                                          const CUDA_BATCH_MEM_OP_NODE_PARAMS *params)
{
    FakeOperation operation;
    return add_operation((Spot){out, graph, dependencies, count},
                         fake_describe_values(&operation, params), &operation);
}

CUresult builtin_cuGraphBatchMemOpNodeGetParams(CUgraphNode node,
                                                CUDA_BATCH_MEM_OP_NODE_PARAMS *params)
{
    return GIVE_PARAMETERS(params, node, CU_GRAPH_NODE_TYPE_BATCH_MEM_OP, values);
}

CUresult builtin_cuGraphBatchMemOpNodeSetParams(CUgraphNode node,
                                                const CUDA_BATCH_MEM_OP_NODE_PARAMS *params)
{
    FakeOperation operation;
    return set_operation(node_or_null(node), fake_describe_values(&operation, params), &operation);
}

CUresult builtin_cuGraphExecBatchMemOpNodeSetParams(CUgraphExec exec, CUgraphNode node,
                                                    const CUDA_BATCH_MEM_OP_NODE_PARAMS *params)
{
    FakeOperation operation;
    return set_operation(fake_node_in_exec(exec, node), fake_describe_values(&operation, params),
                         &operation);
}

CUresult builtin_cuGraphAddEventRecordNode(CUgraphNode *out, CUgraph graph,
                                           const CUgraphNode *dependencies, size_t count,
                                           CUevent event)
{
    FakeOperation operation;
    return add_operation((Spot){out, graph, dependencies, count},
                         describe_event(&operation, CU_GRAPH_NODE_TYPE_EVENT_RECORD, event),
                         &operation);
}

CUresult builtin_cuGraphEventRecordNodeGetEvent(CUgraphNode node, CUevent *event)
{
    return GIVE_PARAMETERS(event, node, CU_GRAPH_NODE_TYPE_EVENT_RECORD, event);
}

CUresult builtin_cuGraphEventRecordNodeSetEvent(CUgraphNode node, CUevent event)
{
    FakeOperation operation;
    return set_operation(node_or_null(node),
                         describe_event(&operation, CU_GRAPH_NODE_TYPE_EVENT_RECORD, event),
                         &operation);
}

CUresult builtin_cuGraphExecEventRecordNodeSetEvent(CUgraphExec exec, CUgraphNode node,
                                                    CUevent event)
{
    FakeOperation operation;
    return set_operation(fake_node_in_exec(exec, node),
                         describe_event(&operation, CU_GRAPH_NODE_TYPE_EVENT_RECORD, event),
                         &operation);
}

CUresult builtin_cuGraphAddEventWaitNode(CUgraphNode *out, CUgraph graph,
                                         const CUgraphNode *dependencies, size_t count,
                                         CUevent event)
{
    FakeOperation operation;
    return add_operation((Spot){out, graph, dependencies, count},
                         describe_event(&operation, CU_GRAPH_NODE_TYPE_WAIT_EVENT, event),
                         &operation);
}

CUresult builtin_cuGraphEventWaitNodeGetEvent(CUgraphNode node, CUevent *event)
{
    return GIVE_PARAMETERS(event, node, CU_GRAPH_NODE_TYPE_WAIT_EVENT, event);
}

CUresult builtin_cuGraphEventWaitNodeSetEvent(CUgraphNode node, CUevent event)
{
    FakeOperation operation;
    return set_operation(node_or_null(node),
                         describe_event(&operation, CU_GRAPH_NODE_TYPE_WAIT_EVENT, event),
                         &operation);
}

CUresult builtin_cuGraphExecEventWaitNodeSetEvent(CUgraphExec exec, CUgraphNode node, CUevent event)
{
    FakeOperation operation;
    return set_operation(fake_node_in_exec(exec, node),
                         describe_event(&operation, CU_GRAPH_NODE_TYPE_WAIT_EVENT, event),
                         &operation);
}

CUresult builtin_cuGraphAddMemAllocNode(CUgraphNode *out, CUgraph graph,
                                        const CUgraphNode *dependencies, size_t count,
                                        CUDA_MEM_ALLOC_NODE_PARAMS *params)
{
    FakeOperation operation;
    return add_operation((Spot){out, graph, dependencies, count},
                         fake_describe_allocation(&operation, params), &operation);
}

CUresult builtin_cuGraphMemAllocNodeGetParams(CUgraphNode node, CUDA_MEM_ALLOC_NODE_PARAMS *params)
{
    return GIVE_PARAMETERS(params, node, CU_GRAPH_NODE_TYPE_MEM_ALLOC, allocation.request);
}

CUresult builtin_cuGraphAddMemFreeNode(CUgraphNode *out, CUgraph graph,
                                       const CUgraphNode *dependencies, size_t count,
                                       CUdeviceptr address)
{
    return fake_is_a_graphs(address)
               ? add_plain((Spot){out, graph, dependencies, count},
                           (FakeOperation){CU_GRAPH_NODE_TYPE_MEM_FREE, .freed = address})
               : CUDA_ERROR_INVALID_VALUE;
}

CUresult builtin_cuGraphMemFreeNodeGetParams(CUgraphNode node, CUdeviceptr *address)
{
    return GIVE_PARAMETERS(address, node, CU_GRAPH_NODE_TYPE_MEM_FREE, freed);
}

CUresult
builtin_cuGraphAddExternalSemaphoresSignalNode(CUgraphNode *out, CUgraph graph,
                                               const CUgraphNode *dependencies, size_t count,
                                               const CUDA_EXT_SEM_SIGNAL_NODE_PARAMS *params)
{
    return params != NULL ? add_plain((Spot){out, graph, dependencies, count},
                                      (FakeOperation){.type = CU_GRAPH_NODE_TYPE_EXT_SEMAS_SIGNAL})
                          : CUDA_ERROR_INVALID_VALUE;
}

CUresult builtin_cuGraphAddExternalSemaphoresWaitNode(CUgraphNode *out, CUgraph graph,
                                                      const CUgraphNode *dependencies, size_t count,
                                                      const CUDA_EXT_SEM_WAIT_NODE_PARAMS *params)
{
    return params != NULL ? add_plain((Spot){out, graph, dependencies, count},
                                      (FakeOperation){.type = CU_GRAPH_NODE_TYPE_EXT_SEMAS_WAIT})
                          : CUDA_ERROR_INVALID_VALUE;
}

static CUresult set_child(FakeNode *node, CUgraph child, bool is_moved)
{
    if (node == NULL || fake_use("CUgraph", (uintptr_t)child) == NULL) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    FakeObject *graph = is_moved ? (FakeObject *)child : fake_copy_graph((FakeObject *)child);
    fake_drop_children(node);
    fake_add_child(node, graph);
    return CUDA_SUCCESS;
}

static CUresult add_child_node(Spot spot, CUgraph child, bool is_moved)
{
    if (fake_use("CUgraph", (uintptr_t)child) == NULL || child == spot.graph) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    if (!is_moved && fake_has_memory_nodes((FakeObject *)child)) {
        return CUDA_ERROR_NOT_SUPPORTED;
    }
    CUresult status = add_plain(spot, (FakeOperation){.type = CU_GRAPH_NODE_TYPE_GRAPH});
    return status == CUDA_SUCCESS ? set_child(fake_node_of(*spot.out), child, is_moved) : status;
}

CUresult builtin_cuGraphAddChildGraphNode(CUgraphNode *out, CUgraph graph,
                                          const CUgraphNode *dependencies, size_t count,
                                          CUgraph child)
{
    return add_child_node((Spot){out, graph, dependencies, count}, child, false);
}

CUresult builtin_cuGraphExecChildGraphNodeSetParams(CUgraphExec exec, CUgraphNode node,
                                                    CUgraph child)
{
    return set_child(fake_node_in_exec(exec, node), child, false);
}

#if CUDA_VERSION >= 12030
/* No kernel runs, so a conditional keeps the value that its handle starts with. */
CUresult builtin_cuGraphConditionalHandleCreate(CUgraphConditionalHandle *out, CUgraph graph,
                                                CUcontext context, unsigned int value,
                                                unsigned int flags)
{
    (void)context;
    if (out == NULL || graph == NULL) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    *out = fake_view("CUgraphConditionalHandle", (uintptr_t)graph, fake_next_serial());
    fake_find(*out)->flags = flags & CU_GRAPH_COND_ASSIGN_DEFAULT ? value : 0;
    return CUDA_SUCCESS;
}

static CUresult add_conditional(Spot spot, CUDA_CONDITIONAL_NODE_PARAMS *params)
{
    enum {
        IF,
        WHILE,
        SWITCH
    }; /* cuda.h has the last from 12.8 on */
    const FakeObject *handle = fake_use("CUgraphConditionalHandle", params->handle);
    unsigned most = (int)params->type == IF ? 2 : (int)params->type == WHILE ? 1 : UINT32_MAX;
    if (handle == NULL || params->size == 0 || params->size > most) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    size_t body = (int)params->type == SWITCH ? handle->flags : handle->flags == 0;
    CUresult status = add_plain(spot, (FakeOperation){FAKE_CONDITIONAL_NODE, .chosen_body = body});
    for (size_t i = 0; status == CUDA_SUCCESS && i < params->size; i++) {
        fake_add_child(fake_node_of(*spot.out), (FakeObject *)fake_create("CUgraph", false, 0, 0));
        params->phGraph_out = fake_node_of(*spot.out)->children;
    }
    return status;
}

/* The parameters in the union start as those of the older calls do. */
static CUresult describe_any(FakeOperation *operation, CUgraphNodeParams *params)
{
    switch (params != NULL ? params->type : FAKE_CONDITIONAL_NODE) {
    case CU_GRAPH_NODE_TYPE_KERNEL:
        return fake_describe_kernel(operation, (CUDA_KERNEL_NODE_PARAMS *)&params->kernel);
    case CU_GRAPH_NODE_TYPE_MEMCPY:
        return fake_describe_copy(operation, &params->memcpy.copyParams);
    case CU_GRAPH_NODE_TYPE_MEMSET:
        return fake_describe_set(operation, (CUDA_MEMSET_NODE_PARAMS *)&params->memset);
    case CU_GRAPH_NODE_TYPE_HOST:
        return describe_host(operation,
                             &(CUDA_HOST_NODE_PARAMS){params->host.fn, params->host.userData});
    case CU_GRAPH_NODE_TYPE_BATCH_MEM_OP:
        return fake_describe_values(operation, (CUDA_BATCH_MEM_OP_NODE_PARAMS *)&params->memOp);
    case CU_GRAPH_NODE_TYPE_EVENT_RECORD:
    case CU_GRAPH_NODE_TYPE_WAIT_EVENT:
        return describe_event(operation, params->type, params->eventRecord.event);
    case CU_GRAPH_NODE_TYPE_MEM_ALLOC:
        return fake_describe_allocation(operation, (CUDA_MEM_ALLOC_NODE_PARAMS *)&params->alloc);
    case CU_GRAPH_NODE_TYPE_MEM_FREE:
        return fake_is_a_graphs(params->free.dptr)
                   ? describe_plain(operation,
                                    (FakeOperation){params->type, .freed = params->free.dptr})
                   : CUDA_ERROR_INVALID_VALUE;
    case CU_GRAPH_NODE_TYPE_EMPTY:
    case CU_GRAPH_NODE_TYPE_EXT_SEMAS_SIGNAL:
    case CU_GRAPH_NODE_TYPE_EXT_SEMAS_WAIT:
        return describe_plain(operation, (FakeOperation){.type = params->type});
    default:
        return CUDA_ERROR_INVALID_VALUE;
    }
}

/* From 12.9 on a child's ownership follows its graph. Before, those bytes had to be zero. */
static bool moves_child(const CUgraphNodeParams *params)
{
    return (unsigned)params->reserved1[1] != 0;
}

CUresult builtin_cuGraphAddNode(CUgraphNode *out, CUgraph graph, const CUgraphNode *dependencies,
                                size_t count, CUgraphNodeParams *params)
{
    Spot spot = {out, graph, dependencies, count};
    if (params != NULL && params->type == CU_GRAPH_NODE_TYPE_GRAPH) {
        return add_child_node(spot, params->graph.graph, moves_child(params));
    }
    if (params != NULL && params->type == FAKE_CONDITIONAL_NODE) {
        return add_conditional(spot, &params->conditional);
    }
    FakeOperation operation;
    return add_operation(spot, describe_any(&operation, params), &operation);
}

CUresult builtin_cuGraphAddNode_v12030(CUgraphNode *out, CUgraph graph,
                                       const CUgraphNode *dependencies,
                                       const CUgraphEdgeData *edges, size_t count,
                                       CUgraphNodeParams *params)
{
    (void)edges;
    return builtin_cuGraphAddNode(out, graph, dependencies, count, params);
}

static CUresult set_any(FakeNode *node, CUgraphNodeParams *params)
{
    if (params != NULL && params->type == CU_GRAPH_NODE_TYPE_GRAPH) {
        return set_child(node, params->graph.graph, false);
    }
    FakeOperation operation;
    return set_operation(node, describe_any(&operation, params), &operation);
}

CUresult builtin_cuGraphNodeSetParams(CUgraphNode node, CUgraphNodeParams *params)
{
    CUresult status = set_any(node_or_null(node), params);
    return status == CUDA_ERROR_INVALID_VALUE ? fake_go_on_if(false) : status;
}

CUresult builtin_cuGraphExecNodeSetParams(CUgraphExec exec, CUgraphNode node,
                                          CUgraphNodeParams *params)
{
    return set_any(fake_node_in_exec(exec, node), params);
}
#endif
/* Template revision 0.4.0 */
