/*
 * cuStreamSynchronize can make driver 580 refuse another thread's launch on that stream, if the
 * graph holds a user object. Waiting for an event does not.
 */
#include "layer.h"

static CUresult check_not_capturing(CUstream stream)
{
    CUstreamCaptureStatus capture = CU_STREAM_CAPTURE_STATUS_NONE;
    CUresult status = cuh_driver.StreamIsCapturing(stream, &capture);
    bool is_capturing = status == CUDA_SUCCESS && capture != CU_STREAM_CAPTURE_STATUS_NONE;
    return is_capturing ? CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED : status;
}

/* Null if there is none to be had. Its waiter sleeps, which the context may have asked for. */
static CUevent create_event_for(CUstream stream)
{
    bool has_events = cuh_driver.EventCreate && cuh_driver.EventDestroy && cuh_driver.EventRecord &&
                      cuh_driver.EventSynchronize && cuh_driver.StreamGetCtx;
    CUcontext context = NULL;
    cuh_Scope scope;
    if (!has_events || cuh_driver.StreamGetCtx(stream, &context) != CUDA_SUCCESS ||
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
    CUresult status = check_not_capturing(stream);
    if (status != CUDA_SUCCESS) {
        return status;
    }
    CUevent event = create_event_for(stream);
    bool is_recorded = event != NULL && cuh_driver.EventRecord(event, stream) == CUDA_SUCCESS;
    /* Another thread may have begun a capture meanwhile. */
    status = check_not_capturing(stream);
    if (status == CUDA_SUCCESS) {
        /* A release has to work without an event too, most of all when memory is short. */
        status =
            is_recorded ? cuh_driver.EventSynchronize(event) : cuh_driver.StreamSynchronize(stream);
    }
    if (event != NULL) {
        (void)cuh_driver.EventDestroy(event);
    }
    return status;
}
