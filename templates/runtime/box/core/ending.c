#include "ending.h"

#include "host.h"
#include "pending.h"
#include "registry.h"

bool cuh_ending_work_may_need_host;
struct cuh_Watchers cuh_box_watchers;

CUresult cuh_box_discard(cuh_Box *box, CUresult status)
{
    if (CUH_LOAD(&box->references, CUH_RELAXED) == CUH_UNDO_FAILED) {
        box->references = 0;
        cuh_pending_add(box, CUH_LEAKED);
        return status;
    }
    cuh_box_announce(box, CUH_ENDED);
    if (cuh_box_kind(box)->drop != NULL) {
        cuh_box_kind(box)->drop(box);
    }
    bool holds_kept = CUH_LOAD(&box->standing, CUH_RELAXED) & CUH_HOLDS_KEPT;
    cuh_Box *kept = NULL;
    for (size_t i = 0; cuh_box_nth_kept(&kept, box, i); i++) {
        (holds_kept ? cuh_box_let_go : cuh_box_release)(kept);
    }
    free(box);
    return status;
}

static cuh_Outcome check_limits(const cuh_Kind *kind, unsigned limits)
{
    return limits & (CUH_IN_A_CALLBACK | CUH_IN_OWN_CALLS)            ? CUH_DRIVER_FORBIDS_CALLS
           : kind->waits_for_device && (limits & CUH_WITHOUT_WAITS)   ? CUH_WOULD_WAIT
           : kind->runs_user_code && (limits & CUH_WITHOUT_USER_CODE) ? CUH_WOULD_RUN_USER_CODE
                                                                      : CUH_ENDED;
}

static inline cuh_Outcome end_resource(cuh_Box *box)
{
    const cuh_Kind *kind = cuh_box_kind(box);
    cuh_Outcome outcome = kind->obstacle != NULL ? kind->obstacle(box) : CUH_ENDED;
    if (outcome != CUH_ENDED || (kind->attempt == NULL && kind->destroy == NULL)) {
        return outcome;
    }
    cuh_HostPause pause = kind->keeps_host_lock ? (cuh_HostPause){NULL} : cuh_host_pause();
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
    cuh_Outcome outcome = limits != 0 ? check_limits(kind, limits) : CUH_ENDED;
    if (outcome != CUH_ENDED || kind->survives_fork) {
        return outcome != CUH_ENDED ? outcome : end_resource(box);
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
    return end_resource(box);
}

static inline cuh_Outcome conclude(cuh_Box *box, unsigned limits)
{
    cuh_Outcome outcome = try_to_end(box, limits);
    if (outcome != CUH_ENDED) {
        cuh_pending_add(box, outcome);
    } else {
        (void)cuh_box_discard(box, CUDA_SUCCESS);
    }
    return outcome;
}

cuh_Outcome cuh_ending_run_again(cuh_Box *box)
{
    return conclude(box, cuh_thread.limits);
}

void cuh_ending_unnest(void)
{
    cuh_Thread *own = &cuh_thread;
    while (own->queued != NULL && own->depth <= CUH_MOST_NESTED_RELEASES) {
        cuh_Box *next = (cuh_Box *)own->queued;
        own->queued = next->entry.next;
        (void)cuh_ending_run_again(next);
    }
    own->depth--;
}

/*
 * Runs when the caller's reference looks like the last. Another thread may still find the box in
 * its registry and take a reference, so the registry checks the count again under its lock.
 */
CUH_NEVER_INLINE void cuh_box_end(cuh_Box *box)
{
    const cuh_Kind *kind = cuh_box_kind(box);
    if (kind->registry != NULL && !cuh_box_is_inherited(box) && !cuh_registry_release(box)) {
        return;
    }
    cuh_Thread *own = &cuh_thread;
    if (kind->is_shallow) {
        (void)conclude(box, own->limits);
    } else if (own->depth >= CUH_MOST_NESTED_RELEASES && !kind->lists_itself) {
        box->entry.next = own->queued;
        own->queued = &box->entry;
    } else {
        own->depth++;
        (void)conclude(box, own->limits);
        cuh_ending_unnest();
    }
}
