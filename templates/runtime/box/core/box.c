#include "box.h"

#include "ending.h"
#include "host.h"
#include "pending.h"
#include "registry.h"

/* Bounded, since a thread that only releases would otherwise run the count over. */
#define MAX_SPARE_REFERENCES 1024

struct cuh_Watchers cuh_box_watchers;

/* For a size that it knows, gcc would clear with a string instruction, which is slow to start. */
CUH_NEVER_INLINE void *cuh_box_new(const cuh_Kind *kind, size_t size)
{
    cuh_Box *box = malloc(size);
    if (box != NULL) {
        *box = cuh_box_start(kind);
        memset(box + 1, 0, size - sizeof *box);
    }
    return box;
}

CUresult cuh_box_discard(cuh_Box *box, CUresult status)
{
    const cuh_Kind *kind = cuh_box_kind(box);
    if (CUH_LOAD(&box->references, CUH_RELAXED) == CUH_UNDO_FAILED) {
        box->references = 0;
        cuh_pending_add(box, CUH_LEAKED);
        return status;
    }
    cuh_box_announce(box, CUH_ENDED);
    if (kind->drop != NULL) {
        kind->drop(box);
    }
    bool holds_kept = CUH_LOAD(&box->standing, CUH_RELAXED) & CUH_HOLDS_KEPT;
    for (const size_t *at = kind->kept; at != NULL && *at != 0; at++) {
        (holds_kept ? cuh_box_let_go : cuh_box_release)(*CUH_MEMBER_AT(cuh_Box *, box, *at));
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

static bool add_hold_if_held(cuh_Box *box)
{
    uint32_t seen = CUH_LOAD(&box->holds, CUH_ACQUIRE);
    while (seen != 0 && !CUH_COMPARE_EXCHANGE(&box->holds, &seen, seen + 1, CUH_ACQUIRE)) {
    }
    return seen != 0;
}

/* The holds' reference comes first, so that no release takes another for it. */
cuh_Box *cuh_box_hold(cuh_Box *box)
{
    if (cuh_box_is_counted(box) && !add_hold_if_held(box)) {
        cuh_box_retain(box);
        if (CUH_ADD(&box->holds, 1, CUH_ACQ_REL) > 1) {
            drop_reference(box);
        }
    }
    return box;
}

void cuh_box_let_go(cuh_Box *box)
{
    if (cuh_box_is_counted(box) && CUH_SUBTRACT(&box->holds, 1, CUH_ACQ_REL) == 0) {
        drop_reference(box);
    }
}

static void hold_one(cuh_Box *kept, void *unused)
{
    (void)unused;
    cuh_box_hold(kept);
}

static void undo_or_finish_holding(cuh_Box *kept, void *was_held)
{
    (*(bool *)was_held ? cuh_box_let_go : cuh_box_release)(kept);
}

uint8_t cuh_box_add_standing(cuh_Box *box, uint8_t more)
{
    uint8_t seen = CUH_LOAD(&box->standing, CUH_RELAXED);
    while (!CUH_COMPARE_EXCHANGE(&box->standing, &seen, (uint8_t)(seen | more), CUH_ACQ_REL)) {
    }
    return seen;
}

void cuh_box_hold_kept(cuh_Box *box)
{
    cuh_box_visit_kept(box, hold_one, NULL);
    bool was_held = cuh_box_add_standing(box, CUH_HOLDS_KEPT) & CUH_HOLDS_KEPT;
    cuh_box_visit_kept(box, undo_or_finish_holding, &was_held);
}

static void retain_instead(cuh_Box *kept, void *unused)
{
    (void)unused;
    cuh_box_let_go(cuh_box_retain(kept));
}

void cuh_box_reclaim(cuh_Box *box)
{
    if (CUH_LOAD(&box->standing, CUH_RELAXED) != 0 &&
        (CUH_EXCHANGE(&box->standing, (uint8_t)0, CUH_ACQ_REL) & CUH_HOLDS_KEPT)) {
        cuh_box_visit_kept(box, retain_instead, NULL);
    }
}

/* With a hold of its own, this knows whose the last reference is. A long chain is cut short. */
CUH_NEVER_INLINE static void release_beside_holds(cuh_Box *box)
{
    const cuh_Kind *kind = cuh_box_kind(box);
    cuh_box_reclaim(box);
    if (!add_hold_if_held(box)) {
        drop_reference(box);
        return;
    }
    if (CUH_SUBTRACT(&box->references, 1, CUH_ACQ_REL) == 1 && !cuh_box_is_inherited(box) &&
        cuh_thread.depth < CUH_MOST_NESTED_RELEASES) {
        if (kind->abandon != NULL && cuh_ending_may_call_driver() && cuh_host_is_alive()) {
            kind->abandon(box);
        }
        cuh_thread.depth++;
        cuh_box_hold_kept(box);
        cuh_ending_unnest();
    }
    cuh_box_let_go(box);
}

void cuh_box_release_counted(cuh_Box *box)
{
    cuh_Reserve *reserve = cuh_box_own_reserve(box);
    if (reserve != NULL && reserve->spare < MAX_SPARE_REFERENCES) {
        CUH_STORE(&reserve->spare, reserve->spare + 1, CUH_RELAXED);
    } else if (cuh_box_counting(box) == CUH_NEVER_SHARED && is_sole_owner(box)) {
        cuh_box_end(box);
    } else if (CUH_LOAD(&box->holds, CUH_RELAXED) != 0 ||
               CUH_LOAD(&box->standing, CUH_RELAXED) != 0) {
        release_beside_holds(box);
    } else {
        drop_reference(box);
    }
}
