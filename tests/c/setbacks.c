/* What the runtime does when its own calls fail, or when another thread gets in between them. */
#include "support.h"

static cuh_ContextHandle context;
static cuh_StreamHandle stream;

static void begin(void)
{
    context = new_context(0);
    stream = new_stream(context);
}

static void finish(void)
{
    fake_intercept(NULL, NULL);
    OK(cuh_context_synchronize(context, NULL));
    cuh_release(&stream);
    cuh_retry_deferred_cleanup();
    cuh_release(&context);
}

static void end_the_capture(void)
{
    CUgraph graph = NULL;
    OK(cuStreamEndCapture(stream.raw, &graph));
    OK(cuGraphDestroy(graph));
}

static cuh_DevicePtrHandle last_user_of_a_pool(uintptr_t *raw_pool)
{
    cuh_MemoryPoolHandle pool = new_pool();
    cuh_DevicePtrHandle memory;
    OK(cuh_deviceptr_alloc_from_pool(&memory, 64, pool, stream));
    *raw_pool = (uintptr_t)pool.raw;
    cuh_release(&pool);
    return memory;
}

static CUresult begin_a_capture_after_the_free(const FakeCall *call)
{
    if (strcmp(call->name, "cuMemFreeAsync") == 0) {
        fake_intercept(NULL, NULL);
        OK(cuStreamBeginCapture(stream.raw, CU_STREAM_CAPTURE_MODE_RELAXED));
    }
    return CUDA_SUCCESS;
}

TEST(pool_outlasts_a_capture_that_begins_between_its_free_and_the_event_behind_that)
{
    uintptr_t pool = 0;
    begin();
    cuh_DevicePtrHandle memory = last_user_of_a_pool(&pool);
    fake_intercept(NULL, begin_a_capture_after_the_free);
    cuh_release(&memory);
    cuh_retry_deferred_cleanup();
    assert_true(fake_is_alive(pool));
    end_the_capture();
    cuh_retry_deferred_cleanup();
    finish();
    assert_false(fake_is_alive(pool));
}

TEST(pool_leaks_with_a_report_where_no_event_can_follow_its_free)
{
    uintptr_t pool = 0;
    begin();
    size_t mark = fake_mark();
    cuh_DevicePtrHandle memory = last_user_of_a_pool(&pool);
    fake_fail_function("cuEventCreate", CUDA_ERROR_OUT_OF_MEMORY);
    cuh_release(&memory);
    take_report(CUDA_ERROR_OUT_OF_MEMORY, "its pool will leak");
    finish();
    assert_true(fake_is_alive(pool));
    clear_one_leak(mark);
}

TEST(exec_whose_launches_cannot_be_followed_leaks_its_owners_with_a_report)
{
    int holds = 0;
    size_t mark = fake_mark();
    cuh_GraphHandle graph = new_graph();
    begin();
    attach(graph, fake_graph_add_node(graph.raw), &holds);
    cuh_GraphExecHandle exec = new_exec(graph);
    CUuserObject object = (CUuserObject)argument_of("cuUserObjectRetain", 0);
    cuh_release(&graph);
    fake_fail_function("cuGraphUpload", CUDA_ERROR_UNKNOWN);
    cuh_release(&exec);
    take_report(CUDA_ERROR_UNKNOWN, "the exec's owners leaked");
    assert_int_equal(fake_capture_mode(), CU_STREAM_CAPTURE_MODE_GLOBAL);
    finish();
    assert_int_equal(holds, 1);
    OK(cuUserObjectRelease(object, (unsigned)argument_of("cuUserObjectRetain", 1)));
    cuh_retry_deferred_cleanup();
    clear_one_leak(mark);
}

static unsigned allocations_until_failure;

static bool fail_at_zero(void)
{
    return allocations_until_failure-- == 1;
}

TEST(keep_of_a_captures_own_memory_keeps_nothing_without_heap_and_frees_its_notes)
{
    cuh_DevicePtrHandle memory;
    begin();
    OK(cuStreamBeginCapture(stream.raw, CU_STREAM_CAPTURE_MODE_GLOBAL));
    OK(cuh_deviceptr_alloc_async(&memory, 64, stream));
    CUresult status = CUDA_ERROR_OUT_OF_MEMORY;
    for (unsigned failing = 1; status != CUDA_SUCCESS; failing++) {
        assert_int_equal(status, CUDA_ERROR_OUT_OF_MEMORY);
        assert_int_equal(cuh_use_count(memory), 1);
        allocations_until_failure = failing;
        allocations_intercept(fail_at_zero);
        status = cuh_keep(stream, memory);
        allocations_intercept(NULL);
    }
    OK(cuh_keep(stream, memory));
    cuh_release(&memory);
    end_the_capture();
    finish();
}

static CUresult status_in_the_callback;

static void CUDA_CB keep_the_context(CUasyncNotificationInfo *information, void *data,
                                     CUasyncCallbackHandle registration)
{
    (void)information, (void)registration;
    *(int *)data += 100;
    status_in_the_callback = cuh_keep(stream, context);
}

TEST(notification_gets_its_data_and_a_keep_in_it_calls_no_driver)
{
    int holds = 0;
    cuh_NotificationHandle notification;
    begin();
    OK(cuh_register_notification_callback(&notification, 0, keep_the_context, &holds));
    CUasyncCallback relay = (CUasyncCallback)argument_of("cuDeviceRegisterAsyncNotification", 1);
    size_t before = fake_call_count(NULL);
    relay(NULL, (void *)argument_of("cuDeviceRegisterAsyncNotification", 2), NULL);
    assert_int_equal(status_in_the_callback, CUDA_ERROR_NOT_PERMITTED);
    assert_true(holds == 101 && fake_call_count(NULL) == before);
    cuh_release(&notification);
    finish();
}

