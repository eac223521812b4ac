/* The loops that run.py times: raw driver calls, and this layer from C. */
#include "loops.h"

#include <dlfcn.h>

static struct {
    PFN_cuCtxGetCurrent_v4000 get_current;
    PFN_cuCtxSetCurrent_v4000 set_current;
    PFN_cuEventCreate_v2000 create_event;
    PFN_cuEventDestroy_v4000 destroy_event;
    PFN_cuEventRecord_v2000 record;
    PFN_cuStreamWaitEvent_v3020 wait;
    PFN_cuStreamCreateWithPriority_v5050 create_stream;
    PFN_cuStreamDestroy_v4000 destroy_stream;
    PFN_cuMemAllocAsync_v11020 allocate;
    PFN_cuMemFreeAsync_v11020 free;
} raw;

static cuh_StreamHandle stream;
static cuh_EventHandle event;
static cuh_EventHandle *crowd;
static long crowd_size;
static _Thread_local cuh_ContextHandle context;
static _Thread_local cuh_StreamHandle recording, waiting;

void resolve(void *slot, const char *name, int version)
{
    cuh_DriverInfo info = {.size = sizeof info};
    must(cuh_driver_info(&info));
    PFN_cuGetProcAddress_v12000 get_address = (PFN_cuGetProcAddress_v12000)(uintptr_t)dlsym(
        dlopen(info.path, RTLD_LAZY), "cuGetProcAddress_v2");
    must(get_address(name, slot, version, CU_GET_PROC_ADDRESS_LEGACY_STREAM, NULL));
}

static CUresult create_event(cuh_EventHandle *out)
{
    return cuh_create_event_handle(out, context, CU_EVENT_DISABLE_TIMING, false, false, false, 0,
                                   NULL);
}

void enter_thread(void);
void enter_thread(void)
{
    cuh_release(&context);
    must(cuh_get_primary_context(&context, 0));
    must(raw.set_current(cuh_as_cu(context)));
    must(cuh_create_stream_handle(&recording, context, CU_STREAM_NON_BLOCKING, 0, NULL));
    must(cuh_create_stream_handle(&waiting, context, CU_STREAM_NON_BLOCKING, 0, NULL));
}

void set_up(void);
void set_up(void)
{
    must(cuh_init());
    resolve(&raw.get_current, "cuCtxGetCurrent", 4000);
    resolve(&raw.set_current, "cuCtxSetCurrent", 4000);
    resolve(&raw.create_event, "cuEventCreate", 2000);
    resolve(&raw.destroy_event, "cuEventDestroy", 4000);
    resolve(&raw.record, "cuEventRecord", 2000);
    resolve(&raw.wait, "cuStreamWaitEvent", 3020);
    resolve(&raw.create_stream, "cuStreamCreateWithPriority", 5050);
    resolve(&raw.destroy_stream, "cuStreamDestroy", 4000);
    resolve(&raw.allocate, "cuMemAllocAsync", 11020);
    resolve(&raw.free, "cuMemFreeAsync", 11020);
    enter_thread();
    must(cuh_create_stream_handle(&stream, context, CU_STREAM_NON_BLOCKING, 0, NULL));
    must(create_event(&event));
}

/* Leaves `count` other events alive, in the very registry that the event loops use. */
LOOP(keep_alive)
{
    while (crowd_size > 0) {
        cuh_release(&crowd[--crowd_size]);
    }
    free(crowd);
    crowd = calloc((size_t)count + 1, sizeof *crowd);
    must(crowd != NULL ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY);
    while (crowd_size < count) {
        must(create_event(&crowd[crowd_size++]));
    }
}

LOOP(raw_event)
{
    for (CUevent made = NULL; count > 0; count--) {
        must(raw.create_event(&made, CU_EVENT_DISABLE_TIMING));
        must(raw.destroy_event(made));
    }
}

