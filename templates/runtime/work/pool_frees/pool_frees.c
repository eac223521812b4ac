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

static cuh_Box *pool_of(const cuh_Box *memory)
{
    size_t offset = cuh_box_kind(memory)->pool_offset;
    return offset != 0 ? *CUH_MEMBER_AT(cuh_Box *, memory, offset) : NULL;
}

bool cuh_pool_may_see_a_wait(const cuh_Box *memory)
{
    return !cuh_box_is_counted(pool_of(memory)) ||
           cuh_box_kind(pool_of(memory))->imports_offset == 0;
}

void cuh_pool_mark_free(const cuh_Box *memory, CUstream stream, cuh_Box *stream_box, uint64_t user,
                        cuh_CleanupStep *step)
{
    cuh_Frees *frees = frees_of(pool_of(memory));
    if (frees == NULL || step->called != CUDA_SUCCESS) {
        return;
    }
    cuh_Lane lane;
    step->marked = cuh_lane_find(&lane, stream, stream_box, false);
    lane.life.thread = user;
    lane.needs_wait = cuh_pool_may_see_a_wait(memory);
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
        cuh_pool_mark_free(memory, cuh_box_kind(memory)->stream(memory), NULL, 0, step);
    }
}

static bool has_queued_frees(cuh_Frees *frees)
{
    return CUH_LOAD(&frees->box.references, CUH_ACQUIRE) > 1;
}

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
