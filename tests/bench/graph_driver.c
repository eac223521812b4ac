#include "graph_driver.h"

#include "device/device.h"
#include "graphs.h"

#include <stdlib.h>

/* Looks the function up once, so that the lookup is not timed. */
#define CALL(name, ...)                                                                            \
    ({                                                                                             \
        static __typeof__(&(name)) function;                                                       \
        function = function != NULL ? function : RAW(name);                                        \
        function(__VA_ARGS__);                                                                     \
    })

static bool on_fake;

void driver_start(void)
{
    if (!device_is_there()) {
        exit(EXIT_SKIPPED);
    }
    device_start();
    on_fake = device_is_fake();

    static cuh_ContextHandle context;
    MUST(cuh_get_primary_context(&context, 0));
    MUST(CALL(cuCtxSetCurrent, cuh_as_cu(context)));
}

CUgraph driver_new_graph(void)
{
    if (on_fake) {
        return (CUgraph)CALL(fake_new, "CUgraph");
    }
    CUgraph graph = NULL;
    MUST(CALL(cuGraphCreate, &graph, 0));
    return graph;
}

CUgraph driver_clone_graph(CUgraph graph)
{
    if (on_fake) {
        return CALL(fake_graph_clone, graph);
    }
    CUgraph clone = NULL;
    MUST(CALL(cuGraphClone, &clone, graph));
    return clone;
}

void driver_destroy_graph(CUgraph graph)
{
    MUST(CALL(cuGraphDestroy, graph));
}

CUgraphNode driver_add_node(CUgraph graph)
{
    if (on_fake) {
        return CALL(fake_graph_add_node, graph);
    }
    CUgraphNode node = NULL;
    MUST(CALL(cuGraphAddEmptyNode, &node, graph, NULL, 0));
    return node;
}

CUgraphNode driver_embed(CUgraph graph, CUgraph source, CUgraph *child)
{
    CUgraphNode node = NULL;
    if (on_fake) {
        node = driver_add_node(graph);
        CALL(fake_graph_embed, node, source);
    } else {
        MUST(CALL(cuGraphAddChildGraphNode, &node, graph, NULL, 0, source));
    }
    MUST(CALL(cuGraphChildGraphNodeGetGraph, node, child));
    return node;
}

CUgraphNode driver_find_copy(CUgraphNode original, CUgraph clone)
{
    CUgraphNode copy = NULL;
    MUST(CALL(cuGraphNodeFindInClone, &copy, original, clone));
    return copy;
}

void driver_destroy_node(CUgraphNode node)
{
    if (on_fake) {
        CALL(fake_delete, (uintptr_t)node);
    } else {
        MUST(CALL(cuGraphDestroyNode, node));
    }
}

CUuserObject driver_add_user_object(CUgraph graph, CUhostFn destructor)
{
    static char payload;
    CUuserObject object = NULL;
    MUST(CALL(cuUserObjectCreate, &object, &payload, destructor, 1,
              CU_USER_OBJECT_NO_DESTRUCTOR_SYNC));
    MUST(CALL(cuGraphRetainUserObject, graph, object, 1, CU_GRAPH_USER_OBJECT_MOVE));
    return object;
}

void driver_release_user_object(CUgraph graph, CUuserObject object)
{
    MUST(CALL(cuGraphReleaseUserObject, graph, object, 1));
}
