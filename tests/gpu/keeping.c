/* Queued and captured work as an owner. */
#include "scenario.h"

#include <sched.h>

static const cuh_MemoryPoolHandle no_pool;

static int read_int(cuh_DevicePtrHandle staging)
{
    return *(volatile int *)(uintptr_t)staging.raw;
}

/* Gives what a copy on a second stream finds in memory that was released before the copy ran. */
static int read_behind_a_release(bool keeps)
{
    cuh_StreamHandle maker = new_stream(CU_STREAM_NON_BLOCKING),
                     user = new_stream(CU_STREAM_NON_BLOCKING);
    cuh_DevicePtrHandle result = new_staging_buffer();
    cuh_MemoryPoolHandle pool = new_pool();
    cuh_DevicePtrHandle spare = new_pool_memory(pool, maker), memory = new_pool_memory(pool, maker);
    MUST(RAW(cuMemsetD32Async)(memory.raw, 7, 1, maker.raw));
    MUST(RAW(cuStreamSynchronize)(maker.raw));

    Gate *gate = close_gate(user.raw);
    MUST(RAW(cuMemcpyDtoHAsync)((void *)(uintptr_t)result.raw, memory.raw, sizeof(int), user.raw));
    if (keeps) {
        keep(user, cuh_as_opaque(memory));
    }
    cuh_release(&memory);
    cuh_retry_deferred_cleanup();
    cuh_DevicePtrHandle next = new_pool_memory(pool, maker);
    MUST(RAW(cuMemsetD32Async)(next.raw, 666, 1, maker.raw));
    MUST(RAW(cuStreamSynchronize)(maker.raw));
    open_gate(gate);
    device_finish();
    cuh_release(&spare);
    return read_int(result);
}

SCENARIO(memory_that_another_stream_uses_is_not_handed_out_again)
{
    assert_int_equal(read_behind_a_release(true), 7);
}

SCENARIO(without_the_keep_that_memory_is_overwritten)
{
    expect_findings();
    assert_int_equal(read_behind_a_release(false), 666);
    assert_int_equal(count_findings(), 1);
}

/* The same for a graph, which is launched after the program has let go of the memory. */
static int replay_behind_a_release(bool keeps)
{
    cuh_StreamHandle stream = new_stream(CU_STREAM_NON_BLOCKING);
    cuh_DevicePtrHandle result = new_staging_buffer();
    cuh_MemoryPoolHandle pool = new_pool();
    cuh_DevicePtrHandle spare = new_pool_memory(pool, stream),
                        memory = new_pool_memory(pool, stream);
    MUST(RAW(cuMemsetD32Async)(memory.raw, 7, 1, stream.raw));
    begin_capture(stream.raw);
    MUST(
        RAW(cuMemcpyDtoHAsync)((void *)(uintptr_t)result.raw, memory.raw, sizeof(int), stream.raw));
    if (keeps) {
        keep(stream, cuh_as_opaque(memory));
    }
    cuh_release(&memory);
    CUgraph graph = end_capture(stream.raw);
    size_t nodes = 0;
    MUST(RAW(cuGraphGetNodes)(graph, NULL, &nodes));
    assert_int_equal(nodes, 1);
    CUgraphExec exec = NULL;
    MUST(RAW(cuGraphInstantiate)(&exec, graph, 0));
    MUST(RAW(cuGraphDestroy)(graph));

    cuh_retry_deferred_cleanup();
    cuh_DevicePtrHandle next = new_pool_memory(pool, stream);
    MUST(RAW(cuMemsetD32Async)(next.raw, 666, 1, stream.raw));
    MUST(RAW(cuGraphLaunch)(exec, stream.raw));
    device_finish();
    cuh_release(&spare);
    return read_int(result);
}

SCENARIO(memory_that_a_captured_graph_uses_is_not_handed_out_again)
{
    assert_int_equal(replay_behind_a_release(true), 7);
}

SCENARIO(without_the_keep_the_graphs_memory_is_overwritten)
{
    assert_int_equal(replay_behind_a_release(false), 666);
}

SCENARIO(later_work_does_not_count_and_no_stream_holds_up_another)
{
    atomic_int early = 0, late = 0, elsewhere = 0;
    cuh_StreamHandle first = new_stream(CU_STREAM_NON_BLOCKING),
                     second = new_stream(CU_STREAM_NON_BLOCKING);
    cuh_EventHandle between;
    MUST(cuh_acquire_event_handle(&between, primary, NULL));
    Gate *before = close_gate(first.raw);
    keep(first, new_witness(&early));
    MUST(RAW(cuEventRecord)(between.raw, first.raw));
    Gate *after = close_gate(first.raw);
    keep(first, new_witness(&late));
    keep(second, new_witness(&elsewhere));
    MUST(RAW(cuStreamSynchronize)(second.raw));
    cuh_retry_deferred_cleanup();
    assert_true(early == 0 && late == 0 && elsewhere == 1);
    assert_int_equal(count_listed("OpaqueHandle", "work keeps it"), 2);

    open_gate(before);
    MUST(RAW(cuEventSynchronize)(between.raw));
    cuh_retry_deferred_cleanup();
    assert_true(early == 1 && late == 0);
    open_gate(after);
    retry_until(&late, 1);
}

