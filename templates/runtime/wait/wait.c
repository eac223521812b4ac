#include "layer.h"

/* Waiting for a stream that is capturing would invalidate its capture, even under the guard. */
CUresult cuh_wait_for_stream(CUstream stream)
{
    CUstreamCaptureStatus capture = CU_STREAM_CAPTURE_STATUS_NONE;
    CUresult status = cuh_driver.StreamIsCapturing(stream, &capture);
    if (status != CUDA_SUCCESS) {
        return status;
    }
    return capture == CU_STREAM_CAPTURE_STATUS_NONE ? cuh_driver.StreamSynchronize(stream)
                                                    : CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
}
