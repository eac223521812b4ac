/* Programs that are right with the raw calls, and that a layer can easily get wrong. */
#include "scenario.h"

#include <pthread.h>
#include <sched.h>

static const cuh_MemoryPoolHandle no_pool;

static void keep_and_release(cuh_StreamHandle stream, cuh_DevicePtrHandle memory)
{
    keep(stream, cuh_as_opaque(memory));
    cuh_release(&memory);
}

/* Any wait for the device here would never end, since the gate opens only afterwards. */
SCENARIO(no_pile_of_page_locked_memory_makes_an_asynchronous_call_wait)
{
    cuh_StreamHandle stream = new_stream(CU_STREAM_NON_BLOCKING);
    cuh_StreamHandle blocked = new_stream(CU_STREAM_NON_BLOCKING);
    cuh_DevicePtrHandle buffers[300], result = new_staging_buffer(),
                                      source = new_pool_memory(no_pool, stream);
    atomic_int ended = 0;
    for (size_t i = 0; i < COUNT_OF(buffers); i++) {
        buffers[i] = new_staging_buffer();
    }
    MUST(cuh_start_cleanup_thread());
    Gate *gate = close_gate(blocked.raw);
    /* Were a keep to end first, this thread's own release would be the last, and that may wait. */
    Gate *until_released = close_gate(stream.raw);
    for (size_t i = 0; i < COUNT_OF(buffers); i++) {
        keep_and_release(stream, buffers[i]);
    }
    keep(stream, new_witness(&ended));
    open_gate(until_released);
    while (ended == 0) {
        sched_yield();
    }
    for (int i = 0; i < 100; i++) {
        cuh_DevicePtrHandle memory = new_pool_memory(no_pool, stream);
        cuh_release(&memory);
        keep(stream, cuh_as_opaque(source));
    }
    MUST(RAW(cuMemcpyAsync)(result.raw, source.raw, sizeof(int), stream.raw));
    MUST(RAW(cuStreamSynchronize)(stream.raw));
    assert_int_equal(count_listed("DevicePtrHandle", "waits for the device"), COUNT_OF(buffers));
    open_gate(gate);
}

SCENARIO(nothing_that_was_released_outlasts_a_wait_for_its_context)
{
    cuh_StreamHandle stream = new_stream(CU_STREAM_NON_BLOCKING);
    cuh_MemoryPoolHandle pool = new_pool();
    cuh_DevicePtrHandle staging = new_staging_buffer(), pooled = new_pool_memory(pool, stream);
    Gate *gate = close_gate(stream.raw);
    keep_and_release(stream, staging);
    keep_and_release(stream, pooled);
    cuh_release(&pool);
    open_gate(gate);
    MUST(cuh_context_synchronize(primary, NULL));
    assert_int_equal(count_listed("DevicePtrHandle", NULL) + count_listed("MemoryPoolHandle", NULL),
                     0);
}

static void allocate_most_of_the_device_in_turns(bool is_from_a_pool)
{
    size_t available = 0, total = 0;
    cuh_StreamHandle streams[] = {new_stream(CU_STREAM_NON_BLOCKING),
                                  new_stream(CU_STREAM_NON_BLOCKING)};
    MUST(RAW(cuMemGetInfo)(&available, &total));
    for (int round = 0; round < 4; round++) {
        cuh_DevicePtrHandle memory;
        MUST(is_from_a_pool ? cuh_deviceptr_alloc_async(&memory, available / 5 * 3, streams[0])
                            : cuh_deviceptr_alloc(&memory, primary, available / 5 * 3, NULL));
        device_keep_busy(streams[1].raw);
        keep_and_release(streams[1], memory);
    }
}

SCENARIO(factory_that_lacks_memory_waits_for_what_was_released)
{
    allocate_most_of_the_device_in_turns(false);
}

SCENARIO(pool_that_lacks_memory_waits_for_what_was_released_beside_the_cleanup_thread)
{
    MUST(cuh_start_cleanup_thread());
    allocate_most_of_the_device_in_turns(true);
}

