/*
 * A lease is one use of a library's object, from a factory's call to the last release. Afterwards
 * the work that used the object holds it, and once that has finished it is a spare of its context.
 */
#ifndef CUH_LEASES_H
#define CUH_LEASES_H

#include "timeline.h"

CUH_BEGIN_HIDDEN

/* A lease's box keeps at most this many handles, with its context and its stream. */
#define CUH_MOST_LEASE_OWNERS 6

/* One for each resource. All three run in the object's context. */
typedef struct cuh_LeaseKind {
    CUresult (*make)(void **raw, int *library_status);
    CUresult (*reset)(void *raw, int *library_status);
    void (*destroy)(void *raw); /* it reports its own failure */
} cuh_LeaseKind;

/* The box that holds this keeps both handles. */
typedef struct cuh_Lease {
    const cuh_LeaseKind *kind;
    cuh_ContextHandle context;
    cuh_StreamHandle stream;
    struct cuh_Leased *object; /* a reference */
    cuh_Lane lane;
    cuuint64_t capture; /* that it began in, or zero */
} cuh_Lease;

/* Both run in the lease's context. `raw` is the address of a pointer of the library's own type. */
CUresult cuh_lease_begin(cuh_Lease *lease, const cuh_Box *box, void *raw, int *library_status);
CUresult cuh_lease_end(const cuh_Lease *lease, const cuh_Box *box);

/* For the `abandon`, the `place` and the `drop` of a lease's kind. */
void cuh_lease_abandon(const cuh_Lease *lease, cuh_Box *box);
cuh_Place cuh_lease_place(const cuh_Lease *lease, const cuh_Box *box);
void cuh_lease_drop(const cuh_Lease *lease);

CUH_END_HIDDEN

#endif
