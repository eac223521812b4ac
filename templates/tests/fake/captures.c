/* Stream captures. */
#include "queues.h"

#include <stdlib.h>

typedef struct FakeCapture {
    uint64_t id;
    CUstreamCaptureMode mode;
    uint64_t thread;
    bool is_valid;
    FakeObject *graph;  /* null for one that fake_begin_capture began */
    FakeQueue *origin;  /* the stream that began it */
    FakeQueue *members; /* that one, and those that have joined */
    LINKS(FakeCapture) among_open;
} FakeCapture;

static FakeCapture *open_captures;
static FakeCapture *streamless;

static _Thread_local CUstreamCaptureMode thread_mode;

static FakeCapture *open_capture(CUstreamCaptureMode mode)
{
    FakeCapture *capture = malloc(sizeof *capture);
    *capture = (FakeCapture){fake_next_serial(), mode, fake_thread(), .is_valid = true};
    LIST_ADD(&open_captures, capture, among_open);
    return capture;
}

/* Gives its graph, or null if it was spoilt. */
static FakeObject *close_capture(FakeCapture *capture)
{
    for (FakeQueue *queue = capture->members; queue != NULL; queue = queue->next_capturing) {
        queue->capture = NULL;
    }
    FakeObject *graph = capture->graph;
    if (graph != NULL && !capture->is_valid) {
        fake_free(graph);
        graph = NULL;
    }
    LIST_TAKE_OUT(capture, among_open);
    streamless = capture == streamless ? NULL : streamless;
    free(capture);
    return graph;
}

static bool spoil(FakeCapture *capture, CUresult status)
{
    capture->is_valid = false;
    fake_refuse(status);
    return false;
}

void fake_reset_captures(void)
{
    for (FakeCapture *capture = open_captures, *next = NULL; capture != NULL; capture = next) {
        next = capture->among_open.next;
        capture->is_valid = false;
        close_capture(capture);
    }
    thread_mode = CU_STREAM_CAPTURE_MODE_GLOBAL;
}

static bool forbids_unsafe_calls(const FakeCapture *capture)
{
    bool are_both_global = capture->mode == CU_STREAM_CAPTURE_MODE_GLOBAL &&
                           thread_mode == CU_STREAM_CAPTURE_MODE_GLOBAL;
    bool is_own =
        capture->thread == fake_thread() && capture->mode != CU_STREAM_CAPTURE_MODE_RELAXED;
    return thread_mode != CU_STREAM_CAPTURE_MODE_RELAXED && (are_both_global || is_own);
}

