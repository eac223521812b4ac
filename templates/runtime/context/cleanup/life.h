/* A primary context keeps its address across a reset, and only its id tells its lives apart. */
#ifndef CUH_LIFE_H
#define CUH_LIFE_H

#include "box.h"
#include "driver.h"

CUH_BEGIN_HIDDEN

typedef struct cuh_Life {
    CUcontext context; /* null where it is unknown, which is never over */
    unsigned long long id;
    uint64_t thread; /* that made or uses the thing, where somebody notes it */
} cuh_Life;

/* Null where none is current. A library can be in use before the driver is. */
CUcontext cuh_context_now(void);

static inline cuh_Life cuh_life_of(CUcontext context)
{
    cuh_Life life = {.context = context};
    if (context == NULL || cuh_driver.CtxGetId == NULL ||
        cuh_driver.CtxGetId(context, &life.id) != CUDA_SUCCESS) {
        life.context = NULL;
    }
    return life;
}

static inline cuh_Life cuh_life_of_current(void)
{
    return cuh_life_of(cuh_context_now());
}

/* Unknown where there is no parent, or it has noted none. */
static inline cuh_Life cuh_life_of_parent(const cuh_Box *parent)
{
    size_t offset = cuh_box_is_counted(parent) ? cuh_box_kind(parent)->life_offset : 0;
    return offset != 0 ? *CUH_MEMBER_AT(const cuh_Life, parent, offset) : (cuh_Life){0};
}

/* What belonged to a life that is over must not be used or destroyed. */
static inline bool cuh_life_is_over(const cuh_Life *life)
{
    unsigned long long id = life->id;
    CUresult status =
        life->context != NULL ? cuh_driver.CtxGetId(life->context, &id) : CUDA_SUCCESS;
    return status == CUDA_ERROR_CONTEXT_IS_DESTROYED || status == CUDA_ERROR_DEINITIALIZED ||
           (status == CUDA_SUCCESS && id != life->id);
}

/* Stands for a stream that there is no need to wait for, and that may have gone. */
#define CUH_FINISHED_STREAM ((CUstream)UINTPTR_MAX)

static inline bool cuh_stream_is_default(CUstream stream)
{
    return (uintptr_t)stream <= (uintptr_t)CU_STREAM_PER_THREAD;
}

/* The legacy stream waits for every per-thread stream, so it stands in for another thread's. */
static inline CUstream cuh_stream_within_reach(CUstream stream, uint64_t user)
{
    return stream == CU_STREAM_PER_THREAD && user != cuh_thread_number() ? CU_STREAM_LEGACY
                                                                         : stream;
}

/*
 * The one way from a stream to its context, which is safe during a capture. A green context's
 * stream gives the primary context, which any thread may enter. `green` may be null.
 */
CUresult cuh_stream_find_context(CUstream stream, CUcontext *context, struct CUgreenCtx_st **green);

/* The life of the context that the lookup above gives. */
CUresult cuh_life_of_stream(cuh_Life *life, CUstream stream, struct CUgreenCtx_st **green);

/* Set by the part that keeps things for contexts, once it does. */
typedef struct cuh_Keeper {
    cuh_Outcome (*leave)(cuh_Box *context,
                         bool has_twin); /* ends them, or tells why the box may not end yet */
    bool (*destroy_spares)(void);        /* of every context; true if there were any */
} cuh_Keeper;

extern const cuh_Keeper *cuh_keeper;

/* Set by the cache of primary contexts. It empties the calling thread's. */
extern void (*cuh_cache_clearer)(void);

/* The `obstacle` of a context's kind. */
cuh_Outcome cuh_context_obstacle(cuh_Box *context);

CUH_END_HIDDEN

#endif
