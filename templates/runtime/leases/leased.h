/* The objects that leases are of. */
#ifndef CUH_LEASED_H
#define CUH_LEASED_H

#include "leases.h"

CUH_BEGIN_HIDDEN

/* Where an object works. A capturing stream cannot be asked for its id, so there it has none. */
typedef struct cuh_Workplace {
    CUstream stream;
    unsigned long long stream_id;
    cuuint64_t capture_id;
    uint64_t thread; /* whose per-thread stream it is, or zero */
} cuh_Workplace;

/* The mutex of the list guards all that changes. */
typedef struct cuh_Leased {
    const cuh_LeaseKind *kind;
    void *raw;
    CUcontext context;
    unsigned long long context_id; /* a reset or a later context at the same address changes it */
    CUevent event;

    bool is_lent;
    bool is_marked; /* the event is behind all of its work that is not in a graph */
    size_t graphs;  /* how many captures' graphs may still use it */
    cuh_Workplace last;
    struct cuh_Leased *next;
} cuh_Leased;

extern struct cuh_AllLeased {
    cuh_Mutex mutex;
    cuh_Leased *first;
} cuh_all_leased;

/* Makes one in the current context, which is lent already. */
CUresult cuh_leased_make(cuh_Leased **out, const cuh_Leased *wanted, int *library_status);

CUH_END_HIDDEN

#endif
