/* Releases at moments when they cannot run, and what must outlive what. */
#include "scenario.h"

#include <fcntl.h>
#include <pthread.h>

static const cuh_MemoryPoolHandle no_pool;

static uint64_t bytes_in_use(cuh_MemoryPoolHandle pool)
{
    cuuint64_t used = 0;
    MUST(RAW(cuMemPoolGetAttribute)(pool.raw, CU_MEMPOOL_ATTR_USED_MEM_CURRENT, &used));
    return used;
}

SCENARIO(pool_memory_that_is_released_during_a_capture_is_freed_after_it)
{
    cuh_StreamHandle stream = new_stream(CU_STREAM_DEFAULT);
    cuh_MemoryPoolHandle pool = new_pool();
    cuh_DevicePtrHandle on_stream = new_pool_memory(pool, stream);
    cuh_DevicePtrHandle on_legacy = new_pool_memory(pool, cuh_get_legacy_stream());
    begin_capture(stream.raw);
    cuh_release(&on_stream);
    cuh_release(&on_legacy);
    cuh_retry_deferred_cleanup();
    assert_int_equal(count_listed("DevicePtrHandle", "capturing"), 2);
    assert_int_equal(count_nodes(end_capture(stream.raw), CU_GRAPH_NODE_TYPE_MEM_FREE), 0);
    assert_int_equal(bytes_in_use(pool), 2 * SAMPLE_SIZE);
    cuh_retry_deferred_cleanup();
    assert_int_equal(bytes_in_use(pool), 0);
}

SCENARIO(mapping_that_is_released_during_a_capture_is_unmapped_after_it)
{
    cuh_StreamHandle stream = new_stream(CU_STREAM_NON_BLOCKING);
    cuh_DevicePtrHandle mapping = new_mapping(stream);
    void *address = (void *)(uintptr_t)mapping.raw;
    begin_capture(stream.raw);
    cuh_release(&mapping);
    assert_int_equal(count_listed("AddressRangeHandle", NULL), 1);
    end_capture(stream.raw);
    cuh_retry_deferred_cleanup();
    assert_int_equal(count_listed("AddressRangeHandle", NULL), 0);
    assert_int_equal(RAW(cuMemRetainAllocationHandle)(&(CUmemGenericAllocationHandle){0}, address),
                     CUDA_ERROR_INVALID_VALUE);
}

SCENARIO(only_memory_of_the_same_capture_gets_a_free_node)
{
    cuh_StreamHandle stream = new_stream(CU_STREAM_NON_BLOCKING);
    begin_capture(stream.raw);
    cuh_DevicePtrHandle earlier = new_pool_memory(no_pool, stream);
    CUgraphExec exec = NULL;
    MUST(RAW(cuGraphInstantiate)(&exec, end_capture(stream.raw), 0));
    MUST(RAW(cuGraphLaunch)(exec, stream.raw));

    begin_capture(stream.raw);
    cuh_DevicePtrHandle own = new_pool_memory(no_pool, stream);
    cuh_release(&earlier);
    cuh_release(&own);
    assert_int_equal(count_nodes(end_capture(stream.raw), CU_GRAPH_NODE_TYPE_MEM_FREE), 1);
    assert_int_equal(count_listed("DevicePtrHandle", "capturing"), 1);
    cuh_retry_deferred_cleanup();
    assert_int_equal(count_listed("DevicePtrHandle", NULL), 0);
}

typedef struct Doomed {
    cuh_OpaqueHandle handles[8];
    size_t count;
} Doomed;

#define DOOM(doomed, h) ((doomed)->handles[(doomed)->count++] = cuh_as_opaque(h), cuh_release(&(h)))

static void CUDA_CB release_doomed(void *data)
{
    Doomed *doomed = data;
    while (doomed->count > 0) {
        cuh_release(&doomed->handles[--doomed->count]);
    }
}

