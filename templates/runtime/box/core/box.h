/* Making and releasing boxes. */
#ifndef CUH_BOX_H
#define CUH_BOX_H

#include "fork.h"
#include "outcome.h"
#include "thread.h"

#include <stdlib.h>

CUH_BEGIN_HIDDEN

/* Where a release must run. */
typedef struct cuh_Place {
    CUcontext context; /* null: wherever the caller is */
    CUcontext context_of_wait;
    bool is_barred; /* the calling thread may not go there now */
} cuh_Place;

struct cuh_CleanupStep;

/* What the boxes of one function have in common. Only `head` is required. */
typedef struct cuh_Kind {
    cuh_KindHead head;
    size_t twins_offset;   /* of the cuh_Twins in a box that has them */
    size_t reserve_offset; /* of the cuh_Reserve in a box that has one */
    struct cuh_Registry *registry;

    /* In the order of a box's end. */
    void (*abandon)(cuh_Box *box);         /* only holds are left, and one is the caller's */
    bool (*recycle)(cuh_Box *box);         /* true if it has taken the box for reuse */
    cuh_Outcome (*obstacle)(cuh_Box *box); /* CUH_ENDED where nothing stands in the way */
    cuh_Outcome (*attempt)(cuh_Box *box);  /* ends the resource, if it can */
    void (*destroy)(cuh_Box *box);         /* ends one whose end cannot be refused */
    void (*drop)(cuh_Box *box);            /* lets go of all but `kept` */
    const size_t *kept;                    /* the offset of each box that it keeps, up to a zero */

    /* Read by cuh_cleanup_attempt, the usual `attempt`. */
    CUresult (*call)(cuh_Box *box);
    CUresult (*wait)(cuh_Box *box); /* comes first, in a context of its own */
    const char *call_name;
    cuh_Place (*place)(cuh_Box *box);
    CUstream (*stream)(const cuh_Box *box);                        /* that the call is ordered on */
    void (*make_call)(cuh_Box *box, struct cuh_CleanupStep *step); /* in its own way */
    bool marks_stream; /* its call has to wait for the end of a capture */
    bool breaks_capture;

    /* Each is the offset of a member, or zero. */
    size_t life_offset;        /* a cuh_Life, with which its resource ends */
    size_t capture_offset;     /* a cuh_MadeIn */
    size_t free_stream_offset; /* a deallocation stream that its release only follows */
    size_t work_stream_offset; /* the stream that a library's object works on */
    size_t pool_offset;        /* the box of a pool that must outlast the free */
    size_t frees_offset;       /* a pool's cuh_Frees */
    size_t imports_offset;     /* a cuh_Imports */
    size_t tie_offset;         /* a cuh_Tie */
    size_t bytes_offset;       /* the size of memory whose free waits */

    bool waits_for_device;
    bool waits_for_stream; /* it is safe only after the work on its deallocation stream */
    bool runs_user_code;
    bool skips_superseded; /* its destroy would hit whatever took over the raw value */
    bool survives_fork;    /* its destroy touches only this process's memory or descriptors */
    bool lists_itself;     /* a table of its own can find it, until its destroy */
    bool keeps_host_lock;  /* its destroy is bookkeeping, or gives that lock up itself */
    bool is_shallow;       /* what it keeps cannot lead to a long chain of releases */
    bool is_green;         /* a context that only one thread at a time may have current */
} cuh_Kind;

_Static_assert(offsetof(cuh_Kind, twins_offset) == offsetof(cuh_KindFront, twins_offset) &&
                   offsetof(cuh_Kind, reserve_offset) == offsetof(cuh_KindFront, reserve_offset),
               "clients read these through cuh_KindFront");

#define CUH_KEPT(...) ((const size_t[]){__VA_ARGS__, 0})

#define CUH_MEMBER_AT(type, box, offset) ((type *)((char *)(box) + (offset)))

/* Each is null until it is needed, and then hears of every try of a last release. */
extern struct cuh_Watchers {
    void (*weak_references)(cuh_Box *box);
    void (*tracking)(cuh_Box *box, cuh_Outcome outcome);
} cuh_box_watchers;

static inline const cuh_Kind *cuh_box_kind(const cuh_Box *box)
{
    return (const cuh_Kind *)box->kind;
}

static inline cuh_Box cuh_box_start(const cuh_Kind *kind)
{
    return (cuh_Box){.kind = &kind->head, .references = 1, .fork_generation = cuh_fork_generation};
}

/* A box of `size` bytes that has one reference and is otherwise all zeros. Null without memory. */
static inline void *cuh_box_new(const cuh_Kind *kind, size_t size)
{
    cuh_Box *box = malloc(size);
    if (box != NULL) {
        *box = cuh_box_start(kind);
        memset(box + 1, 0, size - sizeof *box);
    }
    return box;
}

static inline bool cuh_box_is_inherited(const cuh_Box *box)
{
    return box->fork_generation != cuh_fork_generation;
}

