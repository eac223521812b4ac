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
        CUstreamCaptureMode previous = guard->previous;
        guard->status = cuh_driver.ThreadExchangeStreamCaptureMode(&previous);
    }
}

/* Reports a failure of the guard around `call_name`. Hold no lock, since a report runs a hook. */
static inline void cuh_capture_report(const cuh_CaptureGuard *guard, const char *call_name,
                                      const uintptr_t *raw)
{
    /* A library can be in use before cuInit, when there is no capture to guard. */
    if (guard->status != CUDA_SUCCESS && guard->status != CUDA_ERROR_NOT_INITIALIZED) {
        cuh_report_status(call_name, raw, guard->status,
                          "ran, but cuThreadExchangeStreamCaptureMode failed around it");
    }
}

/* The capture that a stream is in. Its id is zero where there is none, or only a spoilt one. */
typedef struct cuh_Capture {
    bool is_open;
    cuuint64_t id;
    CUgraph graph;
    const CUgraphNode *last_nodes; /* valid until the stream's next call */
    size_t last_node_count;
} cuh_Capture;

/* The last node on one stream that uses a capture's own memory. */
typedef struct cuh_CapturedUse {
    uintptr_t stream;
    CUgraphNode node;
} cuh_CapturedUse;

/* The capture that memory was allocated in, if any. Its free node must follow these uses. */
typedef struct cuh_MadeIn {
    cuuint64_t id;
    size_t use_count;
    cuh_CapturedUse *uses;
} cuh_MadeIn;

CUresult cuh_capture_describe(cuh_Capture *capture, CUstream stream);

/* The legacy stream beside a blocking capture gives an error, and the capture stays valid. */
static inline CUresult cuh_capture_find(cuh_Capture *capture, CUstream stream)
{
    CUstreamCaptureStatus state = CU_STREAM_CAPTURE_STATUS_NONE;
    CUresult status = cuh_driver.StreamIsCapturing(stream, &state);
    *capture = (cuh_Capture){.is_open = state != CU_STREAM_CAPTURE_STATUS_NONE};
    bool is_active = status == CUDA_SUCCESS && state == CU_STREAM_CAPTURE_STATUS_ACTIVE;
    return is_active ? cuh_capture_describe(capture, stream) : status;
}

/* Gives CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED for a stream that is capturing. */
static inline CUresult cuh_capture_refuse(CUstream stream)
{
    CUstreamCaptureStatus state = CU_STREAM_CAPTURE_STATUS_NONE;
    CUresult status = cuh_driver.StreamIsCapturing(stream, &state);
    bool is_capturing = status == CUDA_SUCCESS && state != CU_STREAM_CAPTURE_STATUS_NONE;
    return is_capturing ? CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED : status;
}

static inline bool cuh_capture_is_why(CUresult status)
{
    return status == CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED ||
           status == CUDA_ERROR_STREAM_CAPTURE_IMPLICIT;
}

/* As cuh_capture_find, for a caller that only needs the id. */
static inline CUresult cuh_capture_find_id(cuuint64_t *id, CUstream stream)
{
    cuh_Capture capture;
    CUresult status = cuh_capture_find(&capture, stream);
    *id = capture.id;
    return status;
}

CUH_END_HIDDEN

#endif
