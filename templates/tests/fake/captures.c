/* Stream captures. The fake has at most one at a time, and treats it as of the global mode. */
#include "functions.h"

static struct Capture {
    bool is_open;
    bool is_valid;
    CUstream stream; /* null for one that fake_begin_capture began */
} capture;

static _Thread_local CUstreamCaptureMode thread_mode;

void fake_reset_captures(void)
{
    capture = (struct Capture){0};
    thread_mode = CU_STREAM_CAPTURE_MODE_GLOBAL;
}

void fake_refuse_during_capture(void)
{
    if (capture.is_valid && thread_mode != CU_STREAM_CAPTURE_MODE_RELAXED && !fake_call_failed()) {
        capture.is_valid = false;
        fake_refuse(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
    }
}

static bool is_capturing(CUstream stream)
{
    return capture.is_open && stream != NULL && capture.stream == stream;
}

bool fake_spoil_capture_of(CUstream stream)
{
    capture.is_valid = capture.is_valid && !is_capturing(stream);
    return is_capturing(stream);
}

CUstreamCaptureMode fake_capture_mode(void)
{
    return thread_mode;
}

void fake_begin_capture(void)
{
    fake_lock();
    capture = (struct Capture){.is_open = true, .is_valid = true};
    fake_unlock();
}

bool fake_end_capture(void)
{
    fake_lock();
    bool is_valid = capture.is_valid;
    capture = (struct Capture){0};
    fake_unlock();
    return is_valid;
}

CUresult builtin_cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode *mode)
{
    CUstreamCaptureMode previous = thread_mode;
    thread_mode = *mode;
    *mode = previous;
    return CUDA_SUCCESS;
}

CUresult builtin_cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode)
{
    (void)mode;
    if (capture.is_open || stream == NULL || stream == CU_STREAM_LEGACY) {
        return CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
    }
    capture = (struct Capture){.is_open = true, .is_valid = true, .stream = stream};
    return CUDA_SUCCESS;
}

/* A generated test cannot begin a capture first, so on any other stream this gives a graph. */
CUresult builtin_cuStreamEndCapture(CUstream stream, CUgraph *graph)
{
    bool is_valid = !is_capturing(stream) || capture.is_valid;
    if (is_capturing(stream)) {
        capture = (struct Capture){0};
    }
    *graph = is_valid ? (CUgraph)fake_make((FakeMaking){.resource = &resource_graph}) : NULL;
    return is_valid ? CUDA_SUCCESS : CUDA_ERROR_STREAM_CAPTURE_INVALIDATED;
}

CUresult builtin_cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus *status)
{
    *status = !is_capturing(stream) ? CU_STREAM_CAPTURE_STATUS_NONE
              : capture.is_valid    ? CU_STREAM_CAPTURE_STATUS_ACTIVE
                                    : CU_STREAM_CAPTURE_STATUS_INVALIDATED;
    return CUDA_SUCCESS;
}
