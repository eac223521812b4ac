#include "ending.h"

#include "layer.h"
#include "postponed.h"

/* A release can set off another through a host's hook, to any depth. Past this one they queue. */
#define MAX_NESTED_RELEASES 16

typedef struct Releases {
    unsigned limits;
    unsigned depth;
    cuh_Entry *queued;
} Releases;

bool cuh_ending_work_may_need_host;

static _Thread_local Releases releases;

unsigned cuh_ending_limits(void)
{
    return releases.limits;
}

unsigned cuh_ending_limit(unsigned more)
{
    unsigned earlier = releases.limits;
    releases.limits = earlier | more;
    return earlier;
}

void cuh_ending_restore_limits(unsigned earlier)
{
    releases.limits = earlier;
}

bool cuh_ending_is_moot_after(CUresult status)
{
    return status == CUDA_ERROR_DEINITIALIZED || cuh_report_is_fatal(status);
}

uint64_t cuh_ending_thread(const cuh_Box *box)
{
    const cuh_Kind *kind = cuh_box_kind(box);
    if (kind->thread_offset != 0) {
        return *CUH_MEMBER_AT(uint64_t, box, kind->thread_offset);
    }
    return kind->place != NULL ? kind->place(box).thread : 0;
}

/* A stream that has gone with its thread ties nothing, but a graphics resource stays tied. */
static cuh_Outcome check_thread(const cuh_Box *box)
{
    const cuh_Kind *kind = cuh_box_kind(box);
    uint64_t thread = cuh_ending_thread(box);
    if (thread == 0 || cuh_thread_is_current(thread) || cuh_box_is_inherited(box)) {
        return CUH_ENDED;
    }
    if (cuh_thread_is_alive(thread)) {
        return CUH_NEEDS_ITS_THREAD;
    }
    if (kind->thread_offset == 0) {
        return CUH_ENDED;
    }
    cuh_report_status(kind->call_name, &box->entry.key, CUDA_ERROR_ILLEGAL_STATE,
                      "was skipped and the resource leaked, as its thread has exited");
    return CUH_LEAKED;
}

CUH_NEVER_INLINE static cuh_Outcome check_limits(const cuh_Box *box, unsigned limits)
{
    const cuh_Kind *kind = cuh_box_kind(box);
    if (limits & (CUH_IN_A_CALLBACK | CUH_AMONG_TIMELINES)) {
        return CUH_DRIVER_FORBIDS_CALLS;
    }
    cuh_Outcome outcome = check_thread(box);
    if (outcome != CUH_ENDED) {
        return outcome;
    }
    if (kind->waits_for_device && (limits & CUH_WITHOUT_WAITS)) {
        return CUH_WOULD_WAIT;
    }
    if (kind->runs_user_code && (limits & CUH_WITHOUT_USER_CODE)) {
        return CUH_WOULD_RUN_USER_CODE;
    }
    return CUH_ENDED;
}

/* The layer's own events do not keep their context, so they have to go before it. */
CUH_NEVER_INLINE static cuh_Outcome clear_context(cuh_Box *context)
{
    (void)context;
    cuh_Outcome outcome = CUH_ENDED;
#ifdef CUH_HAS_TIMELINE
    outcome = cuh_timelines_leave(context);
#endif
#ifdef CUH_HAS_LEASES
    outcome = outcome == CUH_ENDED ? cuh_leases_leave(context) : outcome;
#endif
#ifdef CUH_HAS_SPARES
    if (outcome == CUH_ENDED) {
        cuh_spares_leave(context);
    }
#endif
    return outcome;
}

/* Even bookkeeping calls the driver where it has to switch to a context first. */
static inline bool destroy_may_wait(const cuh_Box *box)
{
    const cuh_Kind *kind = cuh_box_kind(box);
    return !kind->keeps_host_lock || (kind->place != NULL && kind->place(box).context != NULL);
}

static inline cuh_Outcome end_resource(cuh_Box *box)
{
    const cuh_Kind *kind = cuh_box_kind(box);
    cuh_Outcome outcome = kind->obstacle != NULL ? kind->obstacle(box) : CUH_ENDED;
    if (outcome != CUH_ENDED || (kind->attempt == NULL && kind->destroy == NULL)) {
        return outcome;
    }
    cuh_HostPause pause = destroy_may_wait(box) ? cuh_host_pause() : (cuh_HostPause){NULL};
    if (kind->attempt != NULL) {
        outcome = kind->attempt(box);
    } else {
        kind->destroy(box);
    }
    cuh_host_resume(pause);
    return outcome;
}

static inline cuh_Outcome try_to_end(cuh_Box *box, unsigned limits)
{
    const cuh_Kind *kind = cuh_box_kind(box);
    /* Such a box has only a table to leave, which it must do before its link is reused. */
    if (kind->lists_itself && kind->attempt == NULL) {
        return cuh_box_is_inherited(box) || cuh_os_is_exiting() ? CUH_ENDED : end_resource(box);
    }
    cuh_Outcome outcome = limits != 0 ? check_limits(box, limits) : CUH_ENDED;
    if (outcome != CUH_ENDED) {
        return outcome;
    }
    if (kind->survives_fork) {
        return end_resource(box);
    }
    if (cuh_box_is_inherited(box) || (box->superseded && kind->skips_superseded)) {
        return CUH_ENDED;
    }
    if (!cuh_os_may_call_driver() && (kind->attempt != NULL || kind->destroy != NULL)) {
        bool can_be_freed = cuh_os_is_exiting() && !kind->lists_itself;
        return can_be_freed ? CUH_ENDED : CUH_DRIVER_FORBIDS_CALLS;
    }
    if (kind->waits_for_device && CUH_LOAD(&cuh_ending_work_may_need_host, CUH_RELAXED) &&
        !cuh_host_is_alive()) {
        return CUH_LEFT_TO_EXIT;
    }
    outcome = cuh_box_is_registered_context(box) ? clear_context(box) : CUH_ENDED;
    return outcome == CUH_ENDED ? end_resource(box) : outcome;
}

static inline cuh_Outcome settle(cuh_Box *box, unsigned limits)
{
    const cuh_Kind *kind = cuh_box_kind(box);
    cuh_Outcome outcome = try_to_end(box, limits);
    if (outcome != CUH_ENDED) {
        cuh_postponed_add(box, outcome);
    }
    if (kind->lists_itself && kind->attempt != NULL) {
        cuh_postponed_note_settled();
    }
    if (outcome == CUH_ENDED) {
        (void)cuh_box_discard(box, CUDA_SUCCESS);
    }
    return outcome;
}

CUH_FLATTEN void cuh_ending_run(cuh_Box *box)
{
    Releases *mine = &releases;
    const cuh_Kind *kind = cuh_box_kind(box);
    if (kind->is_shallow) {
        (void)settle(box, mine->limits);
        return;
    }
    if (mine->depth >= MAX_NESTED_RELEASES && !kind->lists_itself) {
        box->entry.next = mine->queued;
        mine->queued = &box->entry;
        return;
    }
    mine->depth++;
    (void)settle(box, mine->limits);
    while (mine->queued != NULL && mine->depth <= MAX_NESTED_RELEASES) {
        cuh_Box *next = (cuh_Box *)mine->queued;
        mine->queued = next->entry.next;
        (void)settle(next, mine->limits);
    }
    mine->depth--;
}

cuh_Outcome cuh_ending_run_again(cuh_Box *box)
{
    return settle(box, releases.limits);
}
