/* Somebody else resets the device, and gives no warning. */
#include "scenario.h"

#include <time.h>

static void reset_behind_the_layers_back(void)
{
    MUST(RAW(cuDevicePrimaryCtxReset)(0));
    cuh_release(&primary);
    MUST(cuh_get_primary_context(&primary, 0));
    device_set_context(primary.raw);
}

SCENARIO(cached_context_and_spare_events_work_after_a_reset)
{
    for (int life = 0; life < 3; life++) {
        cuh_EventHandle event;
        MUST(cuh_acquire_event_handle(&event, primary, NULL));
        MUST(RAW(cuEventRecord)(event.raw, NULL));
        MUST(RAW(cuEventSynchronize)(event.raw));
        cuh_release(&event);
        reset_behind_the_layers_back();
    }
}

SCENARIO(runtime_context_works_after_a_reset)
{
    cuh_ContextHandle context;
    cuh_DevicePtrHandle memory;
    MUST(RAW(cuDevicePrimaryCtxReset)(0));
    MUST(cuh_get_runtime_context(&context));
    assert_ptr_equal(context.raw, primary.raw);
    MUST(cuh_deviceptr_alloc(&memory, context, SAMPLE_SIZE, NULL));
    cuh_release(&memory);
    cuh_release(&context);
}

SCENARIO(pending_free_leaves_the_next_lifes_memory_alone)
{
    cuh_DevicePtrHandle old;
    CUdeviceptr newer = 0;
    MUST(cuh_deviceptr_alloc(&old, primary, SAMPLE_SIZE, NULL));
    keep(cuh_get_legacy_stream(), cuh_as_opaque(old));
    cuh_release(&old);
    reset_behind_the_layers_back();
    MUST(RAW(cuMemAlloc)(&newer, SAMPLE_SIZE));
    cuh_retry_deferred_cleanup();
    assert_int_equal(count_listed("DevicePtrHandle", NULL), 0);
    MUST(RAW(cuMemsetD8)(newer, 1, SAMPLE_SIZE));
    MUST(RAW(cuMemFree)(newer));
}

/* As static handles are, when `main` has ended with a reset. */
static void release_everything_after_a_reset(bool is_retained_again)
{
    cuh_StreamHandle stream = new_stream(CU_STREAM_NON_BLOCKING);
    cuh_MemoryPoolHandle pool = new_pool();
    cuh_DevicePtrHandle memory[] = {new_pool_memory(pool, stream), new_mapping(stream),
                                    new_staging_buffer(),
                                    new_pool_memory(pool, cuh_get_legacy_stream())};
    cuh_EventHandle event;
    cuh_ModuleHandle module;
    cuh_GraphHandle graph;
    cuh_GraphExecHandle exec;
    atomic_int ended = 0;
    MUST(cuh_create_event_handle_noctx(&event, 0));
    MUST(cuh_create_module_handle_from_data(&module, primary, sample_ptx, NULL));
    begin_capture(stream.raw);
    MUST(RAW(cuMemsetD8Async)(memory[0].raw, 0, 1, stream.raw));
    keep(stream, new_witness(&ended));
    MUST(cuh_create_graph_handle(&graph, end_capture(stream.raw)));
    MUST(cuh_create_graph_exec_handle(&exec, graph, &(CUDA_GRAPH_INSTANTIATE_PARAMS){0}));
    device_finish();
    CUdeviceptr pooled = memory[0].raw;
    MUST(RAW(cuDevicePrimaryCtxReset)(0));
    if (is_retained_again) {
        device_enter();
    }
    for (size_t i = 0; i < COUNT_OF(memory); i++) {
        cuh_release(&memory[i]);
    }
    if (is_retained_again) {
        assert_int_not_equal(RAW(cuMemGetAddressRange)(NULL, &(size_t){0}, pooled), CUDA_SUCCESS);
    }
    cuh_release(&exec);
    cuh_release(&graph);
    cuh_release(&module);
    cuh_release(&event);
    cuh_release(&pool);
    cuh_release(&stream);
    retry_until(&ended, 1);
    assert_int_equal(
        count_listed("AddressRangeHandle", NULL) + count_listed("MemoryPoolHandle", NULL), 0);
}

SCENARIO(handles_may_be_released_after_a_reset)
{
    release_everything_after_a_reset(false);
}

SCENARIO(handles_may_be_released_in_the_next_life)
{
    release_everything_after_a_reset(true);
}

static void CUDA_CB take_a_while(void *unused)
{
    (void)unused;
    nanosleep(&(struct timespec){.tv_nsec = 50000000}, NULL);
}

SCENARIO(preparing_for_a_reset_waits_for_a_host_functions_owners)
{
    atomic_int ended = 0;
    cuh_OpaqueHandle witness = new_witness(&ended);
    MUST(cuh_launch_host_function(new_stream(CU_STREAM_NON_BLOCKING), take_a_while, NULL, witness,
                                  witness));
    cuh_release(&witness);
    cuh_prepare_for_reset();
    assert_int_equal(ended, 1);
}

static void end_slowly(void *stage)
{
    ++*(atomic_int *)stage;
    take_a_while(NULL);
    ++*(atomic_int *)stage;
}

SCENARIO(preparing_for_a_reset_waits_for_the_cleanup_thread)
{
    atomic_int stage = 0;
    cuh_OpaqueHandle owner;
    MUST(cuh_start_cleanup_thread());
    MUST(cuh_make_opaque_with_deleter(&owner, &stage, end_slowly));
    cuh_StreamHandle stream = new_stream(CU_STREAM_NON_BLOCKING);
    Gate *gate = close_gate(stream.raw);
    keep(stream, owner);
    open_gate(gate);
    while (stage == 0) {
    }
    cuh_prepare_for_reset();
    assert_int_equal(stage, 2);
}