SCENARIO(stream_may_end_first_and_its_successor_is_another)
{
    atomic_int of_first = 0, of_second = 0;
    CUstream raw = NULL;
    MUST(RAW(cuStreamCreate)(&raw, CU_STREAM_NON_BLOCKING));
    Gate *gate = close_gate(raw);
    keep(cuh_create_stream_handle_ref(raw), new_witness(&of_first));
    MUST(RAW(cuStreamDestroy)(raw));
    MUST(RAW(cuStreamCreate)(&raw, CU_STREAM_NON_BLOCKING));
    keep(cuh_create_stream_handle_ref(raw), new_witness(&of_second));
    retry_until(&of_second, 1);
    assert_int_equal(of_first, 0);
    open_gate(gate);
    retry_until(&of_first, 1);
}

static void *keep_on_own_stream(void *count)
{
    device_set_context(primary.raw);
    keep(cuh_get_per_thread_stream(), new_witness(count));
    return NULL;
}

SCENARIO(one_token_names_a_stream_for_each_thread_and_each_context)
{
    atomic_int here = 0, on_thread = 0, in_other = 0;
    cuh_ContextHandle other;
    cuh_StreamHandle its_legacy;
    MUST(cuh_create_context_handle(&other, 0, 0));
    MUST(cuh_create_context_bound_legacy_stream(&its_legacy, other));
    Gate *gate = close_gate(CU_STREAM_PER_THREAD);
    keep(cuh_get_per_thread_stream(), new_witness(&here));
    on_another_thread(keep_on_own_stream, &on_thread);
    keep(cuh_get_legacy_stream(), new_witness(&here));
    keep(its_legacy, new_witness(&in_other));
    retry_until(&on_thread, 1);
    retry_until(&in_other, 1);
    assert_int_equal(here, 0);
    assert_ptr_equal(device_current_context(), primary.raw);
    open_gate(gate);
    retry_until(&here, 2);
}

SCENARIO(capture_holds_its_owners_through_clones_execs_and_launches)
{
    atomic_int ended = 0;
    cuh_StreamHandle stream = new_stream(CU_STREAM_NON_BLOCKING);
    cuh_DevicePtrHandle memory = new_pool_memory(no_pool, stream);
    begin_capture(stream.raw);
    MUST(RAW(cuMemsetD32Async)(memory.raw, 1, 1, stream.raw));
    keep(stream, new_witness(&ended));
    CUgraph graph = end_capture(stream.raw), clone = NULL;
    CUgraphExec exec = NULL;
    MUST(RAW(cuGraphClone)(&clone, graph));
    MUST(RAW(cuGraphDestroy)(graph));
    MUST(RAW(cuGraphInstantiate)(&exec, clone, 0));
    MUST(RAW(cuGraphDestroy)(clone));
    MUST(RAW(cuGraphLaunch)(exec, stream.raw));
    Gate *gate = close_gate(stream.raw);
    MUST(RAW(cuGraphLaunch)(exec, stream.raw));
    MUST(RAW(cuGraphExecDestroy)(exec));
    cuh_retry_deferred_cleanup();
    assert_int_equal(ended, 0);
    open_gate(gate);
    device_finish();
    retry_until(&ended, 1);
}

