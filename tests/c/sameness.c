/* A handle's identity, its use count, and weak references to it. */
#include "runtime/weak.h"
#include "support.h"

TEST(dead_node_keeps_its_identity_and_a_new_node_at_its_address_has_another)
{
    cuh_GraphHandle graph = new_graph();
    cuh_GraphNodeHandle old, again, successor;
    OK(cuh_create_graph_node_handle(&old, (CUgraphNode)8, graph));
    OK(cuh_create_graph_node_handle(&again, (CUgraphNode)8, graph));
    uintptr_t identity = cuh_identity(old);
    assert_int_equal(cuh_identity(again), identity);
    cuh_invalidate_graph_node(old);
    OK(cuh_create_graph_node_handle(&successor, (CUgraphNode)8, graph));
    assert_null(cuh_as_cu(old));
    assert_int_equal(cuh_identity(old), identity);
    assert_int_not_equal(cuh_identity(successor), identity);
    assert_int_equal(cuh_use_count(old), 2);
    cuh_release(&old);
    cuh_release(&again);
    cuh_release(&successor);
    cuh_release(&graph);
}

static void get_primary(void *context)
{
    OK(cuh_get_primary_context(context, 0));
}

TEST(primary_context_is_the_same_on_every_thread_and_spare_references_do_not_count)
{
    cuh_ContextHandle mine, theirs;
    get_primary(&mine);
    on_another_thread(get_primary, &theirs);
    assert_int_equal(cuh_identity(mine), cuh_identity(theirs));
    cuh_StreamHandle stream = new_stream(mine);
    assert_int_equal(cuh_use_count(mine), 3); /* with the stream's, and the cache's */
    cuh_release(&stream);
    assert_int_equal(cuh_use_count(mine), 2);
    assert_int_equal(cuh_use_count(theirs), 1);
    cuh_release(&mine);
    cuh_release(&theirs);
}

TEST(borrowed_handles_are_known_by_their_values_and_none_is_taken_for_empty)
{
    cuh_DevicePtrHandle pointer = cuh_deviceptr_create_ref(64);
    assert_int_equal(cuh_identity(pointer), cuh_identity(cuh_deviceptr_create_ref(64)));
    assert_int_not_equal(cuh_identity(pointer), cuh_identity(cuh_deviceptr_create_ref(65)));
    assert_int_equal(cuh_identity(pointer), cuh_identity(cuh_as_opaque(pointer)));
    assert_int_equal(cuh_identity(EMPTY(StreamHandle)), 0);
    assert_int_not_equal(cuh_identity(cuh_create_stream_handle_ref(NULL)), 0);
    assert_int_equal(cuh_use_count(pointer), 0);
}

TEST(weak_reference_never_follows_an_event_into_its_reuse)
{
    cuh_ContextHandle context = new_context(0);
    cuh_EventHandle event;
    OK(cuh_acquire_event_handle(&event, context, NULL));
    cuh_Box *box = event.box, *weak = cuh_weak_new(box);
    assert_ptr_equal(cuh_weak_lock(weak), box);
    cuh_release(&(cuh_OpaqueHandle){.box = box});
    cuh_release(&event);
    OK(cuh_acquire_event_handle(&event, context, NULL));
    assert_ptr_equal(event.box, box);
    assert_null(cuh_weak_lock(weak));
    cuh_release(&(cuh_OpaqueHandle){.box = weak});
    cuh_release(&event);
    cuh_release(&context);
}
