/* Making and releasing boxes. */
#ifndef CUH_BOX_H
#define CUH_BOX_H

#include "os.h"

#include <cuhandle_box.h>

CUH_BEGIN_HIDDEN

/* Where a release must run. */
typedef struct cuh_Place {
    CUcontext context;  /* null: wherever the caller is */
    bool ordering_lost; /* it belongs on another thread's per-thread stream */
} cuh_Place;

/* What the boxes of one function have in common. Only `head` is required. */
typedef struct cuh_Kind {
    cuh_KindHead head;
    size_t twins_offset;   /* of the cuh_Twins in a box that has them */
    size_t reserve_offset; /* of the cuh_Reserve in a box that has one */

    struct cuh_Registry *registry;
    void (*destroy)(cuh_Box *box); /* ends the resource */
    void (*drop)(cuh_Box *box);    /* lets go of what the box kept alive */

    /* Read by cuh_cleanup, the usual `destroy`. */
    CUresult (*call)(cuh_Box *box);
    const char *call_name;
    cuh_Place (*place)(const cuh_Box *box);
    bool breaks_capture;

    bool skips_superseded; /* its destroy would hit whatever took over the raw value */
    bool survives_fork;    /* its destroy touches only this process's memory or descriptors */
    bool lists_itself;     /* a table of its own can find it, until its destroy */
    bool waits_for_stream; /* it is safe only after the work on its deallocation stream */
    bool keeps_host_lock;  /* its destroy is bookkeeping, or gives that lock up itself */
    bool is_shallow;       /* what it keeps cannot lead to a long chain of releases */

    size_t imports_offset; /* of the cuh_Imports in a box that has them */
    const size_t *kept;    /* for tracking: the offset of each box that it keeps, up to a zero */

    /* Offered the box at its last release. True if it has taken the box for reuse. */
    bool (*recycle)(cuh_Box *box);
    size_t spares_index; /* which of a context's sets of spares the box goes to */
} cuh_Kind;

_Static_assert(offsetof(cuh_Kind, twins_offset) == offsetof(cuh_KindFront, twins_offset) &&
                   offsetof(cuh_Kind, reserve_offset) == offsetof(cuh_KindFront, reserve_offset),
               "clients read these through cuh_KindFront");

#define CUH_KEPT(...) ((const size_t[]){__VA_ARGS__, 0})

/* True once anything, such as a weak reference or tracking, may have to hear of a box's end. */
extern bool cuh_boxes_are_watched;

/* How many forks lie between the first process and this one. */
extern uint16_t cuh_fork_generation;

static inline const cuh_Kind *cuh_box_kind(const cuh_Box *box)
{
    return (const cuh_Kind *)box->kind;
}

static inline cuh_Box cuh_box_start(const cuh_Kind *kind)
{
    return (cuh_Box){.kind = &kind->head, .references = 1, .fork_generation = cuh_fork_generation};
}

static inline bool cuh_box_is_inherited(const cuh_Box *box)
{
    return box->fork_generation != cuh_fork_generation;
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
    uint32_t *references = &cuh_box_counter(box)->references;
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

/* The rest of a last release, for a box that was taken for reuse and is not wanted after all. */
void cuh_box_end(cuh_Box *box);

void cuh_box_tell_watchers(cuh_Box *box);

/* Every box passes through this before it is freed or reused. */
static inline void cuh_box_announce_end(cuh_Box *box)
{
    if (CUH_LOAD(&cuh_boxes_are_watched, CUH_RELAXED)) {
        cuh_box_tell_watchers(box);
    }
}

/* Frees a box that owns no resource and that nobody else has seen. Returns `status`. */
CUresult cuh_box_discard(cuh_Box *box, CUresult status);

CUH_END_HIDDEN

#endif
