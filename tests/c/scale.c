/* What handles cost, counted exactly, and how they behave in great numbers. */
#include "support.h"

#include <pthread.h>

#define LENGTH 100000
#define SMALL_STACK ((size_t)256 * 1024)
#define LARGEST_BOX 128

#define ASSERT_ONE_SMALL_BOX(h, call)                                                              \
    do {                                                                                           \
        long before = allocations_made();                                                          \
        OK(call);                                                                                  \
        assert_int_equal(allocations_made() - before, 1);                                          \
        assert_in_range(allocations_last_size(), 1, LARGEST_BOX);                                  \
        cuh_release(&(h));                                                                         \
    } while (0)

static void ignore(void *owner, CUdeviceptr ptr, size_t size, cuh_StreamHandle stream)
{
    (void)owner, (void)ptr, (void)size, (void)stream;
}

TEST(the_largest_ordinary_handles_take_one_small_allocation)
{
    int holds = 0;
    cuh_ContextHandle context = new_context(0);
    cuh_MemoryPoolHandle pool = new_pool();
    cuh_StreamHandle stream = new_stream(context);
    cuh_EventHandle event;
    cuh_DevicePtrHandle pointer;
    cuh_TexObjectHandle texture;
    ASSERT_ONE_SMALL_BOX(event, cuh_create_event_handle(&event, context, 0, 1, 1, 1, 0, NULL));
    ASSERT_ONE_SMALL_BOX(pointer, cuh_deviceptr_alloc_from_pool(&pointer, 1, pool, stream));
    ASSERT_ONE_SMALL_BOX(pointer,
                         cuh_deviceptr_create_with_deallocator(&pointer, 8, 1, &holds, ignore));
    ASSERT_ONE_SMALL_BOX(
        texture, cuh_create_tex_object_handle_linear(&texture, context, &(CUDA_RESOURCE_DESC){0},
                                                     &(CUDA_TEXTURE_DESC){0}, pointer, NULL));
    cuh_release(&stream);
    cuh_release(&pool);
    cuh_release(&context);
}

static bool fail_every_other(void)
{
    static unsigned count;
    return count++ % 2 == 1;
}

/* The check for leaks after each test shows that the registry's own memory goes back. */
TEST(burst_of_events_stays_findable_and_gives_its_memory_back)
{
    static cuh_EventHandle events[20000];
    cuh_ContextHandle context = new_context(0);
    fake_intercept(NULL, NULL);
    for (size_t i = 0; i < COUNT_OF(events); i++) {
        events[i] = new_event(context);
    }
    allocations_intercept(fail_every_other);
    for (size_t i = 0; i < COUNT_OF(events); i++) {
        CUevent raw = events[i].raw;
        ASSERT_SAME(cuh_create_event_handle_ref(raw), events[i]);
        cuh_release(&events[i]);
        ASSERT_BORROWED(cuh_create_event_handle_ref(raw));
    }
    allocations_intercept(NULL);
    cuh_release(&context);
}

static void *release_handle(void *handle)
{
    cuh_release((cuh_OpaqueHandle *)handle);
    return NULL;
}

static void release_on_a_small_stack(cuh_OpaqueHandle *handle)
{
    pthread_attr_t attributes;
    pthread_t thread;
    OK(pthread_attr_init(&attributes));
    OK(pthread_attr_setstacksize(&attributes, SMALL_STACK));
    OK(pthread_create(&thread, &attributes, release_handle, handle));
    OK(pthread_join(thread, NULL));
    OK(pthread_attr_destroy(&attributes));
}

static void release_previous(void *owner, CUdeviceptr ptr, size_t size, cuh_StreamHandle stream)
{
    (void)owner, (void)size, (void)stream;
    cuh_release((cuh_OpaqueHandle *)(uintptr_t)ptr);
    assert_true(host_lock_is_held);
}

TEST(chain_through_host_code_is_released_on_a_small_stack)
{
    static cuh_OpaqueHandle links[LENGTH + 1];
    int holds = 0;
    for (size_t i = 1; i <= LENGTH; i++) {
        cuh_DevicePtrHandle link;
        OK(cuh_deviceptr_create_with_deallocator(&link, (uintptr_t)&links[i - 1], 0, &holds,
                                                 release_previous));
        links[i] = cuh_as_opaque(link);
        cuh_release(&link);
    }
    release_on_a_small_stack(&links[LENGTH]);
    assert_int_equal(holds, 0);
}

TEST(chain_of_graphs_is_released_on_a_small_stack)
{
    cuh_OpaqueHandle last = {0};
    fake_intercept(NULL, NULL);
    for (size_t i = 0; i < LENGTH; i++) {
        cuh_GraphHandle graph = new_graph();
        cuh_PreparedAttachment prepared;
        OK(cuh_graph_prepare_attachment(graph, last, last, &prepared));
        OK(cuh_graph_commit_attachment(&prepared, (CUgraphNode)8));
        cuh_release(&last);
        last = cuh_as_opaque(graph);
        cuh_release(&graph);
    }
    release_on_a_small_stack(&last);
    assert_int_equal(fake_live_objects(), 0);
}

TEST(graph_holds_a_hundred_thousand_attached_nodes)
{
    int holds = 0;
    cuh_GraphHandle graph = new_graph();
    fake_intercept(NULL, NULL);
    for (size_t i = 0; i < LENGTH; i++) {
        attach(graph, fake_graph_add_node(graph.raw), &holds);
    }
    assert_int_equal(holds, LENGTH);
    assert_int_equal(fake_call_count(NULL), 1 + 2 * LENGTH);
    cuh_release(&graph);
    assert_int_equal(holds, 0);
}

/* Two bodies a node, and a stride through the nodes that is neither their order nor its reverse. */
TEST(each_of_many_nodes_takes_only_its_own_graphs_with_it)
{
    enum {
        NODES = LENGTH / 2,
        STRIDE = 7919
    };
    static cuh_GraphHandle bodies[NODES][2];
    cuh_GraphHandle root = new_graph();
    for (uintptr_t i = 0; i < LENGTH; i++) {
        OK(cuh_create_child_graph_handle(&bodies[i % NODES][i / NODES], (CUgraph)(8 * i + 8), root,
                                         (CUgraphNode)(i % NODES + 1)));
    }
    for (uintptr_t i = 0; i < NODES / 2; i++) {
        uintptr_t node = i * STRIDE % NODES;
        assert_true(cuh_as_cu(bodies[node][0]) && cuh_as_cu(bodies[node][1]));
        cuh_invalidate_child_graph_state(root, (CUgraphNode)(node + 1));
        assert_true(!cuh_as_cu(bodies[node][0]) && !cuh_as_cu(bodies[node][1]));
    }
    for (uintptr_t i = NODES / 2; i < NODES; i++) {
        uintptr_t node = i * STRIDE % NODES;
        assert_true(cuh_as_cu(bodies[node][0]) && cuh_as_cu(bodies[node][1]));
    }
    fake_delete((uintptr_t)root.raw);
    cuh_invalidate_root_graph_state(root);
    for (size_t i = 0; i < LENGTH; i++) {
        assert_null(cuh_as_cu(bodies[i / 2][i % 2]));
        cuh_release(&bodies[i / 2][i % 2]);
    }
    cuh_release(&root);
}
