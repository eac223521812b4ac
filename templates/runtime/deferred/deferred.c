#include "deferred.h"

#include "layer.h"
#include "postponed.h"

/* Past this many, the memory that they hold matters more than one wait. */
#define MOST_WAITING_RELEASES 256

void (*cuh_deferred_before_adding)(void);
void (*cuh_deferred_listener)(bool outlasts_a_drain);

static cuh_Deferred *handed_over;
static size_t handed_over_count;
static bool drain_requested; /* at most one request is outstanding: a host's queue is bounded */
static bool stopped;

static void forget_queue(void)
{
    handed_over = NULL;
    handed_over_count = 0;
    drain_requested = false;
}

CUH_AT_LOAD(watch_forks_for_deferred_cleanup)
{
    cuh_os_after_fork(forget_queue);
}

static bool has_stopped(void)
{
    if (!cuh_host_is_alive()) {
        CUH_STORE(&stopped, true, CUH_RELAXED);
    }
    return CUH_LOAD(&stopped, CUH_RELAXED);
}

static bool host_schedules(void)
{
    const cuh_Host *host = cuh_host();
    return host != NULL && host->schedule_drain != NULL;
}

static void request_drain(void)
{
    if (!host_schedules() || has_stopped() || CUH_EXCHANGE(&drain_requested, true, CUH_SEQ_CST)) {
        return;
    }
    if (!cuh_host()->schedule_drain()) {
        CUH_STORE(&drain_requested, false, CUH_SEQ_CST);
    }
}

static void request_drain_if_needed(void)
{
    if (cuh_deferred_length() > 0) {
        request_drain();
    }
}

static void tell_listener(bool outlasts_a_drain)
{
    void (*listener)(bool) = CUH_LOAD(&cuh_deferred_listener, CUH_ACQUIRE);
    if (listener != NULL) {
        listener(outlasts_a_drain);
    }
}

static void add_to_queue(cuh_Deferred *item)
{
    CUH_ADD(&handed_over_count, 1, CUH_SEQ_CST);
    item->next = CUH_LOAD(&handed_over, CUH_RELAXED);
    while (!CUH_COMPARE_EXCHANGE(&handed_over, &item->next, item, CUH_SEQ_CST)) {
    }
}

void CUDA_CB cuh_deferred_push(void *item)
{
    add_to_queue(item);
    request_drain();
    tell_listener(false);
}

void cuh_deferred_note_postponed(cuh_Outcome why)
{
    if (why == CUH_WOULD_RUN_USER_CODE || why == CUH_DRIVER_FORBIDS_CALLS) {
        request_drain();
    }
    if (why != CUH_NEEDS_ITS_THREAD) {
        tell_listener(why != CUH_WOULD_RUN_USER_CODE);
    }
}

size_t cuh_deferred_length(void)
{
    return CUH_LOAD(&handed_over_count, CUH_SEQ_CST) + cuh_postponed_count(CUH_WOULD_RUN_USER_CODE);
}

static bool driver_has_any(void)
{
#ifdef CUH_HAS_TIMELINE
    if (cuh_timelines_exist()) {
        return true;
    }
#endif
    return CUH_LOAD(&handed_over, CUH_SEQ_CST) != NULL;
}

bool cuh_deferred_is_pending(void)
{
    return driver_has_any() || cuh_postponed_total() > 0;
}

bool cuh_deferred_is_pending_for_any_thread(void)
{
    bool is_pending = driver_has_any();
    for (int why = CUH_DRIVER_FORBIDS_CALLS; why < CUH_NEEDS_ITS_THREAD; why++) {
        bool is_hosts = why == CUH_WOULD_RUN_USER_CODE && host_schedules();
        is_pending = is_pending || (!is_hosts && cuh_postponed_count((cuh_Outcome)why) > 0);
    }
    return is_pending;
}

/* Gives how many have run. */
static size_t run_queue(void)
{
    size_t count = 0;
    bool is_empty = CUH_LOAD(&handed_over, CUH_SEQ_CST) == NULL;
    cuh_Deferred *item = is_empty ? NULL : CUH_EXCHANGE(&handed_over, NULL, CUH_SEQ_CST);
    while (item != NULL && !has_stopped()) {
        cuh_Deferred *next = item->next;
        CUH_SUBTRACT(&handed_over_count, 1, CUH_RELAXED);
        if (item->only_releases || !(cuh_ending_limits() & CUH_WITHOUT_USER_CODE)) {
            item->run(item);
            count++;
        } else {
            add_to_queue(item);
        }
        item = next;
    }
    return count;
}

