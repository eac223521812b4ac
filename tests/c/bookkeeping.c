/* Work that neither waits nor calls the driver keeps the host's lock, which is slow to get back. */
#include "attaching.h"

#include <stdlib.h>

static void ignore(void *owner, CUdeviceptr ptr, size_t size, cuh_StreamHandle stream)
{
    (void)owner, (void)ptr, (void)size, (void)stream;
}

static void start_counting(void)
{
    calls();
    recording.unlocks = 0;
}

static void assert_lock_was_kept(void)
{
    ASSERT_CALLS("");
    assert_int_equal(recording.unlocks, 0);
}

TEST(graph_bookkeeping_keeps_the_hosts_lock)
{
    int holds = 0;
    cuh_GraphHandle source = new_graph(), child;
    cuh_GraphExecHandle exec = new_exec(source);
    CUgraphNode attached = add_attached(source, &holds);
    cuh_GraphHandle graph = new_graph();
    start_counting();

    CUgraphNode raw = fake_graph_add_node(graph.raw);
    cuh_GraphNodeHandle node;
    OK(cuh_create_graph_node_handle(&node, raw, graph));
    OK(cuh_create_child_graph_handle(&child, fake_graph_embed(raw, source.raw), graph, raw));
    assert_ptr_equal(attached_to(source, attached), &holds);
    cuh_PreparedChildGraphUpdate update;
    OK(cuh_graph_prepare_child_graph_update(graph, child, raw, source, &update));
    cuh_release(&update);
    cuh_PreparedAttachment removal = prepare(graph, NULL);
    OK(cuh_graph_commit_attachment(&removal, raw));
    cuh_PreparedExecAttachment addition;
    OK(cuh_graph_prepare_exec_attachment(exec, EMPTY(OpaqueHandle), EMPTY(OpaqueHandle),
                                         &addition));
    cuh_release(&addition);
    cuh_invalidate_child_graph_state(graph, raw);
    cuh_invalidate_graph_node(node);
    cuh_release(&node);
    cuh_release(&child);
    cuh_retry_deferred_cleanup();

    assert_lock_was_kept();
    cuh_release(&graph);
    cuh_release(&exec);
    cuh_release(&source);
}

TEST(lookups_and_wraps_keep_the_hosts_lock)
{
    int holds = 0;
    cuh_ContextHandle context = new_context(0);
    cuh_StreamHandle stream = new_stream(context), same;
    cuh_MemoryPoolHandle pool = new_pool();
    cuh_DevicePtrHandle import, again, pointer;
    CUmemPoolPtrExportData data = {0};
    OK(cuh_deviceptr_import_ipc(&import, pool, &data, stream));
    start_counting();

    ASSERT_SAME(cuh_create_stream_handle_ref(stream.raw), stream);
    OK(cuh_create_stream_handle_with_owner(&same, stream.raw, &holds));
    cuh_release(&same);
    OK(cuh_deviceptr_import_ipc(&again, pool, &data, stream));
    cuh_release(&again);
    OK(cuh_deviceptr_create_with_deallocator(&pointer, 64, 1, &holds, ignore));
    OK(cuh_set_deallocation_stream(pointer, stream));
    cuh_release(&pointer);
    cuh_OpaqueHandle buffer;
    OK(cuh_make_opaque_malloc(&buffer, malloc(1)));
    cuh_release(&buffer);

    assert_lock_was_kept();
    cuh_release(&import);
    cuh_release(&pool);
    cuh_release(&stream);
    cuh_release(&context);
}
