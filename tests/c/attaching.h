/* What the tests of attachments share. An owner is an int that counts the holds on it. */
#ifndef ATTACHING_H
#define ATTACHING_H

#include "support.h"

static inline int settled(const int *holds)
{
    cuh_retry_deferred_cleanup();
    return *holds;
}

static inline void *attached_to(cuh_GraphHandle graph, CUgraphNode node)
{
    cuh_OpaqueHandle first, second;
    OK(cuh_graph_get_attachment(graph, node, &first, &second));
    assert_true(cuh_is_empty(second));
    void *object = first.raw;
    cuh_release(&first);
    return object;
}

static inline CUgraphNode add_attached(cuh_GraphHandle graph, int *holds)
{
    CUgraphNode node = fake_graph_add_node(graph.raw);
    attach(graph, node, holds);
    return node;
}

static inline cuh_PreparedAttachment prepare(cuh_GraphHandle graph, int *holds)
{
    cuh_OpaqueHandle owner = {0};
    cuh_PreparedAttachment prepared;
    OK(holds != NULL ? cuh_make_opaque_py(&owner, holds) : CUDA_SUCCESS);
    OK(cuh_graph_prepare_attachment(graph, EMPTY(OpaqueHandle), owner, &prepared));
    cuh_release(&owner);
    return prepared;
}

#endif
