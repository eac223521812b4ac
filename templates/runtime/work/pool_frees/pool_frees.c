#include "pool_frees.h"

#include "collect.h"
#include "timeline.h"

/* The pool's own reference never goes, so this box needs no means to end. */
static const cuh_Kind frees_kind = {.head = {cuh_box_release_counted}};

void cuh_frees_start(cuh_Frees *frees)
{
    frees->box = cuh_box_start(&frees_kind);
}

static cuh_Frees *frees_of(cuh_Box *pool)
{
    size_t offset = cuh_box_is_counted(pool) ? cuh_box_kind(pool)->frees_offset : 0;
    return offset != 0 ? CUH_MEMBER_AT(cuh_Frees, pool, offset) : NULL;
}

void cuh_pool_mark_free(const cuh_Box *memory, CUstream stream, cuh_Box *stream_box,
                        cuh_CleanupStep *step)
{
    size_t offset = cuh_box_kind(memory)->pool_offset;
    cuh_Frees *frees = offset != 0 ? frees_of(*CUH_MEMBER_AT(cuh_Box *, memory, offset)) : NULL;
    if (frees == NULL || step->called != CUDA_SUCCESS) {
        return;
    }
    cuh_Lane lane;
    step->marked = cuh_lane_find(&lane, stream, stream_box, false);
    if (step->marked == CUDA_SUCCESS) {
        step->marked = cuh_timeline_mark_soon(&lane, stream_box, &frees->box, &step->restored);
    }
    if (step->marked != CUDA_SUCCESS && !cuh_report_is_moot(step->marked)) {
        CUH_STORE(&frees->is_lost, true, CUH_RELAXED);
    }
}

void cuh_pool_free_call(cuh_Box *memory, cuh_CleanupStep *step)
{
    if (!cuh_cleanup_call_on_stream(memory, step)) {
        cuh_pool_mark_free(memory, cuh_box_kind(memory)->stream(memory), NULL, step);
    }
}

static bool has_queued_frees(cuh_Frees *frees)
{
    return CUH_LOAD(&frees->box.references, CUH_ACQUIRE) > 1;
}

/* It asks and does not wait: a wait would trim an imported pool under its other users. */
cuh_Outcome cuh_pool_obstacle(cuh_Box *pool)
{
    cuh_Frees *frees = frees_of(pool);
    if (has_queued_frees(frees)) {
        (void)cuh_collect(
            (cuh_Policy){CUH_WITHOUT_WAITS | CUH_WITHOUT_USER_CODE, CUH_ALL, CUH_ALL, false});
    }
    return has_queued_frees(frees)                  ? CUH_WORK_IS_QUEUED
           : CUH_LOAD(&frees->is_lost, CUH_RELAXED) ? CUH_LEAKED
                                                    : CUH_ENDED;
}
