/*
 * Driver 580 can crash on launching an exec that has a user object. So the layer takes its own off
 * the source while the driver reads that, and has references to them in the exec's stead.
 */
#ifndef CUH_EXEC_OWNERS_H
#define CUH_EXEC_OWNERS_H

#include "graph.h"

CUH_BEGIN_HIDDEN

typedef struct cuh_ExecOwners {
    cuh_Box base;
    cuh_Box *earlier;  /* those from before an update, if they could not be retired */
    cuh_Owners *added; /* the newest of the exec's own */
    size_t count;
    cuh_TakenObject objects[];
} cuh_ExecOwners;

/* After a failure the source has all its objects. */
CUresult cuh_exec_owners_take_off(cuh_ExecOwners **out, const cuh_Graph *source);
void cuh_exec_owners_put_back(cuh_ExecOwners *held);

/* Has a mark hold them until the exec's launches so far have finished. */
CUresult cuh_exec_owners_retire(cuh_ExecOwners *held, CUgraphExec exec, cuh_Life life);

CUH_END_HIDDEN

#endif