SCENARIO(pages_can_be_registered_again_beside_the_cleanup_thread)
{
    cuh_StreamHandle stream = new_stream(CU_STREAM_NON_BLOCKING);
    void *pages = sample_host_memory();
    MUST(cuh_start_cleanup_thread());
    for (int round = 0; round < 50; round++) {
        cuh_HostRegistrationHandle registration;
        MUST(cuh_register_host_memory(&registration, primary, pages, SAMPLE_SIZE, 0,
                                      (cuh_OpaqueHandle){0}, NULL));
        keep(stream, cuh_as_opaque(registration));
        cuh_release(&registration);
    }
}

SCENARIO(collecting_spoils_no_capture_that_begins_at_that_moment)
{
    cuh_StreamHandle stream = new_stream(CU_STREAM_DEFAULT),
                     other = new_stream(CU_STREAM_NON_BLOCKING);
    cuh_MemoryPoolHandle pool = new_pool();
    MUST(cuh_start_cleanup_thread());
    for (int round = 0; round < 1500; round++) {
        keep_and_release(other,
                         new_pool_memory(pool, round % 2 == 0 ? stream : cuh_get_legacy_stream()));
        for (int capture = 0; capture < 20; capture++) {
            begin_capture(stream.raw);
            CUgraph graph = end_capture(stream.raw);
            assert_int_equal(count_nodes(graph, CU_GRAPH_NODE_TYPE_MEM_FREE), 0);
            MUST(RAW(cuGraphDestroy)(graph));
        }
    }
}

static void follow(cuh_StreamHandle later, cuh_StreamHandle earlier)
{
    cuh_EventHandle event;
    MUST(cuh_acquire_event_handle(&event, primary, NULL));
    MUST(RAW(cuEventRecord)(event.raw, earlier.raw));
    MUST(RAW(cuStreamWaitEvent)(later.raw, event.raw, 0));
    cuh_release(&event);
}

static void *make_an_event_for_the_legacy_stream(void *unused)
{
    cuh_EventHandle event;
    MUST(RAW(cuCtxSetCurrent)(primary.raw));
    MUST(cuh_create_event_handle_for_stream(&event, CU_STREAM_LEGACY, 0, NULL));
    cuh_release(&event);
    return unused;
}

SCENARIO(context_of_the_legacy_stream_is_found_beside_a_blocking_capture)
{
    cuh_StreamHandle stream = new_stream(CU_STREAM_DEFAULT);
    for (int is_token = 0; is_token < 2; is_token++) {
        CUstream capturing = is_token ? CU_STREAM_PER_THREAD : stream.raw;
        begin_capture(capturing);
        make_an_event_for_the_legacy_stream(NULL);
        on_another_thread(make_an_event_for_the_legacy_stream, NULL);
        MUST(RAW(cuGraphDestroy)(end_capture(capturing)));
    }
    cuh_release(&stream);
}

SCENARIO(graph_with_a_kept_temporary_launches_again_and_again)
{
    cuh_StreamHandle stream = new_stream(CU_STREAM_NON_BLOCKING),
                     side = new_stream(CU_STREAM_NON_BLOCKING);
    cuh_DevicePtrHandle result = new_staging_buffer();
    cuh_GraphHandle graph;
    cuh_GraphExecHandle exec;
    begin_capture(stream.raw);
    cuh_DevicePtrHandle temporary = new_pool_memory(no_pool, stream);
    MUST(RAW(cuMemsetD32Async)(temporary.raw, 7, 1, stream.raw));
    keep(stream, cuh_as_opaque(temporary));
    follow(side, stream);
    MUST(RAW(cuMemcpyAsync)(result.raw, temporary.raw, sizeof(int), side.raw));
    keep_and_release(side, temporary);
    follow(stream, side);
    MUST(cuh_create_graph_handle(&graph, end_capture(stream.raw)));
    assert_int_equal(count_nodes(graph.raw, CU_GRAPH_NODE_TYPE_MEM_FREE), 1);
    MUST(cuh_create_graph_exec_handle(&exec, graph, &(CUDA_GRAPH_INSTANTIATE_PARAMS){0}));
    cuh_release(&graph);
    for (int launch = 0; launch < 3; launch++) {
        *(int *)(uintptr_t)result.raw = 0;
        MUST(RAW(cuGraphLaunch)(exec.raw, stream.raw));
        MUST(RAW(cuStreamSynchronize)(stream.raw));
        assert_int_equal(*(int *)(uintptr_t)result.raw, 7);
    }
    cuh_release(&exec);
    while (count_listed("DevicePtrHandle", NULL) > 1) {
        cuh_retry_deferred_cleanup();
    }
}