SCENARIO(spoilt_capture_holds_its_owners_until_it_ends_and_takes_no_more)
{
    atomic_int ended = 0, refused = 0;
    cuh_StreamHandle stream = new_stream(CU_STREAM_NON_BLOCKING);
    begin_capture(stream.raw);
    keep(stream, new_witness(&ended));
    assert_int_equal(RAW(cuStreamSynchronize)(stream.raw), CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
    cuh_OpaqueHandle late = new_witness(&refused);
    assert_int_equal(cuh_keep_until_done(stream, &late, 1), CUDA_ERROR_STREAM_CAPTURE_INVALIDATED);
    cuh_release(&late);
    assert_true(ended == 0 && refused == 1);
    assert_int_equal(RAW(cuStreamEndCapture)(stream.raw, &(CUgraph){NULL}),
                     CUDA_ERROR_STREAM_CAPTURE_INVALIDATED);
    retry_until(&ended, 1);
}

SCENARIO(keeping_and_collecting_never_invalidate_a_capture)
{
    atomic_int ended = 0;
    cuh_StreamHandle capturing = new_stream(CU_STREAM_DEFAULT),
                     other = new_stream(CU_STREAM_NON_BLOCKING);
    keep(capturing, new_witness(&ended));
    keep(cuh_get_legacy_stream(), new_witness(&ended));
    begin_capture(capturing.raw);
    for (int i = 0; i < 100; i++) {
        keep(other, new_witness(&ended));
    }
    cuh_OpaqueHandle refused = new_witness(&ended);
    assert_int_equal(cuh_keep_until_done(cuh_get_legacy_stream(), &refused, 1),
                     CUDA_ERROR_STREAM_CAPTURE_IMPLICIT);
    cuh_release(&refused);
    retry_until(&ended, 103);
    end_capture(capturing.raw);
}

SCENARIO(busy_program_needs_no_call)
{
    atomic_int ended = 0;
    cuh_StreamHandle streams[300];
    for (size_t i = 0; i < 300; i++) {
        streams[i] = new_stream(CU_STREAM_NON_BLOCKING);
    }
    for (int kept = 0; kept < 6000; kept++) {
        cuh_StreamHandle stream = streams[kept < 3000 ? 0 : kept % 300];
        keep(stream, new_witness(&ended));
        MUST(RAW(cuStreamSynchronize)(stream.raw));
        assert_in_range(kept + 1 - ended, 0, 64);
    }
}

/* Freeing a staging buffer would wait at the gate, and this scenario would never open it. */
SCENARIO(staging_buffers_are_freed_only_by_a_call_that_may_wait)
{
    cuh_StreamHandle stream = new_stream(CU_STREAM_NON_BLOCKING),
                     busy = new_stream(CU_STREAM_NON_BLOCKING);
    cuh_DevicePtrHandle staging = new_staging_buffer(), memory = new_pool_memory(no_pool, stream);
    Gate *gate = close_gate(busy.raw);
    keep(stream, cuh_as_opaque(staging));
    cuh_release(&staging);
    MUST(RAW(cuStreamSynchronize)(stream.raw));
    for (int i = 0; i < 100; i++) {
        cuh_DevicePtrHandle more = new_pool_memory(no_pool, stream);
        cuh_release(&more);
        keep(stream, cuh_as_opaque(memory));
    }
    MUST(cuh_launch_host_function(stream, sample_host_function, NULL, (cuh_OpaqueHandle){0},
                                  (cuh_OpaqueHandle){0}));
    assert_int_equal(count_listed("DevicePtrHandle", "waits for the device"), 1);
    open_gate(gate);
    device_finish();
    cuh_retry_deferred_cleanup();
    assert_int_equal(count_listed("DevicePtrHandle", NULL), 1);
}

SCENARIO(pages_can_be_registered_again_once_their_work_is_done)
{
    cuh_StreamHandle stream = new_stream(CU_STREAM_NON_BLOCKING);
    void *pages = sample_host_memory();
    for (int i = 0; i < 4; i++) {
        cuh_HostRegistrationHandle registration;
        MUST(cuh_register_host_memory(&registration, primary, pages, SAMPLE_SIZE, 0,
                                      (cuh_OpaqueHandle){0}, NULL));
        cuh_OpaqueHandle owner = cuh_as_opaque(registration);
        MUST(i % 2 ? cuh_keep_until_done(stream, &owner, 1)
                   : cuh_launch_host_function(stream, sample_host_function, NULL, owner, owner));
        cuh_release(&owner);
        cuh_release(&registration);
        MUST(RAW(cuStreamSynchronize)(stream.raw));
    }
}

SCENARIO(after_the_cleanup_thread_starts_nothing_needs_a_call)
{
    atomic_int ended = 0;
    cuh_StreamHandle stream = new_stream(CU_STREAM_NON_BLOCKING);
    MUST(cuh_start_cleanup_thread());
    MUST(cuh_start_cleanup_thread());
    cuh_DevicePtrHandle memory;
    MUST(cuh_deviceptr_alloc_async(&memory, 256, stream));
    Gate *gate = close_gate(stream.raw);
    keep(stream, cuh_as_opaque(memory));
    cuh_release(&memory);
    keep(stream, new_witness(&ended));
    open_gate(gate);
    while (ended == 0 || count_listed("DevicePtrHandle", NULL) > 0) {
        sched_yield();
    }
}

SCENARIO(borrowed_context_may_be_destroyed_with_keeps_pending)
{
    atomic_int ended = 0;
    CUcontext foreign = NULL;
    MUST(DRIVER(cuCtxCreate, 12050)(&foreign, NULL, 0, 0));
    keep(cuh_get_legacy_stream(), new_witness(&ended));
    MUST(RAW(cuCtxDestroy)(foreign));
    cuh_retry_deferred_cleanup();
    assert_int_equal(ended, 1);
}

SCENARIO(library_is_unloaded_after_the_work_that_keeps_its_kernel)
{
    cuh_StreamHandle stream = new_stream(CU_STREAM_NON_BLOCKING);
    cuh_LibraryHandle library;
    cuh_KernelHandle kernel;
    MUST(cuh_load_library_from_data(&library, sample_ptx));
    MUST(cuh_create_kernel_handle(&kernel, library, "pause"));
    MUST(RAW(cuLaunchKernel)((CUfunction)kernel.raw, 1, 1, 1, 1, 1, 1, 0, stream.raw,
                             (void *[]){&(uint64_t){1000000}}, NULL));
    keep(stream, cuh_as_opaque(kernel));
    cuh_release(&kernel);
    cuh_release(&library);
    device_finish();
    cuh_retry_deferred_cleanup();
    assert_int_equal(count_listed("LibraryHandle", NULL), 0);
}
