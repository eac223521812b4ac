/* Work runs as soon as all before it has, on whichever thread makes that so. */
#include "queues.h"

#include <stdlib.h>

static FakeQueue *busy_queues;

bool fake_is_passed(FakeMoment moment)
{
    return moment.queue == NULL || moment.queue->finished >= moment.count;
}

FakeMark *fake_mark_retain(FakeMark *mark)
{
    if (mark != NULL) {
        mark->references++;
    }
    return mark;
}

void fake_mark_release(FakeMark *mark)
{
    if (mark != NULL && --mark->references == 0) {
        fake_clock_clear(&mark->clock);
        free(mark);
    }
}

void fake_work_add_use(FakeWork *work, FakeRegion *region, bool is_target)
{
    work->uses = fake_with_room(work->uses, work->use_count, sizeof *work->uses);
    work->uses[work->use_count++] = (FakeUse){fake_region_retain(region), is_target};
}

void fake_note_finished(FakeQueue *queue)
{
    FakeWork *work = queue->first;
    queue->first = work->next;
    queue->finished++;
    if (queue->first == NULL) {
        LIST_TAKE_OUT(queue, among_busy);
        fake_reuse_if_retired(queue);
    }
    for (size_t i = 0; i < work->use_count; i++) {
        fake_region_release(work->uses[i].region);
    }
    fake_mark_release(work->mark);
    free(work->uses);
    free(work->staged);
    free(work);
}

static bool run_queue(FakeQueue *queue)
{
    size_t before = queue->finished;
    while (queue->first != NULL && fake_try_to_run(queue, queue->first)) {
        fake_note_finished(queue);
    }
    return queue->finished != before;
}

void fake_run_what_is_ready(void)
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
    work.act.stream = queue->number;
    work.act.stream_made = queue->made_at;
    FakeWork *queued = fake_copy(&work, sizeof work);
    queue->added++;
    if (queue->first != NULL) {
        queue->last = queue->last->next = queued;
        return;
    }
    queue->first = queue->last = queued;
    LIST_ADD(&busy_queues, queue, among_busy);
    run_queue(queue);
    /* Only a wait on memory can be waiting for work that is only now added. */
    if (work.use_count > 0 && fake_are_values_awaited()) {
        fake_run_what_is_ready();
    }
}

static FakeMoment end_of(FakeQueue *queue)
{
    return (FakeMoment){queue, queue->added};
}

static void follow(FakeQueue *queue, FakeQueue *other)
{
    if (other != NULL && other->first != NULL) {
        append_work(queue, (FakeWork){.kind = FAKE_WAIT, .awaited = end_of(other)});
    }
}

/* The legacy stream and the blocking streams of its context wait for each other. */
static void order_with_legacy(FakeQueue *queue)
{
    if (queue->is_blocking) {
        follow(queue, fake_legacy_queue(queue->context));
    }
    for (FakeQueue *other = queue->is_legacy ? busy_queues : NULL; other != NULL;
         other = other->among_busy.next) {
        if (other->is_blocking && other->context == queue->context) {
            follow(queue, other);
        }
    }
}

void fake_submit(FakeQueue *queue, FakeWork work)
{
    if (work.act.launch == NULL) {
        order_with_legacy(queue);
    }
    append_work(queue, work);
}

FakeMark *fake_mark_queue(FakeQueue *queue, const FakeSite *launch)
{
    FakeMark *mark = fake_copy(&(FakeMark){.references = 1}, sizeof *mark);
    fake_submit(queue, (FakeWork){FAKE_RECORD, {.launch = launch}, .mark = fake_mark_retain(mark)});
    mark->moment = end_of(queue);
    return mark;
}

static bool let_finish(FakeMoment moment)
{
    if (fake_is_passed(moment)) {
        return false;
    }
    bool has_any = false;
    FakeWork *work = moment.queue->first;
    for (size_t count = moment.queue->finished; count < moment.count; count++, work = work->next) {
        has_any = work->kind == FAKE_UNTIL_AWAITED || has_any;
        work->kind = work->kind == FAKE_UNTIL_AWAITED ? FAKE_KERNEL : work->kind;
        /* Nothing new can come before a moment, so no wait needs a second visit. */
        if (work->kind == FAKE_WAIT && work->value++ == 0) {
            has_any = let_finish(work->awaited) || has_any;
        }
    }
    return has_any;
}