LOOP(c_event)
{
    cuh_ContextHandle mine = context;
    for (cuh_EventHandle made; count > 0; count--) {
        must(cuh_create_event_handle(&made, mine, CU_EVENT_DISABLE_TIMING, false, false, false, 0,
                                     NULL));
        cuh_release(&made);
    }
}

LOOP(raw_reuse)
{
    raw_event(count);
}

LOOP(c_reuse)
{
    cuh_ContextHandle mine = context;
    for (cuh_EventHandle made; count > 0; count--) {
        must(cuh_acquire_event_handle(&made, mine, NULL));
        cuh_release(&made);
    }
}

LOOP(raw_handover)
{
    CUstream from = recording.raw, to = waiting.raw;
    for (CUevent made = NULL; count > 0; count--) {
        must(raw.create_event(&made, CU_EVENT_DISABLE_TIMING));
        must(raw.record(made, from));
        must(raw.wait(to, made, 0));
        must(raw.destroy_event(made));
    }
}

/* No way of reusing events can be quicker than this. */
LOOP(raw_one_event)
{
    CUstream from = recording.raw, to = waiting.raw;
    CUevent kept = NULL;
    must(raw.create_event(&kept, CU_EVENT_DISABLE_TIMING));
    for (; count > 0; count--) {
        must(raw.record(kept, from));
        must(raw.wait(to, kept, 0));
    }
    must(raw.destroy_event(kept));
}

LOOP(c_handover)
{
    cuh_ContextHandle mine = context;
    CUstream from = recording.raw, to = waiting.raw;
    for (cuh_EventHandle made; count > 0; count--) {
        must(cuh_acquire_event_handle(&made, mine, NULL));
        must(raw.record(made.raw, from));
        must(raw.wait(to, made.raw, 0));
        cuh_release(&made);
    }
}

LOOP(raw_stream)
{
    for (CUstream made = NULL; count > 0; count--) {
        must(raw.create_stream(&made, CU_STREAM_NON_BLOCKING, 0));
        must(raw.destroy_stream(made));
    }
}

LOOP(c_stream)
{
    for (cuh_StreamHandle made; count > 0; count--) {
        must(cuh_create_stream_handle(&made, context, CU_STREAM_NON_BLOCKING, 0, NULL));
        cuh_release(&made);
    }
}

LOOP(raw_allocation)
{
    for (CUdeviceptr made = 0; count > 0; count--) {
        must(raw.allocate(&made, ALLOCATION_SIZE, stream.raw));
        must(raw.free(made, stream.raw));
    }
}

LOOP(c_allocation)
{
    for (cuh_DevicePtrHandle made; count > 0; count--) {
        must(cuh_deviceptr_alloc_async(&made, ALLOCATION_SIZE, stream));
        cuh_release(&made);
    }
}

LOOP(c_plain_ref)
{
    for (; count > 0; count--) {
        cuh_DevicePtrHandle made = cuh_deviceptr_create_ref((CUdeviceptr)count);
        cuh_release(&made);
    }
}

/* Odd values are no event's. */
LOOP(c_miss)
{
    for (; count > 0; count--) {
        cuh_EventHandle made =
            cuh_create_event_handle_ref((CUevent)(uintptr_t)(count % 64 * 2 + 1));
        cuh_release(&made);
    }
}

LOOP(c_hit)
{
    for (; count > 0; count--) {
        cuh_EventHandle made = cuh_create_event_handle_ref(event.raw);
        cuh_release(&made);
    }
}

LOOP(raw_current)
{
    for (CUcontext found = NULL; count > 0; count--) {
        must(raw.get_current(&found));
    }
}

LOOP(c_current)
{
    for (cuh_ContextHandle found; count > 0; count--) {
        must(cuh_get_current_context(&found));
        cuh_release(&found);
    }
}

LOOP(c_primary)
{
    for (cuh_ContextHandle found; count > 0; count--) {
        must(cuh_get_primary_context(&found, 0));
        cuh_release(&found);
    }
}

LOOP(c_copy)
{
    for (; count > 0; count--) {
        cuh_EventHandle copy = cuh_retain(event);
        cuh_release(&copy);
    }
}