static size_t retry_postponed(bool is_thorough, size_t most)
{
    if (cuh_postponed_total() == 0) {
        return 0;
    }
    unsigned limits = cuh_ending_limits();
    if (cuh_postponed_count(CUH_WOULD_WAIT) > MOST_WAITING_RELEASES) {
        cuh_ending_restore_limits(limits & ~(unsigned)CUH_WITHOUT_WAITS);
    }
    size_t count = cuh_postponed_retry(is_thorough, most);
    cuh_ending_restore_limits(limits);
    return count;
}

typedef enum Effort {
    ONE_GLANCE,  /* at a few streams and postponed releases */
    UNTIL_EMPTY, /* the same, again and again while the driver hands more over */
    ALL_THAT_IS_READY
} Effort;

/* A release that is being collected starts no collection of its own: the outer one goes on. */
static bool collect(unsigned limits, Effort effort, size_t most)
{
    if (cuh_ending_limits() != 0 || !cuh_deferred_is_pending() || !cuh_os_may_call_driver()) {
        return false;
    }
    unsigned earlier = cuh_ending_limit(CUH_WHILE_COLLECTING | limits);
    size_t count = 0;
    for (bool goes_on = true; goes_on && !has_stopped();) {
#ifdef CUH_HAS_TIMELINE
        count += cuh_timelines_collect(effort == ALL_THAT_IS_READY);
#endif
        size_t more = run_queue();
        more += retry_postponed(effort == ALL_THAT_IS_READY, most);
        count += more;
        goes_on = more > 0 && effort != ONE_GLANCE;
    }
    cuh_ending_restore_limits(earlier);
    return count > 0;
}

/* Where the host schedules drains, only they may run its code. */
static bool collect_beside_host(unsigned limits, Effort effort)
{
    bool is_scheduled = host_schedules();
    bool has_any = collect(limits | (is_scheduled ? CUH_WITHOUT_USER_CODE : 0), effort, SIZE_MAX);
    if (is_scheduled) {
        request_drain_if_needed();
    }
    return has_any;
}

bool cuh_deferred_collect(unsigned limits)
{
    return collect_beside_host(limits, ALL_THAT_IS_READY);
}

void cuh_deferred_retry(void)
{
    (void)cuh_deferred_collect(0);
}

void cuh_deferred_retry_without_waiting(void)
{
    (void)collect_beside_host(CUH_WITHOUT_WAITS, UNTIL_EMPTY);
}

void cuh_deferred_drain(void)
{
    (void)collect(0, ALL_THAT_IS_READY, SIZE_MAX);
    CUH_STORE(&drain_requested, false, CUH_SEQ_CST);
    /* A push just before the flag was cleared made no request of its own. */
    if (cuh_deferred_length() > 0) {
        (void)collect(0, ALL_THAT_IS_READY, SIZE_MAX);
    }
}

void cuh_deferred_drain_some(size_t most)
{
    /* This only sorts the queue, so that the count below bounds all of the host's code. */
    (void)collect(CUH_WITHOUT_WAITS | CUH_WITHOUT_USER_CODE, ONE_GLANCE, most);
    (void)collect(CUH_WITHOUT_WAITS, ONE_GLANCE, most);
    CUH_STORE(&drain_requested, false, CUH_SEQ_CST);
    request_drain_if_needed();
}

static void tell_host_of_more(void)
{
    void (*hook)(void) = CUH_LOAD(&cuh_deferred_before_adding, CUH_ACQUIRE);
    if (hook != NULL) {
        hook();
    }
}

void cuh_deferred_expect_more(void)
{
    tell_host_of_more();
    cuh_deferred_retry_without_waiting();
}

void cuh_deferred_collect_after_keeping(void)
{
    tell_host_of_more();
    tell_listener(true);
    (void)collect_beside_host(CUH_WITHOUT_WAITS, ONE_GLANCE);
}

void cuh_deferred_collect_before_allocating(void)
{
    if (cuh_deferred_is_pending()) {
        (void)collect(CUH_WITHOUT_WAITS | CUH_WITHOUT_USER_CODE, ONE_GLANCE, SIZE_MAX);
    }
}

bool cuh_deferred_make_room(CUresult status, const CUresult *restore_status)
{
    bool is_curable =
        status == CUDA_ERROR_OUT_OF_MEMORY || status == CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED;
    bool is_restored = restore_status == NULL || *restore_status == CUDA_SUCCESS;
    return is_curable && is_restored && cuh_deferred_collect(CUH_WITHOUT_USER_CODE);
}

CUresult cuh_deferred_initialize(void)
{
    cuh_deferred_retry();
    return CUDA_SUCCESS;
}