/* The nth box that this one keeps, which may be an empty handle's. False past the last. */
static inline bool cuh_box_nth_kept(cuh_Box **kept, const cuh_Box *box, size_t n)
{
    size_t offset = cuh_box_kind(box)->kept != NULL ? cuh_box_kind(box)->kept[n] : 0;
    *kept = offset != 0 ? *CUH_MEMBER_AT(cuh_Box *, box, offset) : NULL;
    return offset != 0;
}

/* Null unless the box has a reserve that is the calling thread's. */
static inline cuh_Reserve *cuh_box_own_reserve(cuh_Box *box)
{
    if (cuh_box_counting(box) != CUH_HAS_RESERVE) {
        return NULL;
    }
    cuh_Reserve *reserve = (cuh_Reserve *)((char *)box + cuh_box_kind(box)->reserve_offset);
    return CUH_LOAD(&reserve->thread, CUH_RELAXED) == cuh_os_thread() ? reserve : NULL;
}

/* As cuh_box_retain, but it takes a spare reference from the thread's reserve where it can. */
static inline cuh_Box *cuh_box_retain_fast(cuh_Box *box)
{
    cuh_Reserve *reserve = cuh_box_is_counted(box) ? cuh_box_own_reserve(box) : NULL;
    if (reserve == NULL || reserve->spare == 0) {
        return cuh_box_retain(box);
    }
    CUH_STORE(&reserve->spare, reserve->spare - 1, CUH_RELAXED);
    return box;
}

/* Takes a reference unless the last one is gone. The caller's lock keeps the memory valid. */
static inline bool cuh_box_try_retain(cuh_Box *box)
{
    cuh_box_note_shared(box);
    uint32_t *references = &box->references;
    uint32_t seen = 0;
    while ((seen = CUH_LOAD(references, CUH_ACQUIRE)) != 0) {
        if (CUH_COMPARE_EXCHANGE(references, &seen, seen + 1, CUH_ACQUIRE)) {
            return true;
        }
    }
    return false;
}

void cuh_box_release_counted(cuh_Box *box);

/* Accepts the boxes of empty and borrowed handles too. */
static inline void cuh_box_release(cuh_Box *box)
{
    if (cuh_box_is_counted(box)) {
        cuh_box_release_counted(box);
    }
}

/*
 * A hold is a reference that the program cannot use, such as queued work's. Once a box has only
 * holds, it is abandoned: its kind can then act while the program's release is still running, and
 * what the box keeps is held too. Both accept the boxes of empty and borrowed handles.
 */
cuh_Box *cuh_box_hold(cuh_Box *box);
void cuh_box_let_go(cuh_Box *box);

/* Turns the one reference to a box that nobody else can see into a hold. */
static inline cuh_Box *cuh_box_as_hold(cuh_Box *box)
{
    box->counting = CUH_COUNTS_ITSELF;
    box->holds = 1;
    return box;
}

/* The bits of a box's `standing`. */
enum {
    CUH_HOLDS_KEPT = 1, /* it has holds on what it keeps, in place of references */
    CUH_IS_ORDERED = 2  /* a hold lasts until its stream has reached the program's release */
};

static inline bool cuh_box_is_abandoned(const cuh_Box *box)
{
    return cuh_box_is_counted(box) && CUH_LOAD(&box->holds, CUH_RELAXED) > 0 &&
           CUH_LOAD(&box->references, CUH_RELAXED) == 1;
}

/* Gives the standing that it had. */
uint8_t cuh_box_add_standing(cuh_Box *box, uint8_t more);

static inline bool cuh_box_is_ordered(const cuh_Box *box)
{
    return CUH_LOAD(&box->standing, CUH_RELAXED) & CUH_IS_ORDERED;
}

void cuh_box_hold_kept(cuh_Box *box);

/* Undoes all that abandoning did, for a box that a lookup has given back to the program. */
void cuh_box_reclaim(cuh_Box *box);

/* The rest of a last release, for a box that was taken for reuse and is not wanted after all. */
void cuh_box_end(cuh_Box *box);

/* Every box passes through this with CUH_ENDED before it is freed or reused. */
static inline void cuh_box_announce(cuh_Box *box, cuh_Outcome outcome)
{
    if (CUH_LOAD(&cuh_box_watchers.weak_references, CUH_ACQUIRE) != NULL) {
        CUH_LOAD(&cuh_box_watchers.weak_references, CUH_RELAXED)(box);
    }
    if (CUH_LOAD(&cuh_box_watchers.tracking, CUH_ACQUIRE) != NULL) {
        CUH_LOAD(&cuh_box_watchers.tracking, CUH_RELAXED)(box, outcome);
    }
}

/* The count of a new box whose resource could neither be delivered nor destroyed again. */
#define CUH_UNDO_FAILED UINT32_MAX

/* Frees a box that nobody else can see, unless its undo failed: that leaks. Returns `status`. */
CUresult cuh_box_discard(cuh_Box *box, CUresult status);

CUH_END_HIDDEN

#endif
