/*
 * Work runs as soon as all before it has, on whichever thread makes that so. Only a host function
 * gets a thread of its own, so that one that blocks holds up nothing but its stream.
 */
#include "queues.h"

#include <pthread.h>
#include <stdlib.h>

static FakeQueue *busy_queues;
static FakeQueue *default_queues;
static FakeQueue *unused_queues;

uint64_t fake_thread(void)
{
    static _Thread_local uint64_t own;
    own = own != 0 ? own : fake_next_serial();
    return own;
}

static FakeQueue *new_queue(const FakeObject *context, bool is_blocking)
{
    FakeQueue *queue = unused_queues != NULL ? unused_queues : calloc(1, sizeof *queue);
    unused_queues = queue->next_default;
    *queue = (FakeQueue){
        .id = fake_next_serial(),
        .context = context,
        .is_blocking = is_blocking,
        .added = queue->added,
        .finished = queue->added,
    };
    return queue;
}

static void reuse_if_retired(FakeQueue *queue)
{
    if (queue->id == 0 && queue->first == NULL) {
        queue->next_default = unused_queues;
        unused_queues = queue;
    }
}

/* Its work goes on without it. */
static void retire_queue(FakeQueue *queue)
{
    fake_leave_capture(queue);
    queue->id = 0;
    reuse_if_retired(queue);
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

static FakeQueue *find_default_queue(const FakeObject *context, uint64_t thread)
{
    FakeQueue *queue = default_queues;
    while (queue != NULL && (queue->context != context || queue->thread != thread)) {
        queue = queue->next_default;
    }
    return queue;
}

static FakeQueue *default_queue(CUstream token)
{
    const FakeObject *context = (FakeObject *)fake_current_context();
    fake_need_context();
    if (context == NULL || context->is_reset) {
        return NULL;
    }
    uint64_t thread = token == CU_STREAM_PER_THREAD ? fake_thread() : 0;
    FakeQueue *queue = find_default_queue(context, thread);
    if (queue == NULL) {
        queue = new_queue(context, thread != 0);
        queue->is_legacy = thread == 0;
        queue->thread = thread;
        queue->next_default = default_queues;
        default_queues = queue;
    }
    return queue;
}

FakeQueue *fake_queue_of(CUstream stream)
{
    if ((uintptr_t)stream <= (uintptr_t)CU_STREAM_PER_THREAD) {
        return default_queue(stream);
    }
    FakeObject *object = fake_use("CUstream", (uintptr_t)stream);
    if (object != NULL && object->detail == NULL) {
        object->detail = new_queue(object->context, !(object->flags & CU_STREAM_NON_BLOCKING));
        object->on_destroy = retire_stream;
    }
    return object != NULL ? object->detail : NULL;
}

FakeQueue *fake_queue_for_work(CUstream stream)
{
    FakeQueue *queue = fake_queue_of(stream);
    return queue != NULL && fake_check_legacy_use(queue) ? queue : NULL;
}

bool fake_is_passed(FakeMoment moment)
{
    return moment.queue == NULL || moment.queue->finished >= moment.count;
}

static void finish_first(FakeQueue *queue)
{
    FakeWork *work = queue->first;
    queue->first = work->next;
    queue->finished++;
    if (queue->first == NULL) {
        LIST_TAKE_OUT(queue, among_busy);
        reuse_if_retired(queue);
    }
    if (work->kind == FAKE_END_OF_LAUNCH) {
        fake_free(work->launch);
    }
    free(work->staged);
    free(work);
}

static void run_what_is_ready(void);

static void *host_function_thread(void *argument)
{
    FakeQueue *queue = argument;
    fake_lock();
    fake_call_host_function(queue->first->function, queue->first->data);
    queue->is_in_host_function = false;
    finish_first(queue);
    run_what_is_ready();
    fake_unlock();
    return NULL;
}

/* True once the work is done. After a device fault none of it has any effect. */
static bool try_to_run(FakeQueue *queue, const FakeWork *work)
{
    if (queue->is_in_host_function) {
        return false;
    }
    if (work->kind == FAKE_HOST_FUNCTION && fake_device_fault() == CUDA_SUCCESS) {
        pthread_t thread;
        if (pthread_create(&thread, NULL, host_function_thread, queue) != 0) {
            abort();
        }
        pthread_detach(thread);
        queue->is_in_host_function = true;
        return false;
    }
    if ((work->kind == FAKE_COPY || work->kind == FAKE_SET) &&
        fake_device_fault() == CUDA_SUCCESS) {
        fake_move_bytes(work);
    }
    return work->kind != FAKE_UNTIL_AWAITED && fake_is_passed(work->awaited);
}

static bool run_queue(FakeQueue *queue)
{
    size_t before = queue->finished;
    while (queue->first != NULL && try_to_run(queue, queue->first)) {
        finish_first(queue);
    }
    return queue->finished != before;
}

static void run_what_is_ready(void)
{
    for (bool goes_on = true; goes_on;) {
        goes_on = false;
        for (FakeQueue *queue = busy_queues, *next = NULL; queue != NULL; queue = next) {
            next = queue->among_busy.next;
            goes_on = run_queue(queue) || goes_on;
        }
    }
    fake_announce_change();
}

static void append_work(FakeQueue *queue, FakeWork work)
{
    FakeWork *queued = malloc(sizeof *queued);
    *queued = work;
    queued->next = NULL;
    queue->added++;
    if (queue->first != NULL) {
        queue->last = queue->last->next = queued;
        return;
    }
    queue->first = queue->last = queued;
    LIST_ADD(&busy_queues, queue, among_busy);
    run_queue(queue); /* Nobody can be waiting for work that is only now added. */
}

static FakeMoment end_of(FakeQueue *queue)
{
    return (FakeMoment){queue, queue->added};
}

static void follow(FakeQueue *queue, FakeQueue *other)
{
    bool is_waiting = queue->first != NULL && queue->last->awaited.queue == other &&
                      other != NULL && queue->last->awaited.count == other->added;
    if (other != NULL && other->first != NULL && !is_waiting) {
        append_work(queue, (FakeWork){.kind = FAKE_WAIT, .awaited = end_of(other)});
    }
}

/* The legacy stream and the blocking streams of its context wait for each other. */
static void order_with_legacy(FakeQueue *queue)
{
    if (queue->is_blocking) {
        follow(queue, find_default_queue(queue->context, 0));
    }
    for (FakeQueue *other = queue->is_legacy ? busy_queues : NULL; other != NULL;
         other = other->among_busy.next) {
        if (other->is_blocking && other->context == queue->context) {
            follow(queue, other);
        }
    }
}

FakeMoment fake_submit(FakeQueue *queue, FakeWork work)
{
    if (queue->capture != NULL) {
        fake_capture_work(queue, work);
        return (FakeMoment){0};
    }
    order_with_legacy(queue);
    if (work.kind != FAKE_NOTHING) {
        const FakeObject *memory = fake_memory_at(work.to.address);
        work.pool = memory != NULL ? memory->draws_on : 0;
        append_work(queue, work);
    }
    return end_of(queue);
}

static bool let_finish(FakeMoment moment)
{
    if (fake_is_passed(moment)) {
        return false;
    }
    bool has_any = false;
    FakeWork *work = moment.queue->first;
    for (size_t count = moment.queue->finished; count < moment.count; count++, work = work->next) {
        has_any = let_finish(work->awaited) || work->kind == FAKE_UNTIL_AWAITED || has_any;
        work->kind = work->kind == FAKE_UNTIL_AWAITED ? FAKE_NOTHING : work->kind;
    }
    return has_any;
}

bool fake_ask_about(FakeMoment moment)
{
    bool is_passed = fake_is_passed(moment);
    if (let_finish(moment)) {
        run_what_is_ready();
    }
    return is_passed;
}

void fake_await(FakeMoment moment)
{
    (void)fake_ask_about(moment);
    while (!fake_is_passed(moment)) {
        fake_await_change();
    }
}

/* Work that other threads add meanwhile does not count. A null context means all. */
void fake_finish_work_in(const FakeObject *context)
{
    size_t count = 0;
    FakeQueue *queue = NULL;
    LIST_FOREACH (queue, &busy_queues, among_busy) {
        count++;
    }
    FakeMoment *moments = count > 0 ? calloc(count, sizeof *moments) : NULL;
    count = 0;
    LIST_FOREACH (queue, &busy_queues, among_busy) {
        if (context == NULL || queue->context == NULL || queue->context == context) {
            moments[count++] = end_of(queue);
        }
    }
    while (count > 0) {
        fake_await(moments[--count]);
    }
    free(moments);
}

void fake_finish_all_work(void)
{
    fake_finish_work_in(NULL);
}

/* A forked child has none of the threads that ran them. */
void fake_forget_host_functions(void)
{
    FakeQueue *queue = NULL;
    LIST_FOREACH (queue, &busy_queues, among_busy) {
        if (queue->is_in_host_function) {
            queue->is_in_host_function = false;
            queue->first->kind = FAKE_UNTIL_AWAITED;
        }
    }
}

static bool is_within(FakeRows rows, uintptr_t start, size_t size)
{
    return rows.address == start || (rows.address > start && rows.address < start + size);
}

void fake_take_from_work(uintptr_t start, size_t size, bool is_pulled)
{
    for (FakeQueue *queue = busy_queues; queue != NULL; queue = queue->among_busy.next) {
        for (FakeWork *work = queue->first; work != NULL; work = work->next) {
            bool uses_it = is_within(work->to, start, size) || is_within(work->from, start, size);
            if (uses_it && is_pulled) {
                fake_fault_device();
            } else if (uses_it && work->kind == FAKE_UNTIL_AWAITED) {
                work->to.address = 0; /* The address may soon be another object's. */
            }
        }
    }
}

bool fake_work_draws_on(uintptr_t pool)
{
    for (FakeQueue *queue = busy_queues; queue != NULL; queue = queue->among_busy.next) {
        for (const FakeWork *work = queue->first; work != NULL; work = work->next) {
            if (work->pool == pool) {
                return true;
            }
        }
    }
    return false;
}
