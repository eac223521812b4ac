/* The collector, and its arrangement with a host's drain. */
#include "collect.h"

#include "host.h"
#include "pending.h"

/* Each round may queue frees that the next sees passed, but other threads can go on for ever. */
#define MOST_ROUNDS_FOR_MARKS_ALONE 4

const cuh_MarkSource *cuh_mark_source;
void (*cuh_collect_host_listener)(void);
void (*cuh_collect_thread_listener)(bool outlasts_a_drain);
size_t cuh_collections;
size_t cuh_user_object_count;

/* Those that are under way. Newcomers join one half, so that the other is sure to become empty. */
typedef struct Collectors {
    size_t count[2];
    unsigned half;
} Collectors;

static struct {
    Collectors without_user_code;
    Collectors with_user_code;
    bool is_drain_requested; /* at most one request is outstanding: a host's queue is bounded */
} collector;
CUH_FORGET_AT_FORK(collector, NULL)

/* What is left over when the host has gone stays, even if another host starts in this process. */
static bool has_stopped(void)
{
    static bool is_stopped;
    bool is_gone = !cuh_host_is_alive();
    if (is_gone && cuh_pending_total() > 0) {
        CUH_STORE(&is_stopped, true, CUH_RELAXED);
    }
    return is_gone || CUH_LOAD(&is_stopped, CUH_RELAXED);
}

unsigned cuh_collect_limits_of_host(void)
{
    const cuh_Host *host = cuh_host();
    return host != NULL && host->schedule_drain != NULL ? CUH_WITHOUT_USER_CODE : 0;
}

static void request_drain(void)
{
    if (cuh_collect_limits_of_host() != 0 && !has_stopped() &&
        !CUH_EXCHANGE(&collector.is_drain_requested, true, CUH_SEQ_CST) &&
        !cuh_host()->schedule_drain()) {
        CUH_STORE(&collector.is_drain_requested, false, CUH_SEQ_CST);
    }
}

size_t cuh_collect_drain_length(void)
{
    return cuh_pending_count(CUH_DRIVER_FORBIDS_CALLS) + cuh_pending_count(CUH_WOULD_RUN_USER_CODE);
}

void cuh_collect_ask_for_drain(void)
{
    if (cuh_collect_drain_length() + cuh_pending_count(CUH_WOULD_WAIT) > 0) {
        request_drain();
    }
}

void cuh_collect_tell_thread(bool outlasts_a_drain)
{
    void (*listener)(bool) = CUH_LOAD(&cuh_collect_thread_listener, CUH_ACQUIRE);
    if (listener != NULL) {
        listener(outlasts_a_drain);
    }
}

static void note_pending(cuh_Outcome why)
{
    bool is_ready = why == CUH_DRIVER_FORBIDS_CALLS || why == CUH_WOULD_RUN_USER_CODE;
    if (is_ready || why == CUH_WOULD_WAIT) {
        request_drain();
    }
    if (why <= CUH_WOULD_RUN_USER_CODE) {
        cuh_collect_tell_thread(!is_ready);
    }
}

CUH_AT_LOAD(listen_for_pending_releases)
{
    cuh_pending_listener = note_pending;
}

void cuh_collect_expect_more(void)
{
    void (*listener)(void) = CUH_LOAD(&cuh_collect_host_listener, CUH_ACQUIRE);
    if (listener != NULL) {
        listener();
    }
}

static const cuh_MarkSource *source_with_marks(void)
{
    const cuh_MarkSource *source = CUH_LOAD(&cuh_mark_source, CUH_ACQUIRE);
    return source != NULL && CUH_LOAD(source->count, CUH_SEQ_CST) > 0 ? source : NULL;
}

bool cuh_collect_has_any(void)
{
    return cuh_pending_total() > 0 || source_with_marks() != NULL;
}

bool cuh_collect_has_unattended_work(void)
{
    size_t count =
        cuh_collect_limits_of_host() == 0 ? cuh_pending_count(CUH_WOULD_RUN_USER_CODE) : 0;
    for (int why = CUH_DRIVER_FORBIDS_CALLS; why <= CUH_WORK_IS_QUEUED; why++) {
        count += cuh_pending_count((cuh_Outcome)why);
    }
    return count > 0 || source_with_marks() != NULL;
}

