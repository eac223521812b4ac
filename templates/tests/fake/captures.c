/* Stream captures. */
#include "nodes.h"

#include <stdlib.h>

#define MOST_EDGES_WITH_DATA 65536

typedef struct FakeCapture {
    uint64_t id;
    CUstreamCaptureMode mode;
    uint64_t thread;
    bool is_valid;
    bool owns_graph;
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
    FakeCapture *capture = fake_zeroed(1, sizeof *capture);
    *capture = (FakeCapture){fake_next_serial(), mode, fake_thread(), .is_valid = true};
    LIST_ADD(&open_captures, capture, among_open);
    return capture;
}

static void stop_capturing(FakeQueue *queue)
{
    queue->capture = NULL;
    free(queue->frontier.items);
    queue->frontier = (FakeNodes){0};
}

/* Gives its graph, or null if it was spoilt. */
static FakeObject *close_capture(FakeCapture *capture)
{
    for (FakeQueue *queue = capture->members; queue != NULL; queue = queue->next_capturing) {
        stop_capturing(queue);
    }
    LIST_TAKE_OUT(capture, among_open);
    if (capture->owns_graph && !capture->is_valid) {
        fake_free(capture->graph);
    }
    FakeObject *graph = capture->is_valid ? capture->graph : NULL;
    streamless = capture == streamless ? NULL : streamless;
    free(capture);
    return graph;
}

bool fake_is_being_captured(const FakeObject *graph)
{
    const FakeCapture *capture = open_captures;
    while (capture != NULL && !(capture->graph == graph && capture->owns_graph)) {
        capture = capture->among_open.next;
    }
    return capture != NULL;
}

