#include "box.h"

#include "host.h"
#include "os.h"
#include "registry.h"
#include "tracking.h"
#include "weak.h"

#include <stdlib.h>

/* A release can set off another through a host's hook, to any depth. Past this one they queue. */
#define MAX_NESTED_RELEASES 16

/* Bounded, since a thread that only releases would otherwise run the count over. */
#define MAX_SPARE_REFERENCES 1024

typedef struct Releases {
    unsigned depth;
    cuh_Entry *postponed;
} Releases;

static _Thread_local Releases releases;

uint16_t cuh_fork_generation;
bool cuh_boxes_are_watched;

static void count_fork(void)
{
    cuh_fork_generation++;
}

CUH_AT_LOAD(watch_forks_for_boxes)
{
    cuh_os_after_fork(count_fork);
}

CUH_NEVER_INLINE void cuh_box_tell_watchers(cuh_Box *box)
{
    cuh_tracking_forget(box);
    cuh_weak_expire(box);
}

CUresult cuh_box_discard(cuh_Box *box, CUresult status)
{
    const cuh_Kind *kind = cuh_box_kind(box);
    cuh_box_announce_end(box);
    if (kind->drop != NULL) {
        kind->drop(box);
    }
    free(box);
    return status;
}

static bool still_owns_resource(const cuh_Box *box)
{
    const cuh_Kind *kind = cuh_box_kind(box);
    if (cuh_box_is_inherited(box) && !kind->survives_fork) {
        return false;
    }
    /* One that lists itself must still leave its table. Its cleanup then calls nothing. */
    if (!cuh_os_may_call_driver() && !kind->lists_itself && !kind->survives_fork) {
        return false;
    }
    return !(box->superseded && kind->skips_superseded);
}

/* Even bookkeeping calls the driver where it has to switch to a context first. */
static inline bool destroy_may_wait(const cuh_Box *box)
{
    const cuh_Kind *kind = cuh_box_kind(box);
    return !kind->keeps_host_lock || (kind->place != NULL && kind->place(box).context != NULL);
}

static inline void destroy_and_free(cuh_Box *box)
{
    const cuh_Kind *kind = cuh_box_kind(box);
    if (kind->destroy != NULL && still_owns_resource(box)) {
        cuh_HostPause pause = destroy_may_wait(box) ? cuh_host_pause() : (cuh_HostPause){NULL};
        kind->destroy(box);
        cuh_host_resume(pause);
    }
    (void)cuh_box_discard(box, CUDA_SUCCESS);
}

static void destroy_and_free_or_postpone(cuh_Box *box)
{
    Releases *mine = &releases;
    if (mine->depth >= MAX_NESTED_RELEASES && !cuh_box_kind(box)->lists_itself) {
        box->entry.next = mine->postponed;
        mine->postponed = &box->entry;
        return;
    }
    mine->depth++;
    destroy_and_free(box);
    while (mine->postponed != NULL && mine->depth <= MAX_NESTED_RELEASES) {
        cuh_Box *next = (cuh_Box *)mine->postponed;
        mine->postponed = next->entry.next;
        destroy_and_free(next);
    }
    mine->depth--;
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
    if (kind->is_shallow) {
        destroy_and_free(box);
    } else {
        destroy_and_free_or_postpone(box);
    }
}

static void drop_reference(cuh_Box *box)
{
    if (CUH_SUBTRACT(&box->references, 1, CUH_ACQ_REL) != 0) {
        return;
    }
    const cuh_Kind *kind = cuh_box_kind(box);
    if (kind->recycle == NULL || !kind->recycle(box)) {
        cuh_box_end(box);
    }
}

/* A sole owner needs no atomic operation, unless something but its registry can find the box. */
static bool is_sole_owner(const cuh_Box *box)
{
    return CUH_LOAD(&box->references, CUH_ACQUIRE) == 1 && !cuh_box_kind(box)->lists_itself;
}

void cuh_box_release_counted(cuh_Box *box)
{
    uint8_t counting = cuh_box_counting(box);
    if (CUH_LIKELY(counting == CUH_COUNTS_ITSELF)) {
        /* Reading the count first would stall on the retain before. */
        drop_reference(box);
        return;
    }
    cuh_Reserve *reserve = cuh_box_own_reserve(box);
    if (reserve != NULL && reserve->spare < MAX_SPARE_REFERENCES) {
        CUH_STORE(&reserve->spare, reserve->spare + 1, CUH_RELAXED);
    } else if (counting == CUH_NEVER_SHARED && is_sole_owner(box)) {
        cuh_box_end(box);
    } else {
        drop_reference(cuh_box_counter(box));
    }
}
