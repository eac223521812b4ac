/* Launches, events and waits. The fake runs no device code, so a kernel takes no time. */
#include "queues.h"

void fake_start_work(CUstream stream, uintptr_t uses)
{
    fake_lock();
    FakeQueue *queue = fake_queue_of(stream);
    if (queue != NULL) {
        fake_submit(queue, (FakeWork){.kind = FAKE_UNTIL_AWAITED, .to.address = uses});
    }
    fake_unlock();
}

static CUresult submit_to(CUstream stream, FakeWork work)
{
    FakeQueue *queue = fake_queue_for_work(stream);
    if (queue != NULL) {
        fake_submit(queue, work);
    }
    return CUDA_SUCCESS;
}

CUresult builtin_cuCtxSynchronize(void)
{
    fake_finish_work_in((FakeObject *)fake_current_context());
    return fake_device_fault();
}

static FakeMoment now_on(CUstream stream)
{
    FakeQueue *queue = fake_queue_for_work(stream);
    bool can_ask = queue != NULL && fake_check_not_capturing(queue);
    return can_ask ? fake_submit(queue, (FakeWork){0}) : (FakeMoment){0};
}

CUresult builtin_cuStreamSynchronize(CUstream stream)
{
    fake_await(now_on(stream));
    return fake_device_fault();
}

/* What fake_start_work began is done by the next query, so that a loop of them ends. */
CUresult builtin_cuStreamQuery(CUstream stream)
{
    return fake_ask_about(now_on(stream)) ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY;
}

CUresult builtin_cuStreamGetId(CUstream stream, unsigned long long *id)
{
    const FakeQueue *queue = fake_queue_of(stream);
    if (queue != NULL && queue->capture != NULL) {
        return CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
    }
    FAKE_GIVE(id, queue != NULL ? queue->id : 0);
    return CUDA_SUCCESS;
}

static bool are_of_two_contexts(const FakeObject *first, const FakeObject *second)
{
    return first != second && first != NULL && second != NULL &&
           first->resource != &resource_green_context &&
           second->resource != &resource_green_context;
}

CUresult builtin_cuEventRecord(CUevent event, CUstream stream)
{
    FakeObject *object = fake_use("CUevent", (uintptr_t)event);
    FakeQueue *queue = object != NULL ? fake_queue_for_work(stream) : NULL;
    if (queue == NULL || are_of_two_contexts(object->context, queue->context)) {
        return CUDA_ERROR_INVALID_HANDLE;
    }
    object->capture_id = fake_capture_id(queue);
    object->moment = queue->capture != NULL ? (FakeMoment){queue, queue->captured}
                                            : fake_submit(queue, (FakeWork){0});
    return CUDA_SUCCESS;
}

static FakeMoment moment_of(CUevent event)
{
    const FakeObject *object = fake_use("CUevent", (uintptr_t)event);
    if (object == NULL) {
        fake_refuse(CUDA_ERROR_INVALID_HANDLE);
    }
    bool can_ask = object != NULL && fake_check_event_is_outside_captures(object);
    return can_ask ? object->moment : (FakeMoment){0};
}

CUresult builtin_cuEventSynchronize(CUevent event)
{
    fake_await(moment_of(event));
    return fake_device_fault();
}

CUresult builtin_cuEventQuery(CUevent event)
{
    return fake_ask_about(moment_of(event)) ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY;
}

static CUresult time_between(float *milliseconds, CUevent start, CUevent end)
{
    const CUevent events[] = {start, end};
    for (size_t i = 0; i < 2; i++) {
        FakeMoment moment = moment_of(events[i]);
        if (moment.queue == NULL || (((FakeObject *)events[i])->flags & CU_EVENT_DISABLE_TIMING)) {
            return CUDA_ERROR_INVALID_HANDLE;
        }
        if (!fake_is_passed(moment)) {
            return CUDA_ERROR_NOT_READY;
        }
    }
    *milliseconds = 1;
    return CUDA_SUCCESS;
}

CUresult builtin_cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end)
{
    return milliseconds != NULL ? time_between(milliseconds, start, end) : CUDA_ERROR_INVALID_VALUE;
}

CUresult builtin_cuStreamWaitEvent(CUstream stream, CUevent event, unsigned int flags)
{
    (void)flags;
    const FakeObject *object = fake_use("CUevent", (uintptr_t)event);
    FakeQueue *queue = object != NULL ? fake_queue_for_work(stream) : NULL;
    if (queue == NULL) {
        return CUDA_ERROR_INVALID_HANDLE;
    }
    if (object->capture_id != 0 || queue->capture != NULL) {
        fake_join_capture(queue, object);
    } else {
        fake_submit(queue, (FakeWork){.kind = FAKE_WAIT, .awaited = object->moment});
    }
    return CUDA_SUCCESS;
}

CUresult builtin_cuLaunchKernel(CUfunction function, unsigned int grid_x, unsigned int grid_y,
                                unsigned int grid_z, unsigned int block_x, unsigned int block_y,
                                unsigned int block_z, unsigned int shared_bytes, CUstream stream,
                                void **arguments, void **extra)
{
    (void)shared_bytes, (void)arguments, (void)extra;
    if (function == NULL || !(grid_x && grid_y && grid_z && block_x && block_y && block_z)) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    return submit_to(stream, (FakeWork){.node_type = CU_GRAPH_NODE_TYPE_KERNEL});
}

CUresult builtin_cuLaunchKernelEx(const CUlaunchConfig *config, CUfunction function,
                                  void **arguments, void **extra)
{
    if (config == NULL) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    return builtin_cuLaunchKernel(function, config->gridDimX, config->gridDimY, config->gridDimZ,
                                  config->blockDimX, config->blockDimY, config->blockDimZ,
                                  config->sharedMemBytes, config->hStream, arguments, extra);
}

/* The attributes that tell of the compiled code cannot be set. */
CUresult builtin_cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value)
{
    bool is_writable = attribute >= CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES &&
                       attribute < CU_FUNC_ATTRIBUTE_MAX;
    if (function == NULL) {
        return CUDA_ERROR_INVALID_HANDLE;
    }
    return is_writable && value >= -1 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult builtin_cuLaunchHostFunc(CUstream stream, CUhostFn function, void *data)
{
    if (function == NULL) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    FakeWork work = {FAKE_HOST_FUNCTION, CU_GRAPH_NODE_TYPE_HOST, .function = function,
                     .data = data};
    return submit_to(stream, work);
}