void fake_abandon_own_capture(void)
{
    FakeCapture *capture = open_captures;
    while (capture != NULL && capture->thread != fake_thread()) {
        capture = capture->among_open.next;
    }
    if (capture != NULL) {
        capture->is_valid = false;
        close_capture(capture);
    }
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

bool fake_is_capturing(CUstream stream)
{
    const FakeQueue *queue = open_captures != NULL ? fake_queue_of(stream) : NULL;
    return queue != NULL && queue->capture != NULL;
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

bool fake_check_no_capture_in(const FakeObject *context)
{
    bool has_none = true;
    for (FakeCapture *capture = open_captures; capture != NULL;
         capture = capture->among_open.next) {
        if (capture->origin != NULL && capture->origin->context == context) {
            has_none = spoil(capture, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
        }
    }
    return has_none;
}

static void add_to_frontier(FakeQueue *queue, FakeNodes nodes)
{
    for (size_t i = 0; i < nodes.count; i++) {
        if (!fake_nodes_have(queue->frontier, nodes.items[i])) {
            fake_nodes_add(&queue->frontier, nodes.items[i]);
        }
    }
}

/* The program may have destroyed nodes of the graph since they were captured. */
static bool can_capture(const FakeQueue *queue)
{
    const FakeCapture *capture = queue->capture;
    bool can = capture->is_valid && capture->graph->type != NULL &&
               fake_are_nodes_of(capture->graph, queue->frontier);
    fake_refuse(can ? CUDA_SUCCESS : CUDA_ERROR_STREAM_CAPTURE_INVALIDATED);
    return can;
}

void fake_capture_operation(FakeQueue *queue, FakeOperation *operation)
{
    if (!can_capture(queue)) {
        fake_operation_release(operation);
        return;
    }
    FakeNode *node = fake_add_node(queue->capture->graph, operation, queue->frontier);
    queue->frontier.count = 0;
    fake_nodes_add(&queue->frontier, (CUgraphNode)node->self);
}

void fake_capture_event(FakeQueue *queue, FakeEvent *event)
{
    if (can_capture(queue)) {
        event->capture_id = queue->capture->id;
        event->nodes.count = 0;
        for (size_t i = 0; i < queue->frontier.count; i++) {
            fake_nodes_add(&event->nodes, queue->frontier.items[i]);
        }
    }
}

static FakeCapture *capture_of_event(const FakeEvent *event)
{
    FakeCapture *capture = open_captures;
    while (capture != NULL && capture->id != event->capture_id) {
        capture = capture->among_open.next;
    }
    return capture;
}

bool fake_check_event_is_outside_captures(const FakeEvent *event)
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
    queue->next_capturing = capture->members;
    capture->members = queue;
}

void fake_join_capture(FakeQueue *queue, const FakeEvent *event)
{
    FakeCapture *capture = capture_of_event(event);
    if (capture == NULL && event->capture_id != 0) {
        fake_refuse(CUDA_ERROR_INVALID_VALUE);
    } else if (capture == NULL && event->mark != NULL) {
        spoil(queue->capture, CUDA_ERROR_STREAM_CAPTURE_ISOLATION);
    } else if (capture != NULL && queue->capture != NULL && queue->capture != capture) {
        spoil(queue->capture, CUDA_ERROR_STREAM_CAPTURE_MERGE);
    } else if (capture != NULL) {
        if (queue->capture == NULL) {
            add_member(capture, queue);
        }
        add_to_frontier(queue, event->nodes);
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
        stop_capturing(queue);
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
    if (mode == NULL) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    CUstreamCaptureMode previous = thread_mode;
    thread_mode = *mode;
    *mode = previous;
    return CUDA_SUCCESS;
}

/* With a null `graph`, the capture makes its own. */
static CUresult begin_capture(CUstream stream, CUstreamCaptureMode mode, FakeObject *graph,
                              FakeNodes first)
{
    FakeQueue *queue = fake_queue_of(stream);
    if (queue == NULL || queue->is_legacy || queue->capture != NULL) {
        return queue != NULL && queue->is_legacy ? CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED
                                                 : CUDA_ERROR_ILLEGAL_STATE;
    }
    FakeCapture *capture = open_capture(mode);
    capture->owns_graph = graph == NULL;
    capture->graph =
        graph != NULL ? graph : (FakeObject *)fake_make((FakeMaking){.resource = &resource_graph});
    capture->origin = queue;
    add_member(capture, queue);
    add_to_frontier(queue, first);
    return CUDA_SUCCESS;
}

CUresult builtin_cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode)
{
    return begin_capture(stream, mode, NULL, (FakeNodes){0});
}

static void visit_ancestors(FakeNodes frontier)
{
    FakeNodes due = {0};
    for (;; frontier = fake_node_of(due.items[--due.count])->dependencies) {
        for (size_t i = 0; i < frontier.count; i++) {
            FakeNode *node = fake_node_of(frontier.items[i]);
            if (node->unvisited != 0) {
                node->unvisited = 0;
                fake_nodes_add(&due, frontier.items[i]);
            }
        }
        if (due.count == 0) {
            break;
        }
    }
    free(due.items);
}

/* The stream that began a capture must have waited for the last work of every other. */
static bool is_joined(const FakeCapture *capture)
{
    FakeNode *node = NULL;
    LIST_FOREACH (node, &fake_graph_of(capture->graph)->nodes, of_graph) {
        node->unvisited = 1;
    }
    visit_ancestors(capture->origin->frontier);
    for (const FakeQueue *queue = capture->members; queue != NULL; queue = queue->next_capturing) {
        for (size_t i = 0; i < queue->frontier.count; i++) {
            if (fake_node_of(queue->frontier.items[i])->unvisited != 0) {
                return false;
            }
        }
    }
    return true;
}

static CUresult check_for_end(const FakeCapture *capture)
{
    if (capture->mode != CU_STREAM_CAPTURE_MODE_RELAXED && capture->thread != fake_thread()) {
        return CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD;
    }
    for (const FakeQueue *queue = capture->members; queue != NULL; queue = queue->next_capturing) {
        if (!can_capture(queue)) {
            return CUDA_ERROR_STREAM_CAPTURE_INVALIDATED;
        }
    }
    return is_joined(capture) ? CUDA_SUCCESS : CUDA_ERROR_STREAM_CAPTURE_UNJOINED;
}

CUresult builtin_cuStreamEndCapture(CUstream stream, CUgraph *out)
{
    const FakeQueue *queue = fake_queue_of(stream);
    FakeCapture *capture = queue != NULL ? queue->capture : NULL;
    if (capture == NULL && fake_is_trusting()) {
        return FAKE_GO_ON;
    }
    if (capture == NULL || capture->origin != queue) {
        return capture == NULL ? CUDA_ERROR_ILLEGAL_STATE : CUDA_ERROR_STREAM_CAPTURE_UNMATCHED;
    }
    CUresult status = check_for_end(capture);
    capture->is_valid = status == CUDA_SUCCESS;
    CUgraph graph = (CUgraph)close_capture(capture);
    if (out != NULL) {
        *out = graph;
    }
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
    if (capture != NULL && capture->is_valid) {
        FAKE_GIVE(id, capture->id);
        FAKE_GIVE(graph, (CUgraph)capture->graph);
        FAKE_GIVE(dependencies, queue->frontier.items);
        FAKE_GIVE(count, queue->frontier.count);
    }
    return FAKE_ANSWER(status, capture == NULL     ? CU_STREAM_CAPTURE_STATUS_NONE
                               : capture->is_valid ? CU_STREAM_CAPTURE_STATUS_ACTIVE
                                                   : CU_STREAM_CAPTURE_STATUS_INVALIDATED);
}

CUresult builtin_cuStreamGetCaptureInfo_v10010(CUstream stream, CUstreamCaptureStatus *status,
                                               cuuint64_t *id)
{
    return builtin_cuStreamGetCaptureInfo(stream, status, id, NULL, NULL, NULL);
}

CUresult builtin_cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus *status)
{
    return builtin_cuStreamGetCaptureInfo(stream, status, NULL, NULL, NULL, NULL);
}

CUresult builtin_cuStreamUpdateCaptureDependencies(CUstream stream, CUgraphNode *nodes,
                                                   size_t count, unsigned int flags)
{
    FakeQueue *queue = fake_queue_of(stream);
    if (queue == NULL || queue->capture == NULL) {
        return CUDA_ERROR_ILLEGAL_STATE;
    }
    if (!fake_are_nodes_of(queue->capture->graph, (FakeNodes){nodes, count})) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    /* They may be the frontier's own. */
    FakeNodes given = {fake_copy(nodes, count * sizeof(CUgraphNode)), count};
    queue->frontier.count *= flags != CU_STREAM_SET_CAPTURE_DEPENDENCIES;
    add_to_frontier(queue, given);
    free(given.items);
    return CUDA_SUCCESS;
}

/* The fake takes every edge for a plain one, whose data is all zeros. */
#if CUDA_VERSION >= 12030
CUresult builtin_cuStreamGetCaptureInfo_v12030(CUstream stream, CUstreamCaptureStatus *status,
                                               cuuint64_t *id, CUgraph *graph,
                                               const CUgraphNode **dependencies,
                                               const CUgraphEdgeData **edges, size_t *count)
{
    static CUgraphEdgeData plain_edges[MOST_EDGES_WITH_DATA];
    const FakeQueue *queue = fake_queue_of(stream);
    if (edges != NULL && queue != NULL && queue->frontier.count > MOST_EDGES_WITH_DATA) {
        return CUDA_ERROR_NOT_SUPPORTED;
    }
    FAKE_GIVE(edges, plain_edges);
    return builtin_cuStreamGetCaptureInfo(stream, status, id, graph, dependencies, count);
}

CUresult builtin_cuStreamUpdateCaptureDependencies_v12030(CUstream stream, CUgraphNode *nodes,
                                                          const CUgraphEdgeData *edges,
                                                          size_t count, unsigned int flags)
{
    (void)edges;
    return builtin_cuStreamUpdateCaptureDependencies(stream, nodes, count, flags);
}

CUresult builtin_cuStreamBeginCaptureToGraph(CUstream stream, CUgraph graph,
                                             const CUgraphNode *nodes, const CUgraphEdgeData *edges,
                                             size_t count, CUstreamCaptureMode mode)
{
    (void)edges;
    FakeNodes first = {(CUgraphNode *)nodes, count};
    return graph != NULL && fake_are_nodes_of((FakeObject *)graph, first)
               ? begin_capture(stream, mode, (FakeObject *)graph, first)
               : CUDA_ERROR_INVALID_VALUE;
}
#endif
/* Template revision 0.4.0 */
