/* One object has one owner, and a lookup finds a handle for as long as any exists. */
#include "support.h"

static void make_stream(void *stream)
{
    cuh_ContextHandle context;
    OK(cuh_get_primary_context(&context, 0));
    *(cuh_StreamHandle *)stream = new_stream(context);
    cuh_release(&context);
}

static void only_get_the_context(void *unused)
{
    (void)unused;
    cuh_ContextHandle context;
    OK(cuh_get_primary_context(&context, 0));
    cuh_release(&context);
}

TEST(thread_that_comes_and_goes_does_not_hide_anothers_primary_context)
{
    cuh_StreamHandle stream;
    cuh_EventHandle event;
    on_another_thread(make_stream, &stream);
    on_another_thread(only_get_the_context, NULL);
    OK(cuh_create_event_handle_for_stream(&event, stream.raw, 0, NULL));
    CUcontext context = fake_context_of((uintptr_t)event.raw);
    cuh_release(&stream);
    assert_true(fake_is_alive((uintptr_t)context));
    cuh_release(&event);
}

typedef struct Made {
    cuh_DevicePtrHandle memory;
    cuh_EventHandle event;
} Made;

static void make_in_the_current_context(void *argument)
{
    Made *made = argument;
    cuh_ContextHandle context;
    OK(cuh_get_primary_context(&context, 0));
    fake_set_current_context(context.raw);
    OK(cuh_deviceptr_alloc_host(&made->memory, sizeof(int)));
    OK(cuh_create_event_handle_ipc(&made->event, &(CUipcEventHandle){0}, false));
    cuh_release(&context);
}

TEST(what_is_made_in_the_current_context_outlives_the_thread_that_retained_it)
{
    Made made;
    on_another_thread(make_in_the_current_context, &made);
    cuh_release(&made.event);
    *(int *)(uintptr_t)made.memory.raw = 1;
    cuh_release(&made.memory);

    on_another_thread(make_in_the_current_context, &made);
    cuh_release(&made.memory);
    assert_true(fake_is_alive((uintptr_t)made.event.raw));
    ASSERT_SAME(cuh_get_event_context(made.event), EMPTY(ContextHandle));
    cuh_release(&made.event);
}

TEST(event_for_a_green_stream_is_in_the_green_context)
{
    cuh_GreenCtxHandle green;
    cuh_ContextHandle context;
    cuh_EventHandle event;
    OK(cuh_create_green_ctx_handle(&green, &(CUdevResource){0}, 1, 0, 0));
    OK(cuh_create_context_handle_from_green_ctx(&context, green));
    cuh_StreamHandle stream = new_stream(context);
    OK(cuh_create_event_handle_for_stream(&event, stream.raw, 0, NULL));
    ASSERT_SAME(cuh_get_event_context(event), context);
    cuh_release(&green);
    cuh_release(&context);
    cuh_release(&stream);
    cuh_release(&event);
}

TEST(kernel_is_found_while_any_of_its_handles_lives_in_every_order_of_release)
{
    static const int orders[][3] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2},
                                    {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};
    cuh_LibraryHandle library;
    OK(cuh_create_library_handle_from_data(&library, ""));
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        cuh_KernelHandle kernels[3];
        for (size_t k = 0; k < COUNT_OF(kernels); k++) {
            OK(cuh_create_kernel_handle(&kernels[k], library, "name"));
        }
        CUkernel raw = kernels[0].raw;
        for (size_t k = 0; k < COUNT_OF(kernels); k++) {
            cuh_KernelHandle found = cuh_create_kernel_handle_ref(raw);
            ASSERT_SAME(cuh_get_kernel_library(found), library);
            cuh_release(&found);
            cuh_release(&kernels[orders[i][k]]);
        }
        ASSERT_BORROWED(cuh_create_kernel_handle_ref(raw));
    }
    cuh_release(&library);
}