static void release_in_a_host_function(bool is_the_layers)
{
    atomic_int pages_ended = 0, owner_ended = 0;
    Doomed doomed = {0};
    cuh_StreamHandle stream = new_stream(CU_STREAM_NON_BLOCKING);
    cuh_MemoryPoolHandle pool = new_pool();
    cuh_DevicePtrHandle pooled = new_pool_memory(pool, stream), mapping = new_mapping(stream),
                        plain;
    cuh_OpaqueHandle pages = new_witness(&pages_ended), owner = new_witness(&owner_ended);
    cuh_HostRegistrationHandle registration;
    MUST(cuh_deviceptr_alloc(&plain, primary, 64, NULL));
    MUST(cuh_register_host_memory(&registration, primary, sample_host_memory(), SAMPLE_SIZE, 0,
                                  pages, NULL));
    cuh_release(&pages);
    DOOM(&doomed, pool);
    DOOM(&doomed, pooled);
    DOOM(&doomed, mapping);
    DOOM(&doomed, plain);
    DOOM(&doomed, registration);
    DOOM(&doomed, owner);

    MUST(is_the_layers ? cuh_launch_host_function(stream, release_doomed, &doomed, pages, pages)
                       : RAW(cuLaunchHostFunc)(stream.raw, release_doomed, &doomed));
    device_finish();
    assert_int_equal(count_listed("DevicePtrHandle", "forbids calls"), 3);
    assert_int_equal(pages_ended, 0);
    /* No driver call is refused for this one, so only the layer's own callback can tell. */
    assert_int_equal(owner_ended, is_the_layers ? 0 : 1);
    cuh_retry_deferred_cleanup();
    device_finish();
    cuh_retry_deferred_cleanup();
    assert_int_equal(count_listed("DevicePtrHandle", NULL) + count_listed("MemoryPoolHandle", NULL),
                     0);
    assert_int_equal(pages_ended, 1);
    assert_int_equal(owner_ended, 1);
}

SCENARIO(release_in_the_layers_host_function_is_postponed)
{
    release_in_a_host_function(true);
}

SCENARIO(release_in_somebody_elses_host_function_is_postponed)
{
    release_in_a_host_function(false);
}

SCENARIO(pool_ends_after_its_frees_and_at_once_if_they_have_run)
{
    cuh_StreamHandle stream = new_stream(CU_STREAM_NON_BLOCKING);
    cuh_MemoryPoolHandle idle = new_pool(), busy = new_pool();
    cuh_DevicePtrHandle first = new_pool_memory(idle, stream),
                        second = new_pool_memory(busy, stream);
    cuh_release(&first);
    device_finish();
    Gate *gate = close_gate(stream.raw);
    cuh_release(&second);
    cuh_release(&idle);
    assert_int_equal(count_listed("MemoryPoolHandle", NULL), 1);
    cuh_release(&busy);
    cuh_retry_deferred_cleanup();
    assert_int_equal(count_listed("MemoryPoolHandle", NULL), 1);
    assert_int_equal(count_listed("MemoryPoolHandle", "queued work"), 1);
    open_gate(gate);
    device_finish();
    cuh_retry_deferred_cleanup();
    assert_int_equal(count_listed("MemoryPoolHandle", NULL), 0);
}

static cuh_ContextHandle enter_own_context(void)
{
    cuh_ContextHandle context;
    MUST(cuh_create_context_handle(&context, 0, 0));
    device_set_context(context.raw);
    return context;
}

SCENARIO(last_handle_of_an_owned_context_collects_what_keeps_it)
{
    cuh_ContextHandle context = enter_own_context(), copy = cuh_retain(context);
    cuh_StreamHandle stream;
    cuh_DevicePtrHandle kept;
    MUST(cuh_create_stream_handle(&stream, context, CU_STREAM_NON_BLOCKING, 0, NULL));
    MUST(cuh_deviceptr_alloc(&kept, context, 64, NULL));
    cuh_DevicePtrHandle postponed = new_pool_memory(no_pool, stream);
    begin_capture(stream.raw);
    cuh_release(&postponed);
    MUST(RAW(cuGraphDestroy)(end_capture(stream.raw)));
    device_keep_busy(stream.raw);
    keep(stream, cuh_as_opaque(kept));
    device_set_context(primary.raw);
    cuh_release(&kept);
    cuh_release(&stream);
    cuh_release(&copy);
    assert_int_equal(count_listed("DevicePtrHandle", NULL), 1);
    cuh_release(&context);
    assert_int_equal(count_listed("ContextHandle", NULL), 1);
}

