#include "layer.h"

static cuh_Frees *frees_of(cuh_Box *pool)
{
    size_t offset = cuh_box_is_counted(pool) ? cuh_box_kind(pool)->frees_offset : 0;
    return offset != 0 ? CUH_MEMBER_AT(cuh_Frees, pool, offset) : NULL;
}

CUH_NEVER_INLINE CUresult cuh_pool_mark_free(cuh_Box *pool, CUstream stream,
                                             CUresult *restore_status)
{
    cuh_Frees *frees = frees_of(pool);
    if (frees == NULL) {
        return CUDA_SUCCESS;
    }
    CUH_ADD(&frees->queued, 1, CUH_RELAXED);
    CUresult status =
        cuh_timeline_mark(stream, (cuh_Sequel){.countdown = &frees->queued}, restore_status);
    if (status != CUDA_SUCCESS) {
        CUH_STORE(&frees->is_lost, true, CUH_RELAXED);
        CUH_SUBTRACT(&frees->queued, 1, CUH_RELAXED);
    }
    return status;
}

cuh_Outcome cuh_pool_obstacle(cuh_Box *pool)
{
    cuh_Frees *frees = frees_of(pool);
    if (CUH_LOAD(&frees->queued, CUH_ACQUIRE) > 0 && cuh_ending_limits() == 0) {
        unsigned limits =
            cuh_ending_limit(CUH_WHILE_COLLECTING | CUH_WITHOUT_WAITS | CUH_WITHOUT_USER_CODE);
        (void)cuh_timelines_collect(true);
        cuh_ending_restore_limits(limits);
    }
    if (CUH_LOAD(&frees->queued, CUH_ACQUIRE) > 0) {
        return CUH_WORK_IS_QUEUED;
    }
    return CUH_LOAD(&frees->is_lost, CUH_RELAXED) ? CUH_LEAKED : CUH_ENDED;
}
