#include "user_object.h"

#include "layer.h"

#ifdef CUH_HAS_DEVICEPTR

/* A new stream that runs behind the work on `stream`, or null. */
static CUstream branch_off(CUstream stream)
{
    CUevent event = NULL;
    if (cuh_driver.EventCreate(&event, CU_EVENT_DISABLE_TIMING) != CUDA_SUCCESS) {
        return NULL;
    }
    CUstream side = NULL;
    cuh_Capture capture;
    bool is_made = cuh_driver.EventRecord(event, stream) == CUDA_SUCCESS &&
                   cuh_capture_find(&capture, stream) == CUDA_SUCCESS && !capture.is_open &&
                   cuh_driver.StreamCreate(&side, CU_STREAM_NON_BLOCKING) == CUDA_SUCCESS;
    if (is_made && cuh_driver.StreamWaitEvent(side, event, 0) != CUDA_SUCCESS) {
        (void)cuh_driver.StreamDestroy(side);
        is_made = false;
    }
    (void)cuh_driver.EventDestroy(event);
    return is_made ? side : NULL;
}

CUH_NEVER_INLINE CUstream cuh_side_stream_for(CUstream stream, CUresult *restore_status)
{
    bool has_calls = cuh_driver.EventCreate && cuh_driver.EventDestroy && cuh_driver.EventRecord &&
                     cuh_driver.StreamCreate && cuh_driver.StreamDestroy &&
                     cuh_driver.StreamGetCtx && cuh_driver.StreamWaitEvent;
    CUcontext context = NULL;
    cuh_Scope scope;
    if (!has_calls || cuh_driver.StreamGetCtx(stream, &context) != CUDA_SUCCESS ||
        cuh_scope_enter(&scope, context) != CUDA_SUCCESS) {
        return NULL;
    }
    CUstream side = branch_off(stream);
    *restore_status = cuh_scope_leave(&scope);
    return side;
}

#endif
