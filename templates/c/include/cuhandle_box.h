/* The counted box behind a handle. Cython clients compile this layout in, so it cannot change. */
#ifndef CUH_BOX_LAYOUT_H
#define CUH_BOX_LAYOUT_H

#include <cuhandle.h>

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

struct cuh_Box {
    cuh_Entry entry; /* the key is the raw value */
    const cuh_KindHead *kind;
    uint32_t references;
    uint16_t fork_generation;
    uint8_t counting; /* one of the values below */
    bool superseded;  /* the driver gave its raw value to a newer resource */
};

enum {
    CUH_NEVER_SHARED, /* it counts itself, and its first release is likely its last */
    CUH_COUNTS_ITSELF,
    CUH_SHARES_COUNT, /* it is a cuh_SharingBox */
    CUH_HAS_RESERVE   /* it counts itself, and one thread keeps spare references to it */
};

typedef struct cuh_SharingBox {
    cuh_Box base;
    cuh_Box *counter;
} cuh_SharingBox;

static inline bool cuh_box_is_counted(const cuh_Box *box)
{
    return (uintptr_t)box > (uintptr_t)CUH_BORROWED;
}

static inline uint8_t cuh_box_counting(const cuh_Box *box)
{
    return __atomic_load_n(&box->counting, __ATOMIC_RELAXED);
}

static inline void cuh_box_note_shared(cuh_Box *box)
{
    if (cuh_box_counting(box) == CUH_NEVER_SHARED) {
        __atomic_store_n(&box->counting, (uint8_t)CUH_COUNTS_ITSELF, __ATOMIC_RELAXED);
    }
}

static inline cuh_Box *cuh_box_counter(cuh_Box *box)
{
    return cuh_box_counting(box) == CUH_SHARES_COUNT ? ((cuh_SharingBox *)box)->counter : box;
}

static inline cuh_Box *cuh_box_retain(cuh_Box *box)
{
    if (cuh_box_is_counted(box)) {
        cuh_Box *counter = box;
        if (cuh_box_counting(box) != CUH_COUNTS_ITSELF) {
            cuh_box_note_shared(box);
            counter = cuh_box_counter(box);
        }
        __atomic_fetch_add(&counter->references, 1, __ATOMIC_RELAXED);
    }
    return box;
}

/* For the handle types whose raw value can die while they are referenced. */
static inline uintptr_t cuh_box_live_raw(const cuh_Box *box)
{
    return cuh_box_is_counted(box) ? __atomic_load_n(&box->entry.key, __ATOMIC_RELAXED) : 0;
}

#endif