static void await_moment(FakeMoment moment)
{
    if (let_finish(moment)) {
        fake_run_what_is_ready();
    }
    while (!fake_is_passed(moment)) {
        fake_await_change();
    }
}

bool fake_ask_about(FakeMark *mark)
{
    bool is_passed = fake_is_passed(mark->moment);
    if (is_passed) {
        fake_clock_join(&fake_host_clock, &mark->clock);
    } else if (let_finish(mark->moment)) {
        fake_run_what_is_ready();
    }
    return is_passed;
}

static void await_and_release(FakeMark *mark)
{
    await_moment(mark->moment);
    fake_clock_join(&fake_host_clock, &mark->clock);
    fake_mark_release(mark);
}

void fake_await(FakeMark *mark)
{
    await_and_release(fake_mark_retain(mark));
}

void fake_await_queue(FakeQueue *queue)
{
    await_and_release(fake_mark_queue(queue, NULL));
}

/* Work that other threads add meanwhile is not waited for. */
void fake_finish_work_in(const FakeObject *context)
{
    FakeHistory *own = fake_history_of(context);
    FakeHistory *shared = fake_history_of(NULL);
    FakeMoment *moments = NULL;
    size_t count = 0;
    FakeQueue *queue = NULL;
    LIST_FOREACH (queue, &busy_queues, among_busy) {
        if (context == NULL || queue->history == own || queue->history == shared) {
            moments = fake_with_room(moments, count, sizeof *moments);
            moments[count++] = end_of(queue);
        }
    }
    while (count > 0) {
        await_moment(moments[--count]);
    }
    free(moments);
    fake_clock_join(&fake_host_clock, context != NULL ? &own->all : &fake_world_clock);
    fake_clock_join(&fake_host_clock, &shared->all);
    fake_history_release(own);
    fake_history_release(shared);
}

/* A forked child has none of the threads that ran host functions. */
void fake_forget_threads_of_work(void)
{
    FakeQueue *queue = NULL;
    LIST_FOREACH (queue, &busy_queues, among_busy) {
        if (queue->is_in_host_function) {
            queue->is_in_host_function = false;
            queue->first->kind = FAKE_UNTIL_AWAITED;
        }
    }
    fake_forget_value_watcher();
}

void fake_start_work(CUstream stream, uintptr_t uses)
{
    fake_lock();
    FakeQueue *queue = fake_queue_of(stream);
    FakeWork work = {FAKE_UNTIL_AWAITED, {.site = fake_site()}, .to.address = uses};
    if (queue != NULL && queue->capture == NULL) {
        if (fake_region_at(uses) != NULL) {
            fake_work_add_use(&work, fake_region_at(uses), false);
        }
        fake_submit(queue, work);
    }
    fake_unlock();
}

void fake_take_from_work(uintptr_t object, bool is_pulled)
{
    for (FakeQueue *queue = busy_queues; queue != NULL; queue = queue->among_busy.next) {
        for (FakeWork *work = queue->first; work != NULL; work = work->next) {
            if (work->kind == FAKE_UNTIL_AWAITED && work->to.address == object) {
                work->to.address = 0; /* The address may soon be another object's. */
                if (is_pulled) {
                    fake_fault_device();
                }
            }
        }
    }
}

bool fake_work_draws_on(uintptr_t pool)
{
    for (FakeQueue *queue = busy_queues; queue != NULL; queue = queue->among_busy.next) {
        for (const FakeWork *work = queue->first; work != NULL; work = work->next) {
            for (size_t i = 0; i < work->use_count; i++) {
                if (work->uses[i].region->pool == pool) {
                    return true;
                }
            }
        }
    }
    return false;
}
/* Template revision 0.4.0 */