static cuh_DevicePtrHandle handed_over, copied;
static Gate *_Atomic gate_of_worker;

static void *copy_seven_late(void *unused)
{
    device_set_context(primary.raw);
    handed_over = new_pool_memory(no_pool, cuh_get_per_thread_stream());
    MUST(RAW(cuMemsetD32Async)(handed_over.raw, 7, 1, CU_STREAM_PER_THREAD));
    MUST(RAW(cuStreamSynchronize)(CU_STREAM_PER_THREAD));
    Gate *gate = close_gate(CU_STREAM_PER_THREAD);
    MUST(RAW(cuMemcpyAsync)(copied.raw, handed_over.raw, sizeof(int), CU_STREAM_PER_THREAD));
    gate_of_worker = gate;
    MUST(RAW(cuStreamSynchronize)(CU_STREAM_PER_THREAD));
    return unused;
}

SCENARIO(memory_of_another_threads_stream_outlasts_that_threads_work)
{
    copied = new_staging_buffer();
    cuh_StreamHandle stream = new_stream(CU_STREAM_NON_BLOCKING);
    pthread_t worker;
    assert_int_equal(pthread_create(&worker, NULL, copy_seven_late, NULL), 0);
    while (gate_of_worker == NULL) {
        sched_yield();
    }
    cuh_release(&handed_over);
    MUST(RAW(cuMemsetD32Async)(new_pool_memory(no_pool, stream).raw, 666, 1, stream.raw));
    open_gate(gate_of_worker);
    assert_int_equal(pthread_join(worker, NULL), 0);
    device_finish();
    assert_int_equal(*(int *)(uintptr_t)copied.raw, 7);
}

static void *allocate_on_own_stream(void *is_mapping)
{
    device_set_context(primary.raw);
    handed_over = is_mapping != NULL ? new_mapping(cuh_get_per_thread_stream())
                                     : new_pool_memory(no_pool, cuh_get_per_thread_stream());
    return NULL;
}

SCENARIO(memory_of_any_number_of_short_threads_is_freed)
{
    for (int thread = 0; thread < 1100; thread++) {
        on_another_thread(allocate_on_own_stream, thread % 100 == 0 ? &handed_over : NULL);
        cuh_release(&handed_over);
    }
    assert_int_equal(
        count_listed("DevicePtrHandle", NULL) + count_listed("AddressRangeHandle", NULL), 0);
}

static void *release_opaque(void *handle)
{
    cuh_release((cuh_OpaqueHandle *)handle);
    return NULL;
}

#define RELEASE_ON_ANOTHER_THREAD(h)                                                               \
    do {                                                                                           \
        cuh_OpaqueHandle last = cuh_as_opaque(h);                                                  \
        cuh_release(&(h));                                                                         \
        on_another_thread(release_opaque, &last);                                                  \
    } while (0)

SCENARIO(memory_with_an_empty_stream_is_freed_on_a_thread_without_a_context)
{
    cuh_MemoryPoolHandle pool = new_pool();
    cuh_DevicePtrHandle memory = new_pool_memory(pool, (cuh_StreamHandle){0});
    cuuint64_t used = 1;
    RELEASE_ON_ANOTHER_THREAD(memory);
    device_finish();
    MUST(RAW(cuMemPoolGetAttribute)(pool.raw, CU_MEMPOOL_ATTR_USED_MEM_CURRENT, &used));
    assert_int_equal(used, 0);
}