SCENARIO(graph_and_exec_outlive_the_programs_handle_of_their_context)
{
    cuh_ContextHandle context = enter_own_context();
    CUcontext raw = context.raw;
    cuh_GraphHandle graph;
    cuh_GraphExecHandle exec;
    CUdeviceptr memory = 0;
    MUST(RAW(cuMemAlloc)(&memory, 1));
    begin_capture(CU_STREAM_PER_THREAD);
    MUST(RAW(cuMemsetD8Async)(memory, 0, 1, CU_STREAM_PER_THREAD));
    MUST(cuh_create_graph_handle(&graph, end_capture(CU_STREAM_PER_THREAD)));
    cuh_release(&context);
    MUST(cuh_create_graph_exec_handle(&exec, graph, sample_instantiation()));
    cuh_release(&graph);
    MUST(RAW(cuGraphLaunch)(exec.raw, NULL));
    device_set_context(primary.raw);
    cuh_release(&exec);
    assert_int_equal(RAW(cuCtxGetId)(raw, &(unsigned long long){0}),
                     CUDA_ERROR_CONTEXT_IS_DESTROYED);
}

static void *build_exec(void *exec)
{
    cuh_ContextHandle context;
    cuh_GraphHandle graph;
    MUST(cuh_get_primary_context(&context, 0));
    device_set_context(context.raw);
    MUST(cuh_create_empty_graph(&graph, 0));
    MUST(cuh_create_graph_exec_handle(exec, graph, sample_instantiation()));
    cuh_release(&graph);
    cuh_release(&context);
    return NULL;
}

static bool is_primary_active(void)
{
    int is_active = 0;
    MUST(RAW(cuDevicePrimaryCtxGetState)(0, &(unsigned int){0}, &is_active));
    return is_active;
}

SCENARIO(exec_outlives_the_thread_that_built_it)
{
    cuh_GraphExecHandle exec;
    cuh_release(&primary);
    cuh_prepare_for_reset();
    on_another_thread(build_exec, &exec);
    assert_true(is_primary_active());
    cuh_release(&exec);
    assert_false(is_primary_active());
}

static pthread_barrier_t around_reset;

static void use_device(void)
{
    cuh_ContextHandle context;
    cuh_EventHandle event;
    cuh_StreamHandle stream;
    MUST(cuh_get_primary_context(&context, 0));
    MUST(cuh_create_stream_handle(&stream, context, 0, 0, NULL));
    MUST(cuh_acquire_event_handle(&event, context, NULL));
    MUST(RAW(cuEventRecord)(event.raw, stream.raw));
    keep(stream, cuh_as_opaque(event));
    cuh_release(&event);
    cuh_release(&stream);
    cuh_release(&context);
}

static void *use_device_twice(void *unused)
{
    use_device();
    pthread_barrier_wait(&around_reset);
    pthread_barrier_wait(&around_reset);
    use_device();
    return unused;
}

SCENARIO(every_thread_can_start_again_after_a_reset)
{
    pthread_t thread;
    pthread_barrier_init(&around_reset, NULL, 2);
    assert_int_equal(pthread_create(&thread, NULL, use_device_twice, NULL), 0);
    use_device();
    cuh_release(&primary);
    pthread_barrier_wait(&around_reset);
    cuh_prepare_for_reset();
    MUST(RAW(cuDevicePrimaryCtxReset)(0));
    pthread_barrier_wait(&around_reset);
    assert_int_equal(pthread_join(thread, NULL), 0);
    use_device();
    cuh_prepare_for_reset();
    assert_false(is_primary_active());
}

SCENARIO(import_through_a_handle_leaves_its_descriptor_open)
{
    cuh_PhysicalMemoryHandle physical;
    cuh_FileDescriptorHandle descriptor;
    cuh_ExternalMemoryHandle external;
    cuh_DevicePtrHandle buffer;
    CUDA_EXTERNAL_MEMORY_HANDLE_DESC description = {
        .type = CU_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD, .size = SAMPLE_SIZE};
    MUST(cuh_create_physical_memory(&physical, SAMPLE_SIZE, sample_memory_properties()));
    MUST(cuh_export_physical_memory(&descriptor, physical));
    for (int i = 0; i < 2; i++) {
        MUST(
            cuh_import_external_memory_from_fd(&external, primary, &description, descriptor, NULL));
        MUST(cuh_map_external_buffer(&buffer, external, sample_external_buffer(), NULL));
        MUST(RAW(cuMemsetD8)(buffer.raw, 1, 1));
        cuh_release(&external);
        cuh_release(&buffer);
        assert_int_not_equal(fcntl(descriptor.raw, F_GETFD), -1);
    }
    cuh_release(&descriptor);
}
