/* What the runtime does when its own calls fail. */
#include "support.h"

#include "runtime/keep.h"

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

TEST(pool_leaks_with_a_report_where_no_event_can_follow_its_free)
{
    uintptr_t pool = 0;
    begin();
    size_t mark = fake_mark();
    cuh_DevicePtrHandle memory = last_user_of_a_pool(stream, &pool);
    fake_fail_function("cuEventCreate", CUDA_ERROR_OUT_OF_MEMORY);
    cuh_release(&memory);
    take_report(CUDA_ERROR_OUT_OF_MEMORY, "its pool will leak");
    finish();
    assert_true(fake_is_alive(pool));
    clear_one_leak(mark);
}

static void assert_execs_owners_leak_without(const char *failing_call)
{
    int holds = 0;
    size_t mark = fake_mark();
    cuh_GraphHandle graph = new_graph();
    begin();
    attach(graph, fake_graph_add_node(graph.raw), &holds);
    cuh_GraphExecHandle exec = new_exec(graph);
    CUuserObject object = (CUuserObject)argument_of("cuUserObjectRetain", 0);
    cuh_release(&graph);
    fake_fail_function(failing_call, CUDA_ERROR_UNKNOWN);
    cuh_release(&exec);
    take_report(CUDA_ERROR_UNKNOWN, "the exec's owners leaked");
    assert_int_equal(fake_capture_mode(), CU_STREAM_CAPTURE_MODE_GLOBAL);
    finish();
    assert_int_equal(holds, 1);
    OK(cuUserObjectRelease(object, (unsigned)argument_of("cuUserObjectRetain", 1)));
    cuh_retry_deferred_cleanup();
    clear_one_leak(mark);
}

TEST(exec_whose_launches_cannot_be_followed_leaks_its_owners_with_a_report)
{
    assert_execs_owners_leak_without("cuGraphUpload");
}

TEST(exec_that_gets_no_stream_to_follow_its_launches_does_the_same)
{
    assert_execs_owners_leak_without("cuStreamCreate");
}

/* Gives how many allocations the keep needed. */
static unsigned keep_after_failing_each_allocation(cuh_DevicePtrHandle memory)
{
    unsigned failing = 0;
    CUresult status = CUDA_ERROR_OUT_OF_MEMORY;
    while (status != CUDA_SUCCESS) {
        assert_int_equal(status, CUDA_ERROR_OUT_OF_MEMORY);
        assert_int_equal(cuh_use_count(memory), 1);
        fail_allocation(++failing);
        status = cuh_keep(stream, memory);
        fail_allocation(0);
    }
    return failing - 1;
}

TEST(keep_that_fails_at_any_step_says_why_and_keeps_nothing)
{
    static const char *const steps[] = {"cuStreamGetCtx", "cuCtxGetId", "cuEventRecord"};
    begin();
    cuh_DevicePtrHandle memory = new_host_memory(context);
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        fake_fail_function(steps[i], CUDA_ERROR_UNKNOWN);
        assert_int_equal(cuh_keep(stream, memory), CUDA_ERROR_UNKNOWN);
        assert_int_equal(cuh_use_count(memory), 1);
        cuh_retry_deferred_cleanup();
    }
    assert_true(keep_after_failing_each_allocation(memory) > 1);
    cuh_release(&memory);
    finish();
}

TEST(keep_of_a_captures_own_memory_keeps_nothing_without_heap_and_frees_its_notes)
{
    cuh_DevicePtrHandle memory;
    begin();
    OK(cuStreamBeginCapture(stream.raw, CU_STREAM_CAPTURE_MODE_GLOBAL));
    OK(cuh_deviceptr_alloc_async(&memory, 64, stream));
    assert_true(keep_after_failing_each_allocation(memory) > 1);
    OK(cuh_keep(stream, memory));
    cuh_release(&memory);
    discard_capture(stream);
    finish();
}

