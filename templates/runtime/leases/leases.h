/*
 * A lease is one use of a library's object, from a factory's call to the last release. Between
 * leases the object is a spare of its context, and keeps neither that nor any stream.
 */
#ifndef CUH_LEASES_H
#define CUH_LEASES_H

#include "box.h"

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
    struct cuh_Leased *object;
} cuh_Lease;

/* Both run in the lease's context. `raw` is the address of a pointer of the library's own type. */
CUresult cuh_lease_begin(cuh_Lease *lease, const cuh_Box *box, void *raw, int *library_status);
CUresult cuh_lease_end(const cuh_Lease *lease, const cuh_Box *box);

/* Destroys the spares of a context that is about to end, or else tells why it may not yet. */
cuh_Outcome cuh_leases_leave(cuh_Box *context);

/* Destroys the spares of every context. */
void cuh_leases_destroy_all_spares(void);

CUH_END_HIDDEN

#endif
