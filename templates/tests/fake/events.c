/* Events. */
#include "nodes.h"

#include <stdlib.h>

static void free_event(FakeObject *object)
{
    FakeEvent *event = object->detail;
    fake_mark_release(event->mark);
    free(event->nodes.items);
    free(event);
}

FakeEvent *fake_event_of(FakeObject *object)
{
    return fake_detail(object, sizeof(FakeEvent), free_event);
}

CUresult builtin_cuEventCreate(CUevent *out, unsigned int flags)
{
    bool lacks_timing = !(flags & CU_EVENT_INTERPROCESS) || (flags & CU_EVENT_DISABLE_TIMING);
    return fake_go_on_if(out != NULL && flags < CU_EVENT_INTERPROCESS * 2 && lacks_timing);
}

void fake_record_event(FakeQueue *queue, FakeObject *object, const FakeSite *launch)
{
    FakeEvent *event = fake_event_of(object);
    /* Another process may wait for it, and then let this one go on. */
    if (object->flags & CU_EVENT_INTERPROCESS) {
        fake_submit(queue, (FakeWork){FAKE_TELL, .act.launch = launch});
    }
    fake_mark_release(event->mark);
    event->mark = fake_mark_queue(queue, launch);
    event->capture_id = 0;
}

void fake_wait_for_event(FakeQueue *queue, FakeObject *object, const FakeSite *launch)
{
    FakeMark *mark = fake_event_of(object)->mark;
    if (mark != NULL) {
        fake_submit(queue, (FakeWork){FAKE_WAIT, .act.launch = launch, .awaited = mark->moment,
                                      .mark = fake_mark_retain(mark)});
    }
}

static bool are_of_two_contexts(const FakeObject *first, const FakeObject *second)
{
    return first != second && first != NULL && second != NULL && !fake_is_green(first) &&
           !fake_is_green(second);
}

CUresult builtin_cuEventRecordWithFlags(CUevent event, CUstream stream, unsigned int flags)
{
    FakeObject *object = fake_use("CUevent", (uintptr_t)event);
    FakeQueue *queue = object != NULL ? fake_queue_for_work(stream) : NULL;
    if (queue == NULL || are_of_two_contexts(object->context, queue->context)) {
        fake_refuse(CUDA_ERROR_INVALID_HANDLE);
    } else if (queue->capture == NULL) {
        fake_record_event(queue, object, NULL);
    } else if (flags & CU_EVENT_RECORD_EXTERNAL) {
        return fake_issue(stream,
                          &(FakeOperation){CU_GRAPH_NODE_TYPE_EVENT_RECORD, .event = event});
    } else {
        fake_capture_event(queue, fake_event_of(object));
    }
    return CUDA_SUCCESS;
}

CUresult builtin_cuEventRecord(CUevent event, CUstream stream)
{
    return builtin_cuEventRecordWithFlags(event, stream, CU_EVENT_RECORD_DEFAULT);
}

CUresult builtin_cuStreamWaitEvent(CUstream stream, CUevent event, unsigned int flags)
{
    FakeObject *object = fake_use("CUevent", (uintptr_t)event);
    FakeQueue *queue = object != NULL ? fake_queue_for_work(stream) : NULL;
    if (queue == NULL) {
        return CUDA_ERROR_INVALID_HANDLE;
    }
    if (queue->capture != NULL && (flags & CU_EVENT_WAIT_EXTERNAL)) {
        return fake_issue(stream, &(FakeOperation){CU_GRAPH_NODE_TYPE_WAIT_EVENT, .event = event});
    }
    if (fake_event_of(object)->capture_id != 0 || queue->capture != NULL) {
        fake_join_capture(queue, fake_event_of(object));
    } else {
        fake_wait_for_event(queue, object, NULL);
    }
    return CUDA_SUCCESS;
}

/* Null if it was never recorded, or the call has failed. */
static FakeMark *mark_of(CUevent event)
{
    FakeObject *object = fake_use("CUevent", (uintptr_t)event);
    if (object == NULL) {
        fake_refuse(CUDA_ERROR_INVALID_HANDLE);
    }
    bool can_ask = object != NULL && fake_check_event_is_outside_captures(fake_event_of(object));
    return can_ask ? fake_event_of(object)->mark : NULL;
}

CUresult builtin_cuEventSynchronize(CUevent event)
{
    FakeMark *mark = mark_of(event);
    if (mark != NULL) {
        fake_await(mark);
    }
    return fake_device_fault();
}

CUresult builtin_cuEventQuery(CUevent event)
{
    FakeMark *mark = mark_of(event);
    return mark == NULL || fake_ask_about(mark) ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY;
}

CUresult builtin_cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end)
{
    FakeMark *first = mark_of(start);
    FakeMark *second = mark_of(end);
    if (first == NULL || second == NULL ||
        ((((FakeObject *)start)->flags | ((FakeObject *)end)->flags) & CU_EVENT_DISABLE_TIMING)) {
        return CUDA_ERROR_INVALID_HANDLE;
    }
    if (!fake_ask_about(first) || !fake_ask_about(second)) {
        return CUDA_ERROR_NOT_READY;
    }
    return FAKE_ANSWER(milliseconds, (float)(second->milliseconds - first->milliseconds));
}

/* Both order a whole context, which the fake can only do by waiting. */
CUresult builtin_cuCtxRecordEvent(CUcontext context, CUevent event)
{
    if (mark_of(event) != NULL) {
        FakeEvent *recorded = fake_event_of((FakeObject *)event);
        fake_mark_release(recorded->mark);
        recorded->mark = NULL;
    }
    fake_finish_work_in((FakeObject *)context);
    return CUDA_SUCCESS;
}

CUresult builtin_cuCtxWaitEvent(CUcontext context, CUevent event)
{
    (void)context;
    return builtin_cuEventSynchronize(event);
}

CUresult builtin_cuGreenCtxRecordEvent(struct CUgreenCtx_st *context, CUevent event)
{
    return builtin_cuCtxRecordEvent((CUcontext)context, event);
}

CUresult builtin_cuGreenCtxWaitEvent(struct CUgreenCtx_st *context, CUevent event)
{
    return builtin_cuCtxWaitEvent((CUcontext)context, event);
}
