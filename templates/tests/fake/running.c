/*
 * What a piece of work does when its turn comes, to memory and to the order of things. Only a host
 * function gets a thread of its own, so that one that blocks holds up nothing but its stream.
 */
#include "nodes.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

/* A graph's nodes follow only its edges, and its launch as a whole follows the stream's rules. */
static void follow_earlier_work(FakeQueue *queue, const FakeWork *work)
{
    if (work->act.launch != NULL) {
        return;
    }
    fake_clock_join(&queue->clock, &fake_host_clock);
    if (queue->is_blocking || queue->is_legacy) {
        FakeHistory *history = queue->history;
        fake_clock_join(&queue->clock, queue->is_legacy ? &history->blocking : &history->legacy);
    }
}

static void add_to_history(FakeQueue *queue)
{
    FakeHistory *history = queue->history;
    fake_clock_join(&history->all, &queue->clock);
    if (queue->is_blocking || queue->is_legacy) {
        fake_clock_join(queue->is_legacy ? &history->legacy : &history->blocking, &queue->clock);
    }
}

/* The function may tell the program how far its stream is, and may wait to be told in turn. */
static void *host_function_thread(void *argument)
{
    FakeQueue *queue = argument;
    fake_lock();
    fake_clock_join(&fake_host_clock, &queue->clock);
    fake_call_host_function(queue->first->function, queue->first->data);
    fake_clock_join(&queue->clock, &fake_host_clock);
    queue->is_in_host_function = false;
    fake_note_finished(queue);
    fake_run_what_is_ready();
    fake_unlock();
    return NULL;
}

static void start_host_function(FakeQueue *queue)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, host_function_thread, queue) != 0) {
        abort();
    }
    pthread_detach(thread);
    queue->is_in_host_function = true;
}

/* False if any of the memory has gone. What was pulled from under the work faults the device. */
static bool check_uses(const FakeWork *work, FakeAccess access, const FakeClock *clock)
{
    bool is_there = true;
    for (size_t i = 0; i < work->use_count; i++) {
        FakeRegion *region = work->uses[i].region;
        fake_check_use(region, access, clock);
        region->is_given_to_a_kernel |= work->kind == FAKE_KERNEL;
        if (region->freed.site != NULL && region->freed.stream == FAKE_ON_THE_HOST) {
            fake_fault_device();
            is_there = false;
        }
    }
    return is_there;
}

static void touch_memory(FakeQueue *queue, const FakeWork *work)
{
    FakeAccess access = {work->act, fake_clock_stamp(&queue->clock)};
    if (work->kind == FAKE_ALLOCATE) {
        work->uses[0].region->made = access;
        work->uses[0].region->is_unmade = false;
    } else if (work->kind == FAKE_FREE) {
        fake_check_free(work->uses[0].region, work->act, &queue->clock);
    } else if (!check_uses(work, access, &queue->clock) || fake_device_fault() != CUDA_SUCCESS) {
        return;
    } else if (work->kind == FAKE_COPY || work->kind == FAKE_SET) {
        fake_move_bytes(work, access, &queue->clock);
    } else if (work->kind == FAKE_WRITE_VALUE) {
        fake_write_value(work, &queue->clock);
    }
}

static double milliseconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void pass_order_on(FakeQueue *queue, const FakeWork *work)
{
    if (work->kind == FAKE_RECORD) {
        fake_clock_join(&work->mark->clock, &queue->clock);
        work->mark->milliseconds = work->act.launch == NULL ? milliseconds_now() : 0;
    } else if (work->kind == FAKE_TELL) {
        fake_clock_join(&fake_host_clock, &queue->clock);
    } else if (work->kind == FAKE_END_OF_LAUNCH) {
        fake_end_launch(work->launch, &queue->clock);
    } else if (work->mark != NULL) {
        if (work->kind == FAKE_BRANCH) {
            fake_clock_clear(&queue->clock);
        }
        fake_clock_join(&queue->clock, &work->mark->clock);
    }
}

bool fake_try_to_run(FakeQueue *queue, FakeWork *work)
{
    bool is_faulted = fake_device_fault() != CUDA_SUCCESS;
    if (queue->is_in_host_function || work->kind == FAKE_UNTIL_AWAITED ||
        !fake_is_passed(work->awaited) ||
        (work->kind == FAKE_WAIT_FOR_VALUE && !fake_has_value_come(work, &queue->clock))) {
        return false;
    }
    follow_earlier_work(queue, work);
    if (work->kind == FAKE_HOST_FUNCTION && !is_faulted) {
        start_host_function(queue);
        return false;
    }
    if (work->use_count > 0 || work->kind == FAKE_COPY) {
        touch_memory(queue, work);
    }
    pass_order_on(queue, work);
    add_to_history(queue);
    return true;
}
