#include "box.h"

#include "ending.h"
#include "postponed.h"
#include "registry.h"

#include <stdlib.h>

/* Bounded, since a thread that only releases would otherwise run the count over. */
#define MAX_SPARE_REFERENCES 1024

uint16_t cuh_fork_generation;
cuh_Watcher *cuh_box_watchers;

static cuh_Mutex watchers_mutex;

static void count_fork(void)
{
    cuh_fork_generation++;
    watchers_mutex = (cuh_Mutex){0};
}

CUH_AT_LOAD(watch_forks_for_boxes)
{
    cuh_os_after_fork(count_fork);
}

void cuh_box_watch(cuh_Watcher *watcher)
{
    if (CUH_LOAD(&watcher->is_listed, CUH_ACQUIRE)) {
        return;
    }
    cuh_mutex_lock(&watchers_mutex);
    if (!watcher->is_listed) {
        watcher->next = cuh_box_watchers;
        CUH_STORE(&cuh_box_watchers, watcher, CUH_RELEASE);
        CUH_STORE(&watcher->is_listed, true, CUH_RELEASE);
    }
    cuh_mutex_unlock(&watchers_mutex);
}

CUH_NEVER_INLINE void cuh_box_tell_watchers(cuh_Box *box, cuh_Outcome outcome)
{
    const cuh_Watcher *watcher = CUH_LOAD(&cuh_box_watchers, CUH_ACQUIRE);
    for (; watcher != NULL; watcher = watcher->next) {
        watcher->tell(box, outcome);
    }
}

CUresult cuh_box_discard(cuh_Box *box, CUresult status)
{
    const cuh_Kind *kind = cuh_box_kind(box);
    if (CUH_LOAD(&box->references, CUH_RELAXED) == CUH_UNDO_FAILED) {
        box->references = 0;
        cuh_postponed_add(box, CUH_LEAKED);
        return status;
    }
    cuh_box_announce_end(box);
    if (kind->drop != NULL) {
        kind->drop(box);
    }
    free(box);
    return status;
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
    cuh_ending_run(box);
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
