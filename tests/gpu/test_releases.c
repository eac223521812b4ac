/* Releases that depend on one another, which the device tests of single factories do not reach. */
#include "gpu_test.h"

#include <stdatomic.h>

#define BUSY_NANOSECONDS 200000000

static cuh_StreamHandle new_stream(void)
{
    cuh_StreamHandle stream;
    OK(cuh_create_stream_handle(&stream, primary, CU_STREAM_NON_BLOCKING, 0, NULL));
    return stream;
}

static void keep_busy(cuh_KernelHandle pause, cuh_StreamHandle stream)
{
    OK(gpu_launch(pause, cuh_as_cu(stream), (void *[]){&(uint64_t){BUSY_NANOSECONDS}}));
}

static void host_pool_is_released_behind_a_kernel_that_uses_it(void **state)
{
    (void)state;
    CUmemPoolProps properties = gpu_pool_props(CU_MEM_HANDLE_TYPE_NONE);
    properties.location.type = CU_MEM_LOCATION_TYPE_HOST_NUMA;
    CUmemAccessDesc access = {.flags = CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    access.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
    cuh_KernelHandle pause = gpu_kernel("pause"), store = gpu_kernel("store");
    cuh_StreamHandle stream = new_stream();
    cuh_MemoryPoolHandle pool;
    cuh_DevicePtrHandle memory;
    OK(cuh_create_mempool_handle(&pool, &properties));
    OK(DRIVER(cuMemPoolSetAccess)(cuh_as_cu(pool), &access, 1));
    OK(cuh_deviceptr_alloc_from_pool(&memory, sizeof(int), pool, stream));

    /* The first launch loads the kernel, which waits for all work. */
    void *arguments[] = {&memory.raw, &(int){1}};
    OK(gpu_launch(store, cuh_as_cu(stream), arguments));
    keep_busy(pause, stream);
    OK(gpu_launch(store, cuh_as_cu(stream), arguments));
    cuh_release(&pool);
    cuh_release(&memory);
    assert_int_equal(DRIVER(cuStreamQuery)(cuh_as_cu(stream)), CUDA_ERROR_NOT_READY);
    OK(DRIVER(cuStreamSynchronize)(cuh_as_cu(stream)));
    cuh_release(&stream);
    cuh_release(&pause);
    cuh_release(&store);
}

static void pool_that_is_imported_twice_outlives_either_handle(void **state)
{
    (void)state;
    CUmemPoolProps properties = gpu_pool_props(CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR);
    CUmemAccessDesc access = {properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    cuh_MemoryPoolHandle pool, first, second;
    cuh_FileDescriptorHandle descriptor;
    cuh_DevicePtrHandle memory, imported;
    CUmemPoolPtrExportData data;
    OK(cuh_create_mempool_handle(&pool, &properties));
    OK(cuh_deviceptr_alloc_from_pool(&memory, sizeof(int), pool, cuh_get_legacy_stream()));
    OK(cuh_export_mempool(&descriptor, pool));
    OK(DRIVER(cuMemPoolExportPointer)(&data, cuh_as_cu(memory)));

    OK(cuh_create_mempool_handle_ipc(&first, descriptor.raw, properties.handleTypes));
    OK(cuh_create_mempool_handle_ipc(&second, descriptor.raw, properties.handleTypes));
    assert_ptr_equal(cuh_as_cu(first), cuh_as_cu(second));
    OK(DRIVER(cuMemPoolSetAccess)(cuh_as_cu(second), &access, 1));
    OK(cuh_deviceptr_import_ipc(&imported, second, &data, cuh_get_legacy_stream()));
    cuh_release(&first);
    gpu_run("store", cuh_as_cu(imported), 44);
    assert_int_equal(gpu_read(cuh_as_cu(memory)), 44);
    cuh_release(&second);
    cuh_release(&imported);
    cuh_release(&descriptor);
    cuh_release(&memory);
    cuh_release(&pool);
}

static void moved_graph_keeps_its_new_parent(void **state)
{
    (void)state;
#if CUDA_VERSION >= 13000
    cuh_GraphHandle parent, child;
    CUgraphNode owner = NULL;
    OK(cuh_create_empty_graph(&parent, 0));
    OK(cuh_create_empty_graph(&child, 0));
    CUgraphNodeParams params = {.type = CU_GRAPH_NODE_TYPE_GRAPH};
    params.graph.graph = cuh_as_cu(child);
    params.graph.ownership = CU_GRAPH_CHILD_GRAPH_OWNERSHIP_MOVE;
    OK(DRIVER(cuGraphAddNode)(&owner, cuh_as_cu(parent), NULL, NULL, 0, &params));
    OK(cuh_graph_record_move(child, parent, owner));
    cuh_release(&parent);
    size_t count = 1;
    OK(DRIVER(cuGraphGetNodes)(cuh_as_cu(child), NULL, &count));
    assert_int_equal(count, 0);
    cuh_release(&child);
#else
    print_message("skipped: this needs the headers of CUDA 13\n");
    skip();
#endif
}

static void mark(void *has_run)
{
    atomic_store((atomic_bool *)has_run, true);
}

static void host_function_keeps_its_owner_until_it_has_run(void **state)
{
    (void)state;
    int holds = 0;
    atomic_bool has_run = false;
    cuh_OpaqueHandle owner;
    cuh_KernelHandle pause = gpu_kernel("pause");
    cuh_StreamHandle stream = new_stream();
    OK(cuh_make_opaque_py(&owner, &holds));
    keep_busy(pause, stream);
    OK(cuh_launch_host_function(stream, mark, &has_run, owner, (cuh_OpaqueHandle){0}));
    cuh_release(&owner);
    cuh_drain_deferred_cleanup();
    assert_true(holds == 1 && !atomic_load(&has_run));

    OK(DRIVER(cuStreamSynchronize)(cuh_as_cu(stream)));
    cuh_drain_deferred_cleanup();
    assert_true(holds == 0 && atomic_load(&has_run));
    cuh_release(&stream);
    cuh_release(&pause);
}

static void reused_event_orders_work_and_leaves_an_earlier_wait_alone(void **state)
{
    (void)state;
    cuh_KernelHandle pause = gpu_kernel("pause");
    cuh_StreamHandle busy = new_stream(), waiting = new_stream(), idle = new_stream();
    cuh_EventHandle event;
    keep_busy(pause, busy);
    OK(cuh_acquire_event_handle(&event, primary, NULL));
    CUevent first = event.raw;
    OK(DRIVER(cuEventRecord)(first, busy.raw));
    OK(DRIVER(cuStreamWaitEvent)(waiting.raw, first, 0));
    cuh_release(&event);

    /* This is why the header asks for a record before any query. */
    OK(cuh_acquire_event_handle(&event, primary, NULL));
    assert_ptr_equal(event.raw, first);
    assert_int_equal(DRIVER(cuEventQuery)(event.raw), CUDA_ERROR_NOT_READY);

    OK(DRIVER(cuEventRecord)(event.raw, idle.raw));
    OK(DRIVER(cuEventSynchronize)(event.raw));
    assert_int_equal(DRIVER(cuStreamQuery)(waiting.raw), CUDA_ERROR_NOT_READY);
    OK(DRIVER(cuStreamSynchronize)(waiting.raw));
    cuh_release(&event);
    cuh_free_spare_events(primary);
    cuh_release(&busy);
    cuh_release(&waiting);
    cuh_release(&idle);
    cuh_release(&pause);
}

int main(void)
{
    gpu_require();
    const struct CMUnitTest tests[] = {
        GPU_TEST(reused_event_orders_work_and_leaves_an_earlier_wait_alone),
        GPU_TEST(moved_graph_keeps_its_new_parent),
        GPU_TEST(host_function_keeps_its_owner_until_it_has_run),
        GPU_TEST(pool_that_is_imported_twice_outlives_either_handle),
        GPU_TEST(host_pool_is_released_behind_a_kernel_that_uses_it),
    };
    return cmocka_run_group_tests_name("releases", tests, gpu_set_up, NULL) != 0;
}
