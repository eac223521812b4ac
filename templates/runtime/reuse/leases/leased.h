/* The objects that leases are of. */
#ifndef CUH_LEASED_H
#define CUH_LEASED_H

#include "leases.h"
#include "table.h"

CUH_BEGIN_HIDDEN

/* Where new work comes after all of an object's work: a stream, or a stream within one capture. */
typedef struct cuh_Workplace {
    const cuh_LeaseKind *kind;
    uintptr_t stream; /* zero for one that cannot be told from others */
    cuuint64_t capture;
} cuh_Workplace;

typedef struct cuh_Leased {
    cuh_Box base; /* its raw value is the library's object */
    cuh_Box *context;
    cuh_Life life;
    cuh_Workplace place;
    cuh_Sibling resting; /* its key is zero unless it may be lent again at `place` */
} cuh_Leased;

/* Gives a reference to one that is resting at `place`, a spare, or a new one, in that order. */
CUresult cuh_leased_take(cuh_Leased **out, bool *was_resting, cuh_Workplace place,
                         cuh_ContextHandle context, int *library_status);

/* Lets the next lease at `place` have one that work there holds. Its lease has ended. */
void cuh_leased_rest(cuh_Leased *object, cuh_Workplace place);

CUH_END_HIDDEN

#endif
