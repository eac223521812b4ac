/* Driver 580 can crash when a pool is destroyed behind a queued free of its memory. */
#ifndef CUH_POOL_FREES_H
#define CUH_POOL_FREES_H

#include "box.h"

CUH_BEGIN_HIDDEN

typedef struct cuh_Frees {
    size_t queued; /* atomic */
    bool is_lost;  /* nothing will tell when one of them has run; atomic */
} cuh_Frees;

/* Call it after queuing a free. It runs no hook. `pool` may be borrowed. */
CUresult cuh_pool_mark_free(cuh_Box *pool, CUstream stream, CUresult *restore_status);

/* The `obstacle` of a pool's kind. */
cuh_Outcome cuh_pool_obstacle(cuh_Box *pool);

CUH_END_HIDDEN

#endif