/* True if there were any. */
static bool await_collectors(Collectors *collectors)
{
    bool has_waited = false;
    for (unsigned half = 0; half < 2; half++) {
        while (CUH_LOAD(&collectors->count[half], CUH_SEQ_CST) > 0) {
            CUH_STORE(&collectors->half, 1 - half, CUH_RELAXED);
            cuh_HostPause pause = cuh_host_pause();
            cuh_os_sleep(1);
            cuh_host_resume(pause);
            has_waited = true;
        }
    }
    return has_waited;
}

static size_t try_pending(cuh_Outcome why, size_t most, size_t most_failures)
{
    size_t count = cuh_pending_count(why);
    size_t ended = 0;
    for (size_t tried = 0;
         tried < count && tried < most && tried - ended < most_failures && !has_stopped();
         tried++) {
        ended += cuh_pending_try_oldest(why);
    }
    return ended;
}

/* Adds the count of marks that it found passed to `passed`, and gives that of releases that ran. */
static size_t run_phase(cuh_Policy policy, bool is_users, size_t *passed)
{
    Collectors *collectors = is_users ? &collector.with_user_code : &collector.without_user_code;
    size_t *count = &collectors->count[CUH_LOAD(&collectors->half, CUH_RELAXED)];
    CUH_ADD(count, 1, CUH_SEQ_CST);
    unsigned earlier = cuh_thread_limit(CUH_WHILE_COLLECTING | policy.limits |
                                        (is_users ? 0 : CUH_WITHOUT_USER_CODE));
    const cuh_MarkSource *source = is_users ? NULL : source_with_marks();
    size_t marks = source != NULL ? source->collect(policy) : 0;
    size_t ended = is_users ? try_pending(CUH_WOULD_RUN_USER_CODE, policy.most, CUH_ALL) : 0;
    if (!is_users && cuh_pending_total() > 0) {
        ended += try_pending(CUH_DRIVER_FORBIDS_CALLS, policy.most, CUH_ALL);
        ended += try_pending(CUH_STREAM_IS_CAPTURING, policy.most, policy.questions);
        ended += try_pending(CUH_WORK_IS_QUEUED, policy.most, policy.questions);
        ended += policy.limits & CUH_UNATTENDED
                     ? 0
                     : try_pending(CUH_NEEDS_ANOTHER_THREAD, policy.most, policy.questions);
        ended += policy.limits & CUH_WITHOUT_WAITS
                     ? 0
                     : try_pending(CUH_WOULD_WAIT, policy.most, CUH_ALL);
    }
    cuh_thread.limits = earlier;
    if (marks + ended > 0) {
        CUH_ADD(&cuh_collections, 1, CUH_RELEASE);
    }
    CUH_SUBTRACT(count, 1, CUH_SEQ_CST);
    *passed += marks;
    return ended;
}

bool cuh_collect_is_allowed(void)
{
    return cuh_thread.limits == 0 && cuh_os_may_call_driver() && !has_stopped();
}

/* One that asks everything and may wait also waits for what other collectors have just taken. */
size_t cuh_collect(cuh_Policy policy)
{
    bool is_thorough = policy.questions == CUH_ALL && !(policy.limits & CUH_WITHOUT_WAITS);
    size_t total = 0;
    for (int round = 1; cuh_collect_is_allowed(); round++) {
        size_t passed = 0;
        size_t ended = 0;
        if (cuh_collect_has_any()) {
            ended = run_phase(policy, false, &passed);
        }
        bool has_waited = is_thorough && await_collectors(&collector.without_user_code);
        if (!(policy.limits & CUH_WITHOUT_USER_CODE) &&
            cuh_pending_count(CUH_WOULD_RUN_USER_CODE) > 0) {
            ended += run_phase(policy, true, &passed);
        }
        total += passed + ended;
        bool may_find_more =
            is_thorough && (passed > 0 || has_waited) && round < MOST_ROUNDS_FOR_MARKS_ALONE;
        if (policy.most != CUH_ALL || (ended == 0 && !may_find_more)) {
            break;
        }
    }
    return total;
}

void cuh_collect_drain(unsigned limits, size_t most)
{
    (void)cuh_collect((cuh_Policy){limits, most, most, false});
    CUH_STORE(&collector.is_drain_requested, false, CUH_SEQ_CST);
    /* A release just before the flag was cleared made no request of its own. */
    if (cuh_collect_drain_length() + (limits == 0 ? cuh_pending_count(CUH_WOULD_WAIT) : 0) > 0) {
        request_drain();
    }
}

void cuh_collect_await_user_code(void)
{
    (void)await_collectors(&collector.with_user_code);
}