static int queries_until_done;

static CUresult run_for_some_queries(const FakeCall *call)
{
    bool is_running = strcmp(call->name, "cuEventQuery") == 0 && queries_until_done-- > 0;
    return is_running ? CUDA_ERROR_NOT_READY : CUDA_SUCCESS;
}

TEST(factory_that_lacks_memory_waits_for_the_work_that_keeps_released_memory)
{
    cuh_DevicePtrHandle first, second;
    begin();
    fake_set_memory((size_t)3 << 20);
    OK(cuh_deviceptr_alloc(&first, context, (size_t)2 << 20, NULL));
    queries_until_done = 20;
    fake_intercept(run_for_some_queries, NULL);
    OK(cuh_keep(stream, first));
    cuh_release(&first);
    OK(cuh_deviceptr_alloc(&second, context, (size_t)2 << 20, NULL));
    assert_true(queries_until_done < 0);
    cuh_release(&second);
    finish();
}

TEST(query_that_fails_is_reported_and_lets_go_of_nothing)
{
    begin();
    cuh_EventHandle event = new_event(context);
    OK(cuh_keep(stream, event));
    fake_fail_function("cuEventQuery", CUDA_ERROR_UNKNOWN);
    cuh_retry_deferred_cleanup();
    take_report(CUDA_ERROR_UNKNOWN, "cuEventQuery");
    cuh_release(&event);
    finish();
}

static void make_what_is_tied_to_this_thread(void *handles)
{
    cuh_GraphicsResourceHandle resource;
    cuh_CuLinkHandle link;
    fake_set_current_context(context.raw);
    OK(cuh_create_link_state(&link, context, 0, NULL, NULL, NULL));
    OK(cuh_create_graphics_resource_handle(&resource,
                                           (CUgraphicsResource)fake_new("CUgraphicsResource")));
    OK(cuh_keep(stream, link, resource));
    ((uintptr_t *)handles)[0] = (uintptr_t)link.raw;
    ((uintptr_t *)handles)[1] = (uintptr_t)resource.raw;
    cuh_release(&link);
    cuh_release(&resource);
}

TEST(after_its_thread_a_link_state_is_destroyed_and_a_graphics_resource_leaks)
{
    uintptr_t raw[2];
    size_t mark = fake_mark();
    begin();
    on_another_thread(make_what_is_tied_to_this_thread, raw);
    finish();
    take_report(CUDA_ERROR_ILLEGAL_STATE, "its thread has exited");
    assert_true(!fake_is_alive(raw[0]) && fake_is_alive(raw[1]));
    clear_one_leak(mark);
}

TEST(runtime_context_starts_a_primary_context_that_was_reset_again)
{
    cuh_ContextHandle before = new_context(1), after;
    unsigned int flags = 0;
    int is_active = 0;
    fake_set_current_context(before.raw);
    OK(cuDevicePrimaryCtxReset(1));
    OK(cuh_get_runtime_context(&after));
    OK(cuDevicePrimaryCtxGetState(1, &flags, &is_active));
    assert_true(is_active && after.raw == before.raw);
    cuh_release(&before);
    cuh_release(&after);
}

/* The call must run a release that has become ready, although the program never asks for that. */
#define ASSERT_COLLECTS(type, function, ...)                                                       \
    do {                                                                                           \
        cuh_EventHandle kept = new_event(context);                                                 \
        uintptr_t raw = (uintptr_t)kept.raw;                                                       \
        OK(cuh_keep(stream, kept));                                                                \
        cuh_release(&kept);                                                                        \
        for (int i = 0; i < 200 && fake_is_alive(raw); i++) {                                      \
            cuh_##type made;                                                                       \
            OK(cuh_##function(&made, __VA_ARGS__));                                                \
            cuh_release(&made);                                                                    \
        }                                                                                          \
        assert_false(fake_is_alive(raw));                                                          \
    } while (0)

TEST(program_that_only_allocates_collects)
{
    static const CUDA_ARRAY3D_DESCRIPTOR shape;
    static char pages[4096];
    size_t pitch = 0;
    begin();
    cuh_MemoryPoolHandle pool = new_pool();
    fake_set_current_context(context.raw);
    ASSERT_COLLECTS(OpaqueArrayHandle, create_array_handle, context, &shape, NULL);
    ASSERT_COLLECTS(MipmappedArrayHandle, create_mipmapped_array_handle, context, &shape, 1, NULL);
    ASSERT_COLLECTS(DevicePtrHandle, deviceptr_alloc, context, 1, NULL);
    ASSERT_COLLECTS(DevicePtrHandle, deviceptr_alloc_managed, context, 1, CU_MEM_ATTACH_GLOBAL,
                    NULL);
    ASSERT_COLLECTS(DevicePtrHandle, deviceptr_alloc_pitched, context, 1, 1, 4, &pitch, NULL);
    ASSERT_COLLECTS(DevicePtrHandle, deviceptr_alloc_from_pool, 1, pool, stream);
    ASSERT_COLLECTS(DevicePtrHandle, deviceptr_alloc_host_with_flags, context, 1, 0, NULL);
    ASSERT_COLLECTS(HostRegistrationHandle, register_host_memory, context, pages, 4096, 0,
                    EMPTY(OpaqueHandle), NULL);
    ASSERT_COLLECTS(PhysicalMemoryHandle, create_physical_memory, 2 << 20,
                    &(CUmemAllocationProp){0});
    ASSERT_COLLECTS(AddressRangeHandle, reserve_address_range, 2 << 20, 0, 0);
    cuh_release(&pool);
    finish();
}
