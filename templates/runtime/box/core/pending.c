#include "pending.h"

#include "ending.h"
#include "lock.h"

/* Past either, the memory that waiting releases hold matters more than one wait. */
#define MOST_PILED_BOXES 1000
#define MOST_PILED_BYTES ((size_t)1 << 30)

/* Far more than there are calls that wait. Any others share the last pile. */
#define PILES 32

typedef struct BoxList {
    cuh_Entry *first;
    cuh_Entry *last;
    size_t length; /* atomic */
} BoxList;

typedef struct Pile {
    const char *call_name;
    size_t boxes;
    size_t bytes;
} Pile;

void (*cuh_pending_listener)(cuh_Outcome why);

/* The mutex is never held across a driver call, so a callback may take it. */
static struct {
    cuh_Mutex mutex;
    BoxList by_reason[CUH_LEAKED + 1];
    size_t total; /* atomic */
    Pile piles[PILES];
} pending;
CUH_FORGET_AT_FORK(pending, NULL)

static Pile *pile_of(const char *call_name)
{
    Pile *pile = pending.piles;
    call_name = call_name != NULL ? call_name : "";
    while (pile->call_name != NULL && strcmp(pile->call_name, call_name) != 0 &&
           pile < &pending.piles[PILES - 1]) {
        pile++;
    }
    pile->call_name = call_name;
    return pile;
}

static void count_box(cuh_Outcome why, const cuh_Box *box, size_t change)
{
    const cuh_Kind *kind = cuh_box_kind(box);
    CUH_STORE(&pending.by_reason[why].length, pending.by_reason[why].length + change, CUH_SEQ_CST);
    CUH_STORE(&pending.total, pending.total + (why != CUH_LEAKED ? change : 0), CUH_RELAXED);
    if (why == CUH_WOULD_WAIT) {
        Pile *pile = pile_of(kind->call_name);
        pile->boxes += change;
        pile->bytes +=
            kind->bytes_offset != 0 ? change * *CUH_MEMBER_AT(size_t, box, kind->bytes_offset) : 0;
    }
}

static void put_last(cuh_Outcome why, cuh_Box *box)
{
    BoxList *list = &pending.by_reason[why];
    box->entry.next = NULL;
    *(list->first != NULL ? &list->last->next : &list->first) = &box->entry;
    list->last = &box->entry;
    count_box(why, box, 1);
}

static cuh_Box *take_first(cuh_Outcome why)
{
    cuh_HostPause pause = cuh_lock(&pending.mutex);
    cuh_Box *box = (cuh_Box *)pending.by_reason[why].first;
    if (box != NULL) {
        pending.by_reason[why].first = box->entry.next;
        count_box(why, box, (size_t)-1);
    }
    cuh_unlock(&pending.mutex, pause);
    return box;
}

static void enlist(cuh_Box *box, cuh_Outcome why)
{
    cuh_HostPause pause = cuh_lock(&pending.mutex);
    put_last(cuh_outcome_is_pending(why) ? why : CUH_LEAKED, box);
    cuh_unlock(&pending.mutex, pause);
    void (*listener)(cuh_Outcome) = CUH_LOAD(&cuh_pending_listener, CUH_ACQUIRE);
    if (cuh_outcome_is_pending(why) && listener != NULL) {
        listener(why);
    }
}

CUH_NEVER_INLINE void cuh_pending_add(cuh_Box *box, cuh_Outcome why)
{
    cuh_box_announce(box, why);
    if (cuh_outcome_is_pending(why) && !(CUH_LOAD(&box->standing, CUH_RELAXED) & CUH_HOLDS_KEPT)) {
        /* What it keeps must not be collected before it is in its list. */
        unsigned limits = cuh_thread_limit(CUH_IN_OWN_CALLS);
        cuh_box_hold_kept(box);
        cuh_thread.limits = limits;
    }
    if (cuh_box_kind(box)->lists_itself) {
        CUH_STORE(&box->references, 1, CUH_RELEASE);
    }
    /* An exiting process has lost its other threads, perhaps with the mutex held. */
    if (!cuh_os_is_exiting()) {
        enlist(box, why);
    }
}

size_t cuh_pending_count(cuh_Outcome why)
{
    return CUH_LOAD(&pending.by_reason[why].length, CUH_SEQ_CST);
}

size_t cuh_pending_total(void)
{
    return CUH_LOAD(&pending.total, CUH_RELAXED);
}

bool cuh_pending_is_piled_up(const char *call_name)
{
    cuh_HostPause pause = cuh_lock(&pending.mutex);
    Pile pile = *pile_of(call_name);
    cuh_unlock(&pending.mutex, pause);
    return pile.boxes > MOST_PILED_BOXES || pile.bytes > MOST_PILED_BYTES;
}

bool cuh_pending_try_oldest(cuh_Outcome why)
{
    cuh_Box *box = take_first(why);
    if (box == NULL) {
        return false;
    }
    bool is_revived =
        cuh_box_kind(box)->lists_itself && CUH_SUBTRACT(&box->references, 1, CUH_ACQ_REL) != 0;
    return is_revived || !cuh_outcome_is_pending(cuh_ending_run_again(box));
}

void cuh_pending_reconsider(cuh_Outcome why)
{
    cuh_Box *box = NULL;
    for (size_t left = cuh_pending_count(why); left > 0 && (box = take_first(why)) != NULL;
         left--) {
        enlist(box, CUH_DRIVER_FORBIDS_CALLS);
    }
}

size_t cuh_pending_free_leaks(void)
{
    size_t count = 0;
    for (cuh_Box *box = NULL; (box = take_first(CUH_LEAKED)) != NULL; count++) {
        (void)cuh_box_discard(box, CUDA_SUCCESS);
    }
    return count;
}
