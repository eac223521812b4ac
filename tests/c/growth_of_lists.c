/* Things that pile up: pending keeps, streams, graphs with one owner, and contexts with spares. */
#include "fake.h"
#include "growth.h"

#include <stdlib.h>
#include <string.h>

#define FEW 300

static CUresult deny_that_work_is_done(const FakeCall *call)
{
    return strcmp(call->name, "cuEventQuery") == 0 ? CUDA_ERROR_NOT_READY : CUDA_SUCCESS;
}

static void keep_on_streams(int keeps, int stream_count)
{
    cuh_ContextHandle context;
    cuh_OpaqueHandle owner;
    cuh_StreamHandle *streams = calloc((size_t)stream_count, sizeof *streams);
    OK(cuh_get_primary_context(&context, 0));
    OK(cuh_make_opaque_malloc(&owner, malloc(1)));
    for (int i = 0; i < stream_count; i++) {
        OK(cuh_create_stream_handle(&streams[i], context, CU_STREAM_NON_BLOCKING, 0, NULL));
    }
    fake_intercept(deny_that_work_is_done, NULL);
    for (int i = 0; i < keeps; i++) {
        OK(cuh_keep_until_done(streams[i % stream_count], &owner, 1));
    }
    assert_int_equal(cuh_use_count(owner), keeps + 1);
    fake_intercept(NULL, NULL);
    cuh_retry_deferred_cleanup();
    for (int i = 0; i < stream_count; i++) {
        cuh_release(&streams[i]);
    }
    free(streams);
    cuh_release(&owner);
    cuh_release(&context);
}

static void keep_on_one_stream(int count)
{
    keep_on_streams(count, 1);
}

static void keep_on_as_many_streams(int count)
{
    keep_on_streams(count * 2, count);
}

static void end_contexts_with_spares(int count)
{
    cuh_ContextHandle *contexts = calloc((size_t)count, sizeof *contexts);
    for (int i = 0; i < count; i++) {
        cuh_EventHandle event;
        OK(cuh_create_context_handle(&contexts[i], 0, 0));
        OK(cuh_acquire_event_handle(&event, contexts[i], NULL));
        cuh_release(&event);
    }
    for (int i = 0; i < count; i++) {
        cuh_release(&contexts[i]);
    }
    free(contexts);
}

static void release_tracked_graphs_of_one_owner(int count)
{
    cuh_OpaqueHandle owner;
    cuh_GraphHandle *graphs = calloc((size_t)count, sizeof *graphs);
    cuh_track_handles(false);
    OK(cuh_make_opaque_malloc(&owner, malloc(1)));
    for (int i = 0; i < count; i++) {
        cuh_PreparedAttachment prepared;
        OK(cuh_create_graph_handle(&graphs[i], (CUgraph)fake_new("CUgraph")));
        OK(cuh_graph_prepare_attachment(graphs[i], owner, EMPTY(OpaqueHandle), &prepared));
        OK(cuh_graph_commit_attachment(&prepared, (CUgraphNode)8));
    }
    for (int i = 0; i < count; i++) {
        cuh_release(&graphs[i]);
    }
    cuh_retry_deferred_cleanup();
    cuh_release(&owner);
    free(graphs);
}

TEST(cost_of_a_keep_does_not_grow_with_pending_keeps_or_with_streams)
{
    assert_linear("pending keeps", keep_on_one_stream, FEW);
    assert_linear("streams with keeps", keep_on_as_many_streams, FEW);
}

TEST(ending_many_contexts_or_many_graphs_is_linear)
{
    assert_linear("contexts with spares", end_contexts_with_spares, FEW);
    assert_linear("tracked graphs", release_tracked_graphs_of_one_owner, FEW);
}
