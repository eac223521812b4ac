/* Releases that depend on one another, which the device tests of single factories do not reach. */
#include "kernels.h"

#include <stdatomic.h>

#define BUSY_NANOSECONDS 200000000

static void keep_busy(cuh_KernelHandle pause, cuh_StreamHandle stream)
{
    MUST(gpu_launch(pause, cuh_as_cu(stream), (void *[]){&(uint64_t){BUSY_NANOSECONDS}}));
}

GPU_SCENARIO(host_pool_is_released_behind_a_kernel_that_uses_it)
{
    CUmemPoolProps properties = gpu_pool_props(CU_MEM_HANDLE_TYPE_NONE);
    properties.location.type = CU_MEM_LOCATION_TYPE_HOST_NUMA;
    CUmemAccessDesc access = {.flags = CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    access.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
    cuh_KernelHandle pause = gpu_kernel("pause"), store = gpu_kernel("store");
    cuh_StreamHandle stream = new_stream(CU_STREAM_NON_BLOCKING);
    cuh_MemoryPoolHandle pool;
    cuh_DevicePtrHandle memory;
    MUST(cuh_create_mempool_handle(&pool, &properties));
    MUST(RAW(cuMemPoolSetAccess)(cuh_as_cu(pool), &access, 1));
    MUST(cuh_deviceptr_alloc_from_pool(&memory, sizeof(int), pool, stream));

    /* The first launch loads the kernel, which waits for all work. */
    void *arguments[] = {&memory.raw, &(int){1}};
    MUST(gpu_launch(store, cuh_as_cu(stream), arguments));
    keep_busy(pause, stream);
    MUST(gpu_launch(store, cuh_as_cu(stream), arguments));
    cuh_release(&pool);
    cuh_release(&memory);
    assert_int_equal(RAW(cuStreamQuery)(cuh_as_cu(stream)), CUDA_ERROR_NOT_READY);
    MUST(RAW(cuStreamSynchronize)(cuh_as_cu(stream)));
    cuh_release(&stream);
    cuh_release(&pause);
    cuh_release(&store);
}

GPU_SCENARIO(pool_that_is_imported_twice_outlives_either_handle)
{
    CUmemPoolProps properties = gpu_pool_props(CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR);
    CUmemAccessDesc access = {properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    cuh_MemoryPoolHandle pool, first, second;
    cuh_FileDescriptorHandle descriptor;
    cuh_DevicePtrHandle memory, imported;
    CUmemPoolPtrExportData data;
    MUST(cuh_create_mempool_handle(&pool, &properties));
    MUST(cuh_deviceptr_alloc_from_pool(&memory, sizeof(int), pool, cuh_get_legacy_stream()));
    MUST(cuh_export_mempool(&descriptor, pool));
    MUST(RAW(cuMemPoolExportPointer)(&data, cuh_as_cu(memory)));

    MUST(cuh_create_mempool_handle_ipc(&first, descriptor.raw, properties.handleTypes));
    MUST(cuh_create_mempool_handle_ipc(&second, descriptor.raw, properties.handleTypes));
    assert_ptr_equal(cuh_as_cu(first), cuh_as_cu(second));
    MUST(RAW(cuMemPoolSetAccess)(cuh_as_cu(second), &access, 1));
    MUST(cuh_deviceptr_import_ipc(&imported, second, &data, cuh_get_legacy_stream()));
    cuh_release(&first);
    gpu_run("store", cuh_as_cu(imported), 44);
    assert_int_equal(gpu_read(cuh_as_cu(memory)), 44);
    cuh_release(&second);
    cuh_release(&imported);
    cuh_release(&descriptor);
    cuh_release(&memory);
    cuh_release(&pool);
}

GPU_SCENARIO(moved_graph_keeps_its_new_parent)
{
#if CUDA_VERSION >= 13000
    cuh_GraphHandle parent, child;
    CUgraphNode owner = NULL;
    MUST(cuh_create_empty_graph(&parent, 0));
    MUST(cuh_create_empty_graph(&child, 0));
    CUgraphNodeParams params = {.type = CU_GRAPH_NODE_TYPE_GRAPH};
    params.graph.graph = cuh_as_cu(child);
    params.graph.ownership = CU_GRAPH_CHILD_GRAPH_OWNERSHIP_MOVE;
    MUST(RAW(cuGraphAddNode)(&owner, cuh_as_cu(parent), NULL, NULL, 0, &params));
    MUST(cuh_graph_record_move(child, parent, owner));
    cuh_release(&parent);
    size_t count = 1;
    MUST(RAW(cuGraphGetNodes)(cuh_as_cu(child), NULL, &count));
    assert_int_equal(count, 0);
    cuh_release(&child);
#else
    runner_skip("this needs the headers of CUDA 13");
#endif
}

static void mark(void *has_run)
{
    atomic_store((atomic_bool *)has_run, true);
}

GPU_SCENARIO(host_function_keeps_its_owner_until_it_has_run)
{
    int holds = 0;
    atomic_bool has_run = false;
    cuh_OpaqueHandle owner;
    cuh_KernelHandle pause = gpu_kernel("pause");
    cuh_StreamHandle stream = new_stream(CU_STREAM_NON_BLOCKING);
    MUST(cuh_make_opaque_py(&owner, &holds));
    keep_busy(pause, stream);
    MUST(cuh_launch_host_function(stream, mark, &has_run, owner, (cuh_OpaqueHandle){0}));
    cuh_release(&owner);
    cuh_drain_deferred_cleanup();
    assert_true(holds == 1 && !atomic_load(&has_run));

    MUST(RAW(cuStreamSynchronize)(cuh_as_cu(stream)));
    cuh_drain_deferred_cleanup();
    assert_true(holds == 0 && atomic_load(&has_run));
    cuh_release(&stream);
    cuh_release(&pause);
}

GPU_SCENARIO(reused_event_orders_work_and_leaves_an_earlier_wait_alone)
{
    cuh_KernelHandle pause = gpu_kernel("pause");
    cuh_StreamHandle busy = new_stream(CU_STREAM_NON_BLOCKING),
                     waiting = new_stream(CU_STREAM_NON_BLOCKING),
                     idle = new_stream(CU_STREAM_NON_BLOCKING);
    cuh_EventHandle event;
    keep_busy(pause, busy);
    MUST(cuh_acquire_event_handle(&event, primary, NULL));
    CUevent first = event.raw;
    MUST(RAW(cuEventRecord)(first, busy.raw));
    MUST(RAW(cuStreamWaitEvent)(waiting.raw, first, 0));
    cuh_release(&event);

    /* This is why the header asks for a record before any query. */
    MUST(cuh_acquire_event_handle(&event, primary, NULL));
    assert_ptr_equal(event.raw, first);
    assert_int_equal(RAW(cuEventQuery)(event.raw), CUDA_ERROR_NOT_READY);

    MUST(RAW(cuEventRecord)(event.raw, idle.raw));
    MUST(RAW(cuEventSynchronize)(event.raw));
    assert_int_equal(RAW(cuStreamQuery)(waiting.raw), CUDA_ERROR_NOT_READY);
    MUST(RAW(cuStreamSynchronize)(waiting.raw));
    cuh_release(&event);
    cuh_free_spare_events(primary);
    cuh_release(&busy);
    cuh_release(&waiting);
    cuh_release(&idle);
    cuh_release(&pause);
}
