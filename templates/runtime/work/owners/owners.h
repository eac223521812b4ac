/* A box that has a hold on each of some handles, for as long as work or a graph may use them. */
#ifndef CUH_OWNERS_H
#define CUH_OWNERS_H

#include "box.h"

CUH_BEGIN_HIDDEN

typedef struct cuh_Owners {
    cuh_Box base;
    CUuserObject object;             /* that it belongs to, if any */
    struct cuh_Placement *placement; /* of that on a graph */
    struct cuh_Owners *older;        /* in an exec's list */
    size_t count;
    cuh_OpaqueHandle handles[];
} cuh_Owners;

extern const cuh_Kind cuh_owners_kind;

/* Null without memory. `keeper` is the handle that answers for them, or null for queued work. */
cuh_Owners *cuh_owners_new(const cuh_OpaqueHandle *handles, size_t count, cuh_Box *keeper);

CUH_END_HIDDEN

#endif
