/* Keeps a release from invalidating a stream capture in progress on any thread. */
#ifndef CUH_CAPTURE_H
#define CUH_CAPTURE_H

#include "driver.h"
#include "report.h"

CUH_BEGIN_HIDDEN

typedef struct cuh_CaptureGuard {
    CUstreamCaptureMode previous;
    bool relaxed;
    CUresult status;
} cuh_CaptureGuard;

static inline cuh_CaptureGuard cuh_capture_relax(void)
{
    cuh_CaptureGuard guard = {.previous = CU_STREAM_CAPTURE_MODE_RELAXED};
    if (cuh_driver.ThreadExchangeStreamCaptureMode != NULL) {
        guard.status = cuh_driver.ThreadExchangeStreamCaptureMode(&guard.previous);
        guard.relaxed = guard.status == CUDA_SUCCESS;
    }
    return guard;
}

static inline void cuh_capture_restore(cuh_CaptureGuard *guard)
{
    if (guard->relaxed) {
        guard->status = cuh_driver.ThreadExchangeStreamCaptureMode(&guard->previous);
    }
}

/* Reports a failure of the guard around `call_name`. Hold no lock, since a report runs a hook. */
static inline void cuh_capture_report(const cuh_CaptureGuard *guard, const char *call_name,
                                      const uintptr_t *raw)
{
    if (guard->status != CUDA_SUCCESS) {
        cuh_report_status(call_name, raw, guard->status,
                          "ran, but cuThreadExchangeStreamCaptureMode failed around it");
    }
}

CUH_END_HIDDEN

#endif
