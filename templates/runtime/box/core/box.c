#include "box.h"

#include "ending.h"
#include "host.h"

/* Bounded, since a thread that only releases would otherwise run the count over. */
#define MAX_SPARE_REFERENCES 1024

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

uint8_t cuh_box_add_standing(cuh_Box *box, uint8_t more)
{
    uint8_t seen = CUH_LOAD(&box->standing, CUH_RELAXED);
    while (!CUH_COMPARE_EXCHANGE(&box->standing, &seen, (uint8_t)(seen | more), CUH_ACQ_REL)) {
    }
    return seen;
}

/* Another thread may be doing the same, and then this one takes its holds back. */
void cuh_box_hold_kept(cuh_Box *box)
{
    cuh_Box *kept = NULL;
    for (size_t i = 0; cuh_box_nth_kept(&kept, box, i); i++) {
        cuh_box_hold(kept);
    }
    bool was_held = cuh_box_add_standing(box, CUH_HOLDS_KEPT) & CUH_HOLDS_KEPT;
    for (size_t i = 0; cuh_box_nth_kept(&kept, box, i); i++) {
        (was_held ? cuh_box_let_go : cuh_box_release)(kept);
    }
}

void cuh_box_reclaim(cuh_Box *box)
{
    bool was_held = CUH_LOAD(&box->standing, CUH_RELAXED) != 0 &&
                    (CUH_EXCHANGE(&box->standing, (uint8_t)0, CUH_ACQ_REL) & CUH_HOLDS_KEPT);
    cuh_Box *kept = NULL;
    for (size_t i = 0; was_held && cuh_box_nth_kept(&kept, box, i); i++) {
        cuh_box_let_go(cuh_box_retain(kept));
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
