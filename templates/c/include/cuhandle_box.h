/* The counted box behind a handle. C++ and Cython clients compile this layout in, so it can only
 * grow at its end. */
#ifndef CUH_BOX_LAYOUT_H
#define CUH_BOX_LAYOUT_H

#include "cuhandle.h"
#include "cuhandle_compiler.h"

#include <string.h>

/* The box of every borrowed handle. It is never read. */
#define CUH_BORROWED ((cuh_Box *)1)

typedef struct cuh_Entry {
    uintptr_t key;
    struct cuh_Entry *next;
} cuh_Entry;

/* How every kind of box starts, so that a client can release one without linking the layer. */
typedef struct cuh_KindHead {
    void (*release)(cuh_Box *box);
} cuh_KindHead;

/* The members of a kind that follow its head. An offset is zero where a box lacks the thing. */
typedef struct cuh_KindFront {
    cuh_KindHead head;
    size_t twins_offset;
    size_t reserve_offset;
} cuh_KindFront;

/* References that one thread has given up and may take again, without locking the count. */
typedef struct cuh_Reserve {
    uintptr_t thread; /* zero once it is closed */
    uint32_t spare;
} cuh_Reserve;

struct cuh_Box {
    cuh_Entry entry; /* the key is the raw value */
    const cuh_KindHead *kind;
    uint32_t references;
    uint16_t fork_generation;
    uint8_t counting; /* one of the values below */
    bool superseded;  /* its resource has ended, and a newer one may have its raw value */
    uint32_t holds;   /* of pending work and graphs, which together have one of the references */
    uint8_t standing; /* what has been done since the program's own last reference went */
};

enum {
    CUH_NEVER_SHARED, /* it counts itself, and its first release is likely its last */
    CUH_COUNTS_ITSELF,
    CUH_HAS_RESERVE = 3 /* it counts itself, and one thread keeps spare references to it */
};

static inline bool cuh_box_is_counted(const cuh_Box *box)
{
    return (uintptr_t)box > (uintptr_t)CUH_BORROWED;
}

static inline uint8_t cuh_box_counting(const cuh_Box *box)
{
    return CUH_LOAD(&box->counting, CUH_RELAXED);
}

static inline void cuh_box_note_shared(cuh_Box *box)
{
    if (cuh_box_counting(box) == CUH_NEVER_SHARED) {
        CUH_STORE(&box->counting, (uint8_t)CUH_COUNTS_ITSELF, CUH_RELAXED);
    }
}

static inline cuh_Box *cuh_box_retain(cuh_Box *box)
{
    if (cuh_box_is_counted(box)) {
        cuh_box_note_shared(box);
        CUH_ADD(&box->references, 1, CUH_RELAXED);
    }
    return box;
}

/* For the handle types whose raw value can die while they are referenced. */
static inline uintptr_t cuh_box_live_raw(const cuh_Box *box)
{
    return cuh_box_is_counted(box) ? CUH_LOAD(&box->entry.key, CUH_RELAXED) : 0;
}

static inline cuh_KindFront cuh_box_kind_front(const cuh_Box *box)
{
    cuh_KindFront front;
    memcpy(&front, box->kind, sizeof front);
    return front;
}

/*
 * An owning handle is known by its box, whose address is even. One object can have any number of
 * borrowed handles, or several boxes that are twins, so those are known by its raw value.
 */
static inline uintptr_t cuh_box_identity(const cuh_Box *box, uintptr_t raw)
{
    bool is_known_by_raw =
        cuh_box_is_counted(box) ? cuh_box_kind_front(box).twins_offset != 0 : box != NULL;
    return is_known_by_raw ? raw * 2 + 1 : (uintptr_t)box;
}

static inline size_t cuh_box_use_count(cuh_Box *box)
{
    if (!cuh_box_is_counted(box)) {
        return 0;
    }
    uint32_t spare = 0;
    if (cuh_box_counting(box) == CUH_HAS_RESERVE) {
        const char *reserve = (const char *)box + cuh_box_kind_front(box).reserve_offset;
        spare = CUH_LOAD(&((const cuh_Reserve *)reserve)->spare, CUH_RELAXED);
    }
    uint32_t holds = CUH_LOAD(&box->holds, CUH_RELAXED);
    uint32_t references = CUH_LOAD(&box->references, CUH_RELAXED) + holds - (holds > 0);
    return references > spare ? references - spare : 0;
}

#endif
/* Template revision 0.4.0 */
