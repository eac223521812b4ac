/* Streams, and the queue that each of them and each default stream has. */
#include "nodes.h"

#include <stdlib.h>

#define HIGHEST_PRIORITY (-5)

static FakeQueue *default_queues;
static FakeQueue *unused_queues;
static int numbered_streams;
static int numbered_threads;

uint64_t fake_thread(void)
{
    static _Thread_local uint64_t own;
    own = own != 0 ? own : fake_next_serial();
    return own;
}

FakeHistory *fake_history_of(const FakeObject *context)
{
    static FakeHistory shared = {.references = 1};
    const FakeQueue *legacy = fake_is_green(context) ? NULL : fake_legacy_queue(context);
    FakeHistory *history = legacy != NULL ? legacy->history : &shared;
    history->references++;
    return history;
}

void fake_history_release(FakeHistory *history)
{
    if (--history->references == 0) {
        fake_clock_clear(&history->all);
        fake_clock_clear(&history->legacy);
        fake_clock_clear(&history->blocking);
        free(history); /* NOLINT(clang-analyzer-unix.Malloc): the shared one keeps a reference. */
    }
}

static FakeQueue *new_queue(const FakeObject *context, int number, FakeHistory *history)
{
    FakeQueue *queue = unused_queues != NULL ? unused_queues : fake_zeroed(1, sizeof *queue);
    unused_queues = queue->next_default;
    *queue = (FakeQueue){
        .id = fake_next_serial(),
        .number = number,
        .context = context,
        .history = history,
        .added = queue->added,
        .finished = queue->added,
    };
    return queue;
}

void fake_reuse_if_retired(FakeQueue *queue)
{
    if (queue->id == 0 && queue->first == NULL) {
        fake_clock_clear(&queue->clock);
        fake_history_release(queue->history);
        queue->next_default = unused_queues;
        unused_queues = queue;
    }
}

/* Its work goes on without it. */
static void retire_queue(FakeQueue *queue)
{
    fake_leave_capture(queue);
    queue->id = 0;
    fake_reuse_if_retired(queue);
}

static void retire_stream(FakeObject *stream)
{
    retire_queue(stream->detail);
}

void fake_retire_default_queues(const FakeObject *context)
{
    for (FakeQueue **link = &default_queues; *link != NULL;) {
        FakeQueue *queue = *link;
        if (context == NULL || queue->context == context) {
            *link = queue->next_default;
            retire_queue(queue);
        } else {
            link = &queue->next_default;
        }
    }
}

/* The one that is found moves to the front, since threads that have exited leave theirs behind. */
static FakeQueue *find_default_queue(const FakeObject *context, uint64_t thread)
{
    FakeQueue **link = &default_queues;
    while (*link != NULL && ((*link)->context != context || (*link)->thread != thread)) {
        link = &(*link)->next_default;
    }
    FakeQueue *queue = *link;
    if (queue != NULL) {
        *link = queue->next_default;
        queue->next_default = default_queues;
        default_queues = queue;
    }
    return queue;
}

FakeQueue *fake_legacy_queue(const FakeObject *context)
{
    return find_default_queue(context, 0);
}

static FakeQueue *add_default_queue(const FakeObject *context, int number, FakeHistory *history)
{
    FakeQueue *queue = new_queue(context, number, history);
    queue->next_default = default_queues;
    return default_queues = queue;
}

/* A context's history lasts as long as its legacy stream. */
static FakeHistory *start_history(const FakeObject *context)
{
    if (context != NULL && fake_legacy_queue(context) == NULL) {
        FakeHistory *history = fake_is_green(context)
                                   ? fake_history_of(NULL)
                                   : fake_copy(&(FakeHistory){.references = 1}, sizeof *history);
        add_default_queue(context, FAKE_LEGACY_STREAM, history)->is_legacy = true;
    }
    return fake_history_of(context);
}

static FakeQueue *default_queue(CUstream token)
{
    const FakeObject *context = (FakeObject *)fake_current_context();
    fake_need_context();
    if (context == NULL || context->is_reset || context->type == NULL) {
        return NULL;
    }
    bool is_per_thread = token == CU_STREAM_PER_THREAD || (!token && fake_null_is_per_thread());
    FakeHistory *history = start_history(context);
    FakeQueue *queue = find_default_queue(context, is_per_thread ? fake_thread() : 0);
    if (queue != NULL) {
        fake_history_release(history);
        return queue;
    }
    queue = add_default_queue(context, FAKE_FIRST_PER_THREAD_STREAM - numbered_threads++, history);
    queue->is_blocking = true;
    queue->thread = fake_thread();
    return queue;
}

FakeQueue *fake_queue_of(CUstream stream)
{
    if ((uintptr_t)stream <= (uintptr_t)CU_STREAM_PER_THREAD) {
        return default_queue(stream);
    }
    FakeObject *object = fake_use("CUstream", (uintptr_t)stream);
    if (object != NULL && object->detail == NULL) {
        FakeQueue *queue =
            new_queue(object->context, ++numbered_streams, start_history(object->context));
        queue->is_blocking = !(object->flags & CU_STREAM_NON_BLOCKING);
        queue->made_at = object->made_at;
        object->detail = queue;
        object->on_destroy = retire_stream;
    }
    return object != NULL ? object->detail : NULL;
}

FakeQueue *fake_queue_for_work(CUstream stream)
{
    FakeQueue *queue = fake_call_failed() ? NULL : fake_queue_of(stream);
    return queue != NULL && fake_check_legacy_use(queue) ? queue : NULL;
}