static void *start_link(void *link)
{
    MUST(cuh_create_link_state(link, primary, 0, NULL, NULL, NULL));
    return NULL;
}

SCENARIO(link_state_is_never_destroyed_beside_its_makers_thread)
{
    cuh_CuLinkHandle link;
    start_link(&link);
    RELEASE_ON_ANOTHER_THREAD(link);
    assert_int_equal(count_listed("CuLinkHandle", "another thread"), 1);
    cuh_retry_deferred_cleanup();
    on_another_thread(start_link, &link);
    cuh_release(&link);
    assert_int_equal(count_listed("CuLinkHandle", NULL), 0);
}

SCENARIO(graph_that_is_adopted_twice_is_destroyed_once)
{
    cuh_GraphHandle first, second;
    MUST(cuh_create_empty_graph(&first, 0));
    MUST(cuh_create_graph_handle(&second, first.raw));
    cuh_release(&first);
    assert_int_equal(count_nodes(second.raw, CU_GRAPH_NODE_TYPE_EMPTY), 0);
    cuh_release(&second);
    assert_int_equal(count_listed("GraphHandle", NULL), 0);
}

SCENARIO(reference_to_the_layers_own_pool_keeps_it)
{
    cuh_MemoryPoolHandle pool = new_pool(), found = cuh_create_mempool_handle_ref(pool.raw);
    cuh_release(&pool);
    assert_int_equal(count_listed("MemoryPoolHandle", NULL), 1);
    assert_false(cuh_is_empty(new_pool_memory(found, cuh_get_legacy_stream())));
}

static void CUDA_CB count_run(void *count)
{
    ++*(atomic_int *)count;
}

SCENARIO(owners_of_a_host_function_go_after_a_device_fault)
{
    atomic_int runs = 0, ended = 0;
    cuh_StreamHandle stream = new_stream(CU_STREAM_NON_BLOCKING);
    cuh_OpaqueHandle witness = new_witness(&ended);
    device_launch("store", stream.raw, new_staging_buffer().raw);
    Gate *gate = close_gate(stream.raw);
    if (!device_is_fake()) {
        device_launch("store", stream.raw, 8);
    }
    MUST(cuh_launch_host_function(stream, count_run, &runs, witness, witness));
    cuh_release(&witness);
    if (device_is_fake()) {
        ((void (*)(CUresult))(uintptr_t)device_symbol("fake_go_sticky"))(
            CUDA_ERROR_ILLEGAL_ADDRESS);
    }
    open_gate(gate);
    retry_until(&ended, 1);
    assert_int_equal(runs, 0);
}

static void count_deallocation(void *count, CUdeviceptr ptr, size_t size, cuh_StreamHandle stream)
{
    (void)count, (void)size, (void)stream;
    ++*(atomic_int *)(uintptr_t)ptr;
}

SCENARIO(cleanup_thread_calls_back_for_a_pointer_on_a_default_stream)
{
    atomic_int count = 0;
    cuh_StreamHandle stream = new_stream(CU_STREAM_NON_BLOCKING);
    MUST(cuh_start_cleanup_thread());
    Gate *gate = close_gate(stream.raw);
    for (int i = 0; i < 2; i++) {
        cuh_DevicePtrHandle memory;
        MUST(cuh_deviceptr_create_with_callback(&memory, (uintptr_t)&count, 1, NULL,
                                                count_deallocation));
        MUST(cuh_set_deallocation_stream(memory,
                                         i == 0 ? (cuh_StreamHandle){0} : cuh_get_legacy_stream()));
        keep_and_release(stream, memory);
    }
    open_gate(gate);
    while (count < 2) {
        sched_yield();
    }
}
