#include "capture.h"

#include "driver.h"
#include "report.h"

cuh_CaptureGuard cuh_capture_relax(void)
{
    cuh_CaptureGuard guard = {.previous = CU_STREAM_CAPTURE_MODE_RELAXED};
    if (cuh_driver.ThreadExchangeStreamCaptureMode != NULL) {
        guard.status = cuh_driver.ThreadExchangeStreamCaptureMode(&guard.previous);
        guard.relaxed = guard.status == CUDA_SUCCESS;
    }
    return guard;
}

void cuh_capture_restore(cuh_CaptureGuard *guard)
{
    if (guard->relaxed) {
        guard->status = cuh_driver.ThreadExchangeStreamCaptureMode(&guard->previous);
    }
}

void cuh_capture_report(const cuh_CaptureGuard *guard)
{
    if (guard->status != CUDA_SUCCESS) {
        cuh_report_status("cuThreadExchangeStreamCaptureMode", NULL, guard->status, NULL);
    }
}
