/*
 * Driver 580 can crash when a pool is destroyed behind a free of its memory that nobody has waited
 * for, even one that a query has shown to be done.
 */
#ifndef CUH_POOL_FREES_H
#define CUH_POOL_FREES_H

#include "cleanup.h"

CUH_BEGIN_HIDDEN

/* It lies in a pool's box, and a mark behind each free holds it. */
typedef struct cuh_Frees {
    cuh_Box box;
    bool is_lost; /* nothing will tell when one of them has run; atomic */
} cuh_Frees;

void cuh_frees_start(cuh_Frees *frees);

/* A wait trims an imported pool, whose end then faults the work of its other users. */
bool cuh_pool_may_see_a_wait(const cuh_Box *memory);

/* Call it once the memory's free is queued on `stream`. It runs no hook. */
void cuh_pool_mark_free(const cuh_Box *memory, CUstream stream, cuh_Box *stream_box, uint64_t user,
                        cuh_CleanupStep *step);

/* The `make_call` of pool memory that is freed on a stream which it does not record. */
void cuh_pool_free_call(cuh_Box *memory, cuh_CleanupStep *step);

/* The `obstacle` of a pool's kind. */
cuh_Outcome cuh_pool_obstacle(cuh_Box *pool);

CUH_END_HIDDEN

#endif