TEST(keep_of_the_runtimes_own_says_when_it_lacks_heap)
{
    begin();
    fail_allocation(1);
    assert_int_equal(cuh_keep_quietly(NULL, 0, stream.raw, NULL), CUDA_ERROR_OUT_OF_MEMORY);
    fail_allocation(0);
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

TEST(owners_that_their_graph_cannot_have_back_leak_with_a_report)
{
    int holds = 0;
    cuh_GraphHandle graph = new_graph();
    attach(graph, fake_graph_add_node(graph.raw), &holds);
    fake_fail_function("cuGraphRetainUserObject", CUDA_ERROR_UNKNOWN);
    cuh_GraphExecHandle exec = new_exec(graph);
    take_report(CUDA_ERROR_UNKNOWN, "its owners leaked");
    CUuserObject object = (CUuserObject)argument_of("cuUserObjectRetain", 0);
    unsigned count = (unsigned)argument_of("cuUserObjectRetain", 1);
    cuh_release(&exec);
    cuh_release(&graph);
    cuh_retry_deferred_cleanup();
    assert_int_equal(holds, 1);
    OK(cuUserObjectRelease(object, count));
    cuh_retry_deferred_cleanup();
}

TEST(captures_own_memory_is_freed_after_its_graph_if_no_node_can_follow_its_uses)
{
    cuh_DevicePtrHandle memory;
    CUgraph graph = NULL;
    CUgraphExec exec = NULL;
    begin();
    OK(cuStreamBeginCapture(stream.raw, CU_STREAM_CAPTURE_MODE_GLOBAL));
    OK(cuh_deviceptr_alloc_async(&memory, 64, stream));
    OK(cuh_keep(stream, memory));
    fake_fail_function("cuStreamUpdateCaptureDependencies", CUDA_ERROR_UNKNOWN);
    cuh_release(&memory);
    assert_int_equal(fake_call_count("cuMemFreeAsync"), 0);
    OK(cuStreamEndCapture(stream.raw, &graph));
    fake_set_current_context(context.raw);
    OK(cuGraphInstantiateWithFlags(&exec, graph, 0));
    OK(cuGraphLaunch(exec, stream.raw));
    OK(cuGraphExecDestroy(exec));
    OK(cuGraphDestroy(graph));
    finish();
    assert_int_equal(fake_call_count("cuMemFreeAsync"), 1);
}

TEST(guard_that_fails_only_for_want_of_cuInit_is_not_reported)
{
    begin();
    cuh_DevicePtrHandle memory = new_host_memory(context);
    uintptr_t raw = memory.raw;
    fake_fail_function("cuThreadExchangeStreamCaptureMode", CUDA_ERROR_NOT_INITIALIZED);
    cuh_release(&memory);
    assert_true(!fake_is_alive(raw) && recording.report_count == 0);
    finish();
}

TEST(instantiation_that_cannot_take_an_object_off_leaves_it_with_the_graph)
{
    int holds = 0;
    cuh_GraphExecHandle exec;
    cuh_GraphHandle graph = new_graph();
    attach(graph, fake_graph_add_node(graph.raw), &holds);
    fake_fail_function("cuGraphReleaseUserObject", CUDA_ERROR_UNKNOWN);
    assert_int_equal(instantiate(&exec, graph, &(CUDA_GRAPH_INSTANTIATE_PARAMS){0}),
                     CUDA_ERROR_UNKNOWN);
    cuh_retry_deferred_cleanup();
    assert_int_equal(holds, 1);
    cuh_release(&graph);
    cuh_retry_deferred_cleanup();
    assert_int_equal(holds, 0);
}

TEST(earlier_owners_that_an_update_cannot_retire_stay_until_the_exec_ends)
{
    int holds = 0;
    cuh_GraphHandle first = new_graph(), second = new_graph();
    attach(first, fake_graph_add_node(first.raw), &holds);
    fake_graph_add_node(second.raw);
    cuh_GraphExecHandle exec = new_exec(first);
    cuh_release(&first);
    fake_fail_function("cuGraphUpload", CUDA_ERROR_UNKNOWN);
    OK(cuh_graph_exec_update(exec, second, &(CUgraphExecUpdateResultInfo){0}));
    cuh_retry_deferred_cleanup();
    assert_int_equal(holds, 1);
    cuh_release(&exec);
    cuh_release(&second);
    cuh_retry_deferred_cleanup();
    assert_int_equal(holds, 0);
}

static void count_run(void *runs)
{
    ++*(int *)runs;
}

TEST(host_function_runs_and_lets_go_although_no_event_can_follow_it)
{
    int runs = 0;
    begin();
    cuh_EventHandle event = new_event(context);
    fake_start_work(stream.raw, (uintptr_t)event.raw);
    fake_fail_function("cuEventRecord", CUDA_ERROR_UNKNOWN);
    OK(cuh_run_on_host(stream, count_run, &runs, event));
    cuh_release(&event);
    finish();
    assert_int_equal(runs, 1);
}

TEST(keep_does_without_the_last_nodes_where_they_come_with_edge_data)
{
    begin();
    cuh_EventHandle event = new_event(context);
    OK(cuStreamBeginCapture(stream.raw, CU_STREAM_CAPTURE_MODE_GLOBAL));
    fake_fail_function("cuStreamGetCaptureInfo", (CUresult)402);
    OK(cuh_keep(stream, event));
    assert_int_equal(fake_call_count("cuGraphRetainUserObject"), 1);
    cuh_release(&event);
    discard_capture(stream);
    finish();
}

TEST(memory_that_outlives_a_reset_is_freed_although_the_current_context_is_the_old_one)
{
    cuh_DevicePtrHandle memory;
    begin();
    fake_set_current_context(context.raw);
    OK(cuh_deviceptr_alloc_async(&memory, 64, stream));
    uintptr_t raw = memory.raw;
    OK(cuDevicePrimaryCtxReset(0));
    cuh_release(&memory);
    assert_true(!fake_is_alive(raw) && fake_current_context() == context.raw);
    cuh_release(&stream);
    cuh_release(&context);
}

TEST(mapping_with_no_stream_has_no_work_to_wait_for_in_a_context_that_has_ended)
{
    begin();
    fake_set_current_context(context.raw);
    cuh_DevicePtrHandle mapping = new_mapping(stream);
    OK(cuh_set_deallocation_stream(mapping, EMPTY(StreamHandle)));
    fake_fail_function("cuStreamIsCapturing", CUDA_ERROR_CONTEXT_IS_DESTROYED);
    cuh_release(&mapping);
    assert_int_equal(fake_call_count("cuMemUnmap"), 1);
    finish();
}
