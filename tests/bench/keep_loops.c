/* The loops that queue work on the device. Each waits at its end, so it leaves the next none. */
#include "loops.h"

#include <stdatomic.h>

#define OWNERS 4
#define MOST_STREAMS 1001

static const char EMPTY_KERNEL[] =
    ".version 7.0\n.target sm_52\n.address_size 64\n.visible .entry empty() { ret; }\n";

static struct {
    PFN_cuModuleLoadData_v2000 load;
    PFN_cuModuleGetFunction_v2000 find;
    PFN_cuLaunchKernel_v4000 launch;
    PFN_cuStreamSynchronize_v2000 wait;
    PFN_cuStreamWaitValue32_v11070 wait_for_value;
    PFN_cuMemAllocFromPoolAsync_v11020 allocate;
    PFN_cuMemFreeAsync_v11020 free;
} raw;

static CUfunction kernel;
static cuh_StreamHandle streams[MOST_STREAMS];
static cuh_OpaqueHandle owners[OWNERS];
static cuh_MemoryPoolHandle pool;
static cuh_DevicePtrHandle gate;
static long piled_streams;

void set_up_keeping(void);
void set_up_keeping(void)
{
    resolve(&raw.load, "cuModuleLoadData", 2000);
    resolve(&raw.find, "cuModuleGetFunction", 2000);
    resolve(&raw.launch, "cuLaunchKernel", 4000);
    resolve(&raw.wait, "cuStreamSynchronize", 2000);
    resolve(&raw.wait_for_value, "cuStreamWaitValue32", 11070);
    resolve(&raw.allocate, "cuMemAllocFromPoolAsync", 11020);
    resolve(&raw.free, "cuMemFreeAsync", 11020);
    cuh_ContextHandle context;
    CUmodule module = NULL;
    must(cuh_get_primary_context(&context, 0));
    must(raw.load(&module, EMPTY_KERNEL));
    must(raw.find(&kernel, module, "empty"));
    must(cuh_create_stream_handle(&streams[0], context, CU_STREAM_NON_BLOCKING, 0, NULL));
    for (int i = 0; i < OWNERS; i++) {
        must(cuh_make_opaque_malloc(&owners[i], malloc(1)));
    }
    const CUmemPoolProps props = {.allocType = CU_MEM_ALLOCATION_TYPE_PINNED,
                                  .location = {CU_MEM_LOCATION_TYPE_DEVICE, 0}};
    must(cuh_create_mempool_handle(&pool, &props));
    /* This allocation stays, so that a wait does not give the pool's memory back to the system. */
    must(raw.allocate(&(CUdeviceptr){0}, ALLOCATION_SIZE, pool.raw, streams[0].raw));
    must(cuh_deviceptr_alloc_host(&gate, sizeof(atomic_uint)));
    cuh_release(&context);
}

static void launch(CUstream stream)
{
    must(raw.launch(kernel, 1, 1, 1, 1, 1, 1, 0, stream, NULL, NULL));
}

LOOP(raw_kernel)
{
    for (; count > 0; count--) {
        launch(streams[0].raw);
    }
    must(raw.wait(streams[0].raw));
}

LOOP(c_kernel)
{
    for (; count > 0; count--) {
        launch(streams[0].raw);
        must(cuh_keep_until_done(streams[0], owners, OWNERS));
    }
    must(raw.wait(streams[0].raw));
    cuh_retry_deferred_cleanup();
}

LOOP(raw_pool_allocation)
{
    for (CUdeviceptr made = 0; count > 0; count--) {
        must(raw.allocate(&made, ALLOCATION_SIZE, pool.raw, streams[0].raw));
        must(raw.free(made, streams[0].raw));
    }
}

LOOP(c_pool_allocation)
{
    for (cuh_DevicePtrHandle made; count > 0; count--) {
        must(cuh_deviceptr_alloc_from_pool(&made, ALLOCATION_SIZE, pool, streams[0]));
        cuh_release(&made);
    }
}

/* Behind the pile, and on each of its streams in turn. */
LOOP(keep_alone)
{
    for (; count > 0; count--) {
        must(cuh_keep_until_done(streams[1 + count % piled_streams], owners, OWNERS));
    }
}

/*
 * Stops `stream_count` other streams, and leaves `count` keeps pending on each. Making a stream can
 * wait for the device, so all are made first.
 */
void pile_up(long stream_count, long count);
void pile_up(long stream_count, long count)
{
    cuh_ContextHandle context;
    must(cuh_get_primary_context(&context, 0));
    for (long i = 1; i <= stream_count; i++) {
        must(cuh_create_stream_handle(&streams[i], context, CU_STREAM_NON_BLOCKING, 0, NULL));
    }
    piled_streams = stream_count;
    atomic_store((atomic_uint *)(uintptr_t)gate.raw, 0);
    for (long i = 1; i <= stream_count; i++) {
        must(raw.wait_for_value(streams[i].raw, gate.raw, 1, CU_STREAM_WAIT_VALUE_EQ));
        for (long kept = 0; kept < count; kept++) {
            must(cuh_keep_until_done(streams[i], owners, OWNERS));
        }
    }
    cuh_release(&context);
}

void clear_pile(void);
void clear_pile(void)
{
    atomic_store((atomic_uint *)(uintptr_t)gate.raw, 1);
    for (int i = 1; i < MOST_STREAMS && streams[i].box != NULL; i++) {
        must(raw.wait(streams[i].raw));
        cuh_release(&streams[i]);
    }
    must(raw.wait(streams[0].raw));
    cuh_retry_deferred_cleanup();
}