TEST(context_of_a_borrowed_green_context_does_not_hide_the_owners)
{
    cuh_GreenCtxHandle green;
    cuh_ContextHandle borrowing, keeping;
    OK(cuh_create_green_ctx_handle(&green, &(CUdevResource){0}, 1, 0, 0));
    OK(cuh_create_context_handle_from_green_ctx(&borrowing,
                                                cuh_create_green_ctx_handle_ref(green.raw)));
    OK(cuh_create_context_handle_from_green_ctx(&keeping, green));
    cuh_release(&green);
    assert_true(fake_is_alive((uintptr_t)keeping.raw));
    cuh_release(&borrowing);
    cuh_release(&keeping);
}

TEST(late_invalidation_spares_another_graphs_child_at_the_same_address)
{
    uintptr_t source = fake_new("CUgraph");
    cuh_GraphHandle a = new_graph(), b = new_graph();
    CUgraphNode in_a = fake_graph_add_node(a.raw), in_b = fake_graph_add_node(b.raw);
    cuh_GraphHandle of_a, of_b;
    OK(cuh_create_child_graph_handle(&of_a, fake_graph_embed(in_a, (CUgraph)source), a, in_a));
    fake_delete((uintptr_t)in_a);
    fake_graph_add_node(b.raw); /* it takes the node's address, which leaves the graph's next */
    OK(cuh_create_child_graph_handle(&of_b, fake_graph_embed(in_b, (CUgraph)source), b, in_b));
    assert_ptr_equal(of_b.raw, of_a.raw);

    cuh_invalidate_child_graph_state(a, in_a);
    assert_null(cuh_as_cu(of_a));
    assert_ptr_equal(cuh_as_cu(of_b), of_b.raw);
    cuh_release(&of_a);
    cuh_release(&of_b);
    cuh_release(&a);
    cuh_release(&b);
    fake_delete(source);
}

TEST(dead_child_graph_goes_with_its_last_handle)
{
    cuh_GraphHandle parent = new_graph(), source = new_graph(), child;
    CUgraphNode node = fake_graph_add_node(parent.raw);
    OK(cuh_create_child_graph_handle(&child, fake_graph_embed(node, source.raw), parent, node));
    long allocations = allocations_live();
    for (int i = 0; i < 1000; i++) {
        cuh_PreparedChildGraphUpdate prepared;
        OK(cuh_graph_prepare_child_graph_update(parent, child, node, source, &prepared));
        cuh_release(&child);
        fake_graph_embed(node, source.raw);
        OK(cuh_graph_commit_child_graph_update(&prepared, &child));
    }
    assert_int_equal(allocations_live(), allocations);
    cuh_release(&child);
    cuh_release(&source);
    cuh_release(&parent);
}

#define ASSERT_GIVES_ITS_RAW_VALUE(type)                                                           \
    do {                                                                                           \
        cuh_##type borrowed = {(__typeof__(borrowed.raw))64, CUH_BORROWED};                        \
        assert_true((uintptr_t)cuh_as_cu(borrowed) == 64 && cuh_as_intptr(borrowed) == 64);        \
        cuh_release((cuh_##type *)NULL);                                                           \
    } while (0)

/* No other test has a reason to ask these. */
TEST(rarer_handles_give_their_raw_values_and_ignore_a_null_release_too)
{
    ASSERT_GIVES_ITS_RAW_VALUE(AddressRangeHandle);
    ASSERT_GIVES_ITS_RAW_VALUE(ExternalMemoryHandle);
    ASSERT_GIVES_ITS_RAW_VALUE(ExternalSemaphoreHandle);
    ASSERT_GIVES_ITS_RAW_VALUE(FunctionHandle);
    ASSERT_GIVES_ITS_RAW_VALUE(HostRegistrationHandle);
    ASSERT_GIVES_ITS_RAW_VALUE(LogCallbackHandle);
    ASSERT_GIVES_ITS_RAW_VALUE(ModuleHandle);
    ASSERT_GIVES_ITS_RAW_VALUE(MulticastHandle);
    ASSERT_GIVES_ITS_RAW_VALUE(MulticastBindingHandle);
    ASSERT_GIVES_ITS_RAW_VALUE(NotificationHandle);
    ASSERT_GIVES_ITS_RAW_VALUE(PeerAccessHandle);
    ASSERT_GIVES_ITS_RAW_VALUE(PhysicalMemoryHandle);
}