void fake_refuse_during_capture(void)
{
    FakeCapture *capture = fake_call_failed() ? NULL : open_captures;
    for (; capture != NULL; capture = capture->among_open.next) {
        if (capture->is_valid && forbids_unsafe_calls(capture)) {
            spoil(capture, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
        }
    }
}

void fake_spoil_captures(void)
{
    for (FakeCapture *capture = open_captures; capture != NULL;
         capture = capture->among_open.next) {
        capture->is_valid = false;
    }
}

static FakeCapture *blocking_capture_beside(const FakeQueue *queue)
{
    FakeCapture *capture = queue->is_legacy ? open_captures : NULL;
    for (; capture != NULL; capture = capture->among_open.next) {
        for (const FakeQueue *other = capture->members; other != NULL;
             other = other->next_capturing) {
            if (other->is_blocking && other->context == queue->context) {
                return capture;
            }
        }
    }
    return NULL;
}

bool fake_check_legacy_use(const FakeQueue *queue)
{
    FakeCapture *capture = blocking_capture_beside(queue);
    return capture == NULL || spoil(capture, CUDA_ERROR_STREAM_CAPTURE_IMPLICIT);
}

bool fake_check_not_capturing(const FakeQueue *queue)
{
    return queue->capture == NULL || spoil(queue->capture, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
}

void fake_capture_work(FakeQueue *queue, FakeWork work)
{
    if (queue->capture->is_valid) {
        fake_graph_add_work(queue->capture->graph, work);
        queue->captured++;
    } else {
        fake_refuse(CUDA_ERROR_STREAM_CAPTURE_INVALIDATED);
    }
}

uint64_t fake_capture_id(const FakeQueue *queue)
{
    return queue->capture != NULL ? queue->capture->id : 0;
}

static FakeCapture *capture_of_event(const FakeObject *event)
{
    FakeCapture *capture = open_captures;
    while (capture != NULL && capture->id != event->capture_id) {
        capture = capture->among_open.next;
    }
    return capture;
}

bool fake_check_event_is_outside_captures(const FakeObject *event)
{
    FakeCapture *capture = capture_of_event(event);
    if (capture != NULL) {
        return spoil(capture, CUDA_ERROR_CAPTURED_EVENT);
    }
    fake_refuse(event->capture_id != 0 ? CUDA_ERROR_INVALID_VALUE : CUDA_SUCCESS);
    return event->capture_id == 0;
}

static void add_member(FakeCapture *capture, FakeQueue *queue)
{
    queue->capture = capture;
    queue->captured = queue->rejoined = 0;
    queue->next_capturing = capture->members;
    capture->members = queue;
}

void fake_join_capture(FakeQueue *queue, const FakeObject *event)
{
    FakeCapture *capture = capture_of_event(event);
    if (capture == NULL && event->capture_id != 0) {
        fake_refuse(CUDA_ERROR_INVALID_VALUE);
    } else if (capture == NULL && event->moment.queue != NULL) {
        spoil(queue->capture, CUDA_ERROR_STREAM_CAPTURE_ISOLATION);
    } else if (capture != NULL && queue->capture != NULL && queue->capture != capture) {
        spoil(queue->capture, CUDA_ERROR_STREAM_CAPTURE_MERGE);
    } else if (capture != NULL && queue->capture == NULL) {
        add_member(capture, queue);
    } else if (capture != NULL) {
        event->moment.queue->rejoined = event->moment.count;
    }
}

void fake_leave_capture(FakeQueue *queue)
{
    FakeCapture *capture = queue->capture;
    if (capture != NULL && capture->origin == queue) {
        capture->is_valid = false;
        close_capture(capture);
    } else if (capture != NULL) {
        FakeQueue **link = &capture->members;
        while (*link != queue) {
            link = &(*link)->next_capturing;
        }
        *link = queue->next_capturing;
        queue->capture = NULL;
    }
}

CUstreamCaptureMode fake_capture_mode(void)
{
    return thread_mode;
}

void fake_begin_capture(void)
{
    fake_lock();
    streamless = streamless != NULL ? streamless : open_capture(CU_STREAM_CAPTURE_MODE_GLOBAL);
    streamless->is_valid = true;
    fake_unlock();
}

bool fake_end_capture(void)
{
    fake_lock();
    bool is_valid = streamless != NULL && streamless->is_valid;
    if (streamless != NULL) {
        close_capture(streamless);
    }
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
    if (stream == NULL || stream == CU_STREAM_LEGACY) {
        return CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
    }
    FakeQueue *queue = fake_queue_of(stream);
    if (queue == NULL || queue->capture != NULL) {
        return CUDA_ERROR_ILLEGAL_STATE;
    }
    FakeCapture *capture = open_capture(mode);
    capture->graph = (FakeObject *)fake_make((FakeMaking){.resource = &resource_graph});
    capture->origin = queue;
    add_member(capture, queue);
    return CUDA_SUCCESS;
}

static CUresult check_for_end(const FakeCapture *capture)
{
    if (capture->mode != CU_STREAM_CAPTURE_MODE_RELAXED && capture->thread != fake_thread()) {
        return CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD;
    }
    for (const FakeQueue *queue = capture->members; queue != NULL; queue = queue->next_capturing) {
        if (capture->is_valid && queue != capture->origin && queue->rejoined < queue->captured) {
            return CUDA_ERROR_STREAM_CAPTURE_UNJOINED;
        }
    }
    return capture->is_valid ? CUDA_SUCCESS : CUDA_ERROR_STREAM_CAPTURE_INVALIDATED;
}

CUresult builtin_cuStreamEndCapture(CUstream stream, CUgraph *graph)
{
    const FakeQueue *queue = fake_queue_of(stream);
    FakeCapture *capture = queue != NULL ? queue->capture : NULL;
    if (capture == NULL && fake_is_trusting()) {
        *graph = (CUgraph)fake_make((FakeMaking){.resource = &resource_graph});
        return CUDA_SUCCESS;
    }
    if (capture == NULL || capture->origin != queue) {
        return capture == NULL ? CUDA_ERROR_ILLEGAL_STATE : CUDA_ERROR_STREAM_CAPTURE_UNMATCHED;
    }
    CUresult status = check_for_end(capture);
    capture->is_valid = status == CUDA_SUCCESS;
    *graph = (CUgraph)close_capture(capture);
    return status;
}

CUresult builtin_cuStreamGetCaptureInfo(CUstream stream, CUstreamCaptureStatus *status,
                                        cuuint64_t *id, CUgraph *graph,
                                        const CUgraphNode **dependencies, size_t *count)
{
    const FakeQueue *queue = fake_queue_of(stream);
    if (queue == NULL || blocking_capture_beside(queue) != NULL) {
        return CUDA_ERROR_STREAM_CAPTURE_IMPLICIT;
    }
    const FakeCapture *capture = queue->capture;
    *status = capture == NULL     ? CU_STREAM_CAPTURE_STATUS_NONE
              : capture->is_valid ? CU_STREAM_CAPTURE_STATUS_ACTIVE
                                  : CU_STREAM_CAPTURE_STATUS_INVALIDATED;
    if (*status == CU_STREAM_CAPTURE_STATUS_ACTIVE) {
        FAKE_GIVE(id, capture->id);
        FAKE_GIVE(graph, (CUgraph)capture->graph);
        /* The fake runs nodes in the order of their making, so the next needs no edge. */
        FAKE_GIVE(dependencies, NULL);
        FAKE_GIVE(count, 0);
    }
    return CUDA_SUCCESS;
}

#if CUDA_VERSION >= 12030
CUresult builtin_cuStreamGetCaptureInfo_v12030(CUstream stream, CUstreamCaptureStatus *status,
                                               cuuint64_t *id, CUgraph *graph,
                                               const CUgraphNode **dependencies,
                                               const CUgraphEdgeData **edges, size_t *count)
{
    FAKE_GIVE(edges, NULL);
    return builtin_cuStreamGetCaptureInfo(stream, status, id, graph, dependencies, count);
}
#endif

CUresult builtin_cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus *status)
{
    return builtin_cuStreamGetCaptureInfo(stream, status, NULL, NULL, NULL, NULL);
}
