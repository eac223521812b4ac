/* A driver that lacks a function which the runtime calls of its own accord. */
#include "processes.h"

static cuh_ContextHandle context;
static cuh_StreamHandle stream;

static void begin_without(const char *function)
{
    cuh_Host host = recording_host();
    OK(cuh_set_host(&host));
    fake_hide(function);
    context = new_context(0);
    stream = new_stream(context);
}

static void assert_keep_is_not_supported_without(const char *function)
{
    fake_hide(function);
    cuh_ContextHandle context = new_context(0);
    fake_set_current_context(context.raw);
    cuh_EventHandle owner = new_event(context);
    assert_int_equal(cuh_keep(cuh_get_legacy_stream(), owner), CUDA_ERROR_NOT_SUPPORTED);
    assert_int_equal(cuh_use_count(owner), 1);
    cuh_release(&owner);
    cuh_release(&context);
}

PROCESS_TEST(keep_needs_the_query_of_an_event, "")
{
    assert_keep_is_not_supported_without("cuEventQuery");
}

PROCESS_TEST(keep_needs_the_context_of_a_stream, "")
{
    assert_keep_is_not_supported_without("cuStreamGetCtx");
}

PROCESS_TEST(runtime_context_needs_the_state_of_a_primary_context, "")
{
    cuh_ContextHandle context;
    fake_hide("cuDevicePrimaryCtxGetState");
    assert_int_equal(cuh_get_runtime_context(&context), CUDA_ERROR_NOT_SUPPORTED);
}

PROCESS_TEST(keep_needs_the_id_of_a_context, "")
{
    assert_keep_is_not_supported_without("cuCtxGetId");
}

PROCESS_TEST(keep_in_a_capture_needs_its_description, "")
{
    begin_without("cuStreamGetCaptureInfo");
    OK(cuStreamBeginCapture(stream.raw, CU_STREAM_CAPTURE_MODE_GLOBAL));
    assert_int_equal(cuh_keep(stream, context), CUDA_ERROR_NOT_SUPPORTED);
}

static void assert_execs_owners_leak(cuh_GraphHandle graph)
{
    static int holds;
    attach(graph, fake_graph_add_node(graph.raw), &holds);
    cuh_GraphExecHandle exec = new_exec(graph);
    cuh_release(&graph);
    cuh_release(&exec);
    cuh_retry_deferred_cleanup();
    take_report(CUDA_ERROR_NOT_SUPPORTED, "the exec's owners leaked");
    assert_int_equal(holds, 1);
}

PROCESS_TEST(end_of_an_exec_needs_an_upload, "")
{
    begin_without("cuGraphUpload");
    assert_execs_owners_leak(new_graph());
}

PROCESS_TEST(end_of_an_exec_needs_a_stream_of_its_own, "")
{
    begin_without("cuStreamCreate");
    assert_execs_owners_leak(new_graph());
}

PROCESS_TEST(memory_whose_stream_has_gone_needs_a_plain_free, "")
{
    cuh_DevicePtrHandle memory;
    begin_without("cuMemFree");
    OK(cuh_deviceptr_alloc_async(&memory, 64, stream));
    OK(cuDevicePrimaryCtxReset(0));
    cuh_release(&memory);
    take_report(CUDA_ERROR_NOT_SUPPORTED, "cuMemFreeAsync");
}

/* Without ids, only a newer event at its address tells that a reset has ended the spare. */
PROCESS_TEST(spare_event_is_not_destroyed_once_another_has_its_address, "")
{
    cuh_EventHandle spare;
    begin_without("cuCtxGetId");
    OK(cuh_acquire_event_handle(&spare, context, NULL));
    uintptr_t address = (uintptr_t)spare.raw;
    cuh_release(&spare);
    fake_delete(address);
    assert_int_equal((uintptr_t)new_event(context).raw, address);
    cuh_free_spare_events(context);
    assert_true(fake_is_alive(address));
}