/* It is made here, so that streams are numbered in the order of their making. */
CUresult builtin_cuStreamCreateWithPriority(CUstream *out, unsigned int flags, int priority)
{
    if (fake_machine.stands_in && (out == NULL || flags > CU_STREAM_NON_BLOCKING)) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    FakeMaking making = {&resource_stream, .in_context = true, .flags = flags,
                         .priority = priority};
    CUstream stream = (CUstream)fake_make(making);
    FAKE_GIVE(out, stream);
    (void)(stream != NULL && fake_queue_of(stream));
    return CUDA_SUCCESS;
}

CUresult builtin_cuStreamCreate(CUstream *out, unsigned int flags)
{
    return builtin_cuStreamCreateWithPriority(out, flags, 0);
}

/* Null, and its capture is spoilt, if the stream is capturing. */
static FakeQueue *queue_outside_captures(FakeQueue *queue)
{
    return queue != NULL && fake_check_not_capturing(queue) ? queue : NULL;
}

CUresult builtin_cuStreamSynchronize(CUstream stream)
{
    FakeQueue *queue = queue_outside_captures(fake_queue_for_work(stream));
    if (queue != NULL) {
        fake_await_queue(queue);
    }
    return fake_device_fault();
}

/* What fake_start_work began is done by the next query, so that a loop of them ends. */
CUresult builtin_cuStreamQuery(CUstream stream)
{
    fake_refuse_during_capture();
    FakeQueue *queue = queue_outside_captures(fake_queue_for_work(stream));
    if (queue == NULL) {
        return CUDA_SUCCESS;
    }
    /* A loop of queries must not fill a queue that is held up. */
    bool is_marked = queue->first != NULL && queue->last->kind == FAKE_RECORD;
    FakeMark *mark = is_marked ? fake_mark_retain(queue->last->mark) : fake_mark_queue(queue, NULL);
    bool is_done = fake_ask_about(mark);
    fake_mark_release(mark);
    return is_done ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY;
}

CUresult builtin_cuStreamGetId(CUstream stream, unsigned long long *id)
{
    const FakeQueue *queue = queue_outside_captures(fake_queue_of(stream));
    return queue != NULL ? FAKE_ANSWER(id, queue->id) : CUDA_SUCCESS;
}

CUresult builtin_cuStreamGetFlags(CUstream stream, unsigned int *flags)
{
    const FakeQueue *queue = queue_outside_captures(fake_queue_of(stream));
    return queue != NULL ? FAKE_ANSWER(flags, !queue->is_blocking && !queue->is_legacy)
                         : CUDA_SUCCESS;
}

CUresult builtin_cuStreamGetPriority(CUstream stream, int *priority)
{
    const FakeObject *object = fake_use("CUstream", (uintptr_t)stream);
    int asked = object != NULL && object->priority < 0 ? object->priority : 0;
    (void)fake_queue_of(stream);
    return FAKE_ANSWER(priority, asked < HIGHEST_PRIORITY ? HIGHEST_PRIORITY : asked);
}

CUresult builtin_cuCtxGetStreamPriorityRange(int *lowest, int *highest)
{
    FAKE_GIVE(lowest, 0);
    FAKE_GIVE(highest, HIGHEST_PRIORITY);
    return CUDA_SUCCESS;
}

CUresult builtin_cuLaunchHostFunc(CUstream stream, CUhostFn function, void *data)
{
    FakeOperation operation = {CU_GRAPH_NODE_TYPE_HOST, .host = {function, data}};
    return function != NULL ? fake_issue(stream, &operation) : CUDA_ERROR_INVALID_VALUE;
}

CUresult builtin_cuLaunchHostFunc_v13010(CUstream stream, CUhostFn function, void *data,
                                         unsigned int way_to_wait)
{
    (void)way_to_wait;
    return builtin_cuLaunchHostFunc(stream, function, data);
}

typedef struct StreamCallback {
    CUstreamCallback function;
    CUstream stream;
    void *data;
} StreamCallback;

static void CUDA_CB call_stream_callback(void *argument)
{
    const StreamCallback *callback = argument;
    callback->function(callback->stream, CUDA_SUCCESS, callback->data);
}

CUresult builtin_cuStreamAddCallback(CUstream stream, CUstreamCallback function, void *data,
                                     unsigned int flags)
{
    if (function == NULL || flags != 0) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    FakeQueue *queue = queue_outside_captures(fake_queue_for_work(stream));
    if (queue != NULL) {
        void *callback =
            fake_copy(&(StreamCallback){function, stream, data}, sizeof(StreamCallback));
        fake_submit(queue, (FakeWork){FAKE_HOST_FUNCTION, .staged = callback,
                                      .function = call_stream_callback, .data = callback});
    }
    return CUDA_SUCCESS;
}

/* The other side of a semaphore is out of sight, so a signal may order anything after it. */
CUresult builtin_cuSignalExternalSemaphoresAsync(const CUexternalSemaphore *semaphores,
                                                 const CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS *how,
                                                 unsigned int count, CUstream stream)
{
    (void)semaphores, (void)how, (void)count;
    return fake_issue(stream, &(FakeOperation){CU_GRAPH_NODE_TYPE_EXT_SEMAS_SIGNAL, .site = NULL});
}

CUresult builtin_cuWaitExternalSemaphoresAsync(const CUexternalSemaphore *semaphores,
                                               const CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS *how,
                                               unsigned int count, CUstream stream)
{
    (void)semaphores, (void)how, (void)count;
    return fake_issue(stream, &(FakeOperation){CU_GRAPH_NODE_TYPE_EXT_SEMAS_WAIT, .site = NULL});
}
