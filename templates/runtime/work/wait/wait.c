/*
 * cuStreamSynchronize can make driver 580 refuse another thread's launch on that stream, if the
 * graph holds a user object. Waiting for an event does not.
 */
#include "capture.h"
#include "life.h"
#include "scope.h"
#include "steps.h"

/* Null if there is none to be had. Its waiter sleeps, which the context may have asked for. */
static CUevent create_event_for(CUstream stream)
{
    bool has_events = cuh_driver.EventCreate && cuh_driver.EventDestroy && cuh_driver.EventRecord &&
                      cuh_driver.EventSynchronize;
    CUcontext context = NULL;
    cuh_Scope scope;
    if (!has_events || cuh_stream_find_context(stream, &context, NULL) != CUDA_SUCCESS ||
        cuh_scope_enter(&scope, context) != CUDA_SUCCESS) {
        return NULL;
    }
    CUevent event = NULL;
    CUresult status =
        cuh_driver.EventCreate(&event, CU_EVENT_DISABLE_TIMING | CU_EVENT_BLOCKING_SYNC);
    (void)cuh_scope_conclude(&scope, status, cuh_scope_leave(&scope), NULL);
    return status == CUDA_SUCCESS ? event : NULL;
}

/* Waiting for a stream that is capturing would invalidate its capture, even under the guard. */
CUresult cuh_wait_for_stream(CUstream stream)
{
    if (stream == CUH_FINISHED_STREAM) {
        return CUDA_SUCCESS;
    }
    CUresult status = cuh_capture_refuse(stream);
    if (status != CUDA_SUCCESS) {
        bool has_no_work = stream == NULL && (status == CUDA_ERROR_INVALID_CONTEXT ||
                                              status == CUDA_ERROR_CONTEXT_IS_DESTROYED);
        return has_no_work ? CUDA_SUCCESS : status;
    }
    unsigned limits = cuh_thread_limit(CUH_IN_OWN_CALLS);
    CUevent event = create_event_for(stream);
    bool is_recorded = event != NULL && cuh_driver.EventRecord(event, stream) == CUDA_SUCCESS;
    cuh_thread.limits = limits;
    /* Another thread may have begun a capture meanwhile. */
    status = cuh_capture_refuse(stream);
    if (status == CUDA_SUCCESS) {
        /* A release has to work without an event too, most of all when memory is short. */
        status =
            is_recorded ? cuh_driver.EventSynchronize(event) : cuh_driver.StreamSynchronize(stream);
    }
    if (event != NULL) {
        limits = cuh_thread_limit(CUH_IN_OWN_CALLS);
        (void)cuh_driver.EventDestroy(event);
        cuh_thread.limits = limits;
    }
    return status == CUDA_ERROR_CAPTURED_EVENT ? CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED : status;
}
