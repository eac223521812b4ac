/* Making marks. */
#include "timeline.h"

#include "cleanup.h"
#include "pending.h"
#include "timeline_records.h"
#include "types.h"

cuh_Timelines cuh_timelines;
CUH_FORGET_AT_FORK(cuh_timelines, NULL)

/* The low bits of a key tell what the rest of it is. */
enum {
    OWN_STREAM,
    DRIVERS_ID,
    LEGACY_STREAM,
    THREADS_STREAM,
    KINDS_OF_KEY
};

static uint64_t number_of(cuh_Box *stream_box)
{
    uint64_t *number = cuh_stream_number(stream_box);
    uint64_t seen = CUH_LOAD(number, CUH_RELAXED);
    while (seen == 0 && CUH_COMPARE_EXCHANGE(number, &seen, cuh_new_number(), CUH_RELAXED)) {
        seen = CUH_LOAD(number, CUH_RELAXED);
    }
    return seen;
}

CUresult cuh_lane_find(cuh_Lane *lane, CUstream stream, cuh_Box *stream_box, bool may_ask)
{
    struct CUgreenCtx_st *green = NULL;
    unsigned long long id = 0;
    *lane = (cuh_Lane){.stream = stream};
    CUresult status = cuh_life_of_stream(&lane->life, stream, &green);
    if (cuh_stream_is_default(stream) && green == NULL) {
        bool is_threads = stream == CU_STREAM_PER_THREAD;
        id = is_threads ? lane->life.id << 32 ^ cuh_thread_number() : lane->life.id;
        lane->key = id * KINDS_OF_KEY + (is_threads ? THREADS_STREAM : LEGACY_STREAM);
    } else if (!cuh_stream_is_default(stream) && cuh_stream_number(stream_box) != NULL) {
        lane->key = number_of(stream_box) * KINDS_OF_KEY + OWN_STREAM;
    } else if (status == CUDA_SUCCESS && may_ask && cuh_driver.StreamGetId != NULL) {
        unsigned limits = cuh_thread_limit(CUH_IN_OWN_CALLS);
        status = cuh_driver.StreamGetId(stream, &id);
        cuh_thread.limits = limits;
        lane->key = id * KINDS_OF_KEY + DRIVERS_ID;
    }
    return status;
}

void cuh_timeline_move(cuh_Timeline *timeline, int level)
{
    if (timeline->level >= 0) {
        *(timeline->previous != NULL ? &timeline->previous->next
                                     : &cuh_timelines.levels[timeline->level].first) =
            timeline->next;
        *(timeline->next != NULL ? &timeline->next->previous
                                 : &cuh_timelines.levels[timeline->level].last) =
            timeline->previous;
    }
    timeline->level = level;
    timeline->asked_at = cuh_timelines.clock;
    if (level >= 0) {
        timeline->previous = cuh_timelines.levels[level].last;
        timeline->next = NULL;
        *(timeline->previous != NULL ? &timeline->previous->next
                                     : &cuh_timelines.levels[level].first) = timeline;
        cuh_timelines.levels[level].last = timeline;
    }
}

/* False without memory. A timeline that has doubled is worth another look. */
static bool place_mark(cuh_Mark *mark, const cuh_Lane *lane)
{
    uintptr_t key = lane->key;
    cuh_Timeline *timeline = (cuh_Timeline *)cuh_table_find(&cuh_timelines.by_key, key);
    if (timeline == NULL && (timeline = malloc(sizeof *timeline)) != NULL) {
        *timeline = (cuh_Timeline){.entry.key = key, .level = -1};
        if (key != 0) {
            cuh_table_put(&cuh_timelines.by_key, &timeline->entry);
        }
    }
    if (timeline == NULL) {
        return false;
    }
    CUH_STORE(&timeline->needs_wait, timeline->needs_wait || lane->needs_wait, CUH_RELAXED);
    mark->number = ++cuh_timelines.newest;
    cuh_marks_append(&timeline->marks, mark, mark);
    timeline->count++;
    if ((timeline->count & (timeline->count - 1)) == 0 && timeline->level != 0 &&
        timeline->level != CUH_LEVELS) {
        cuh_timeline_move(timeline, 0);
    }
    CUH_STORE(&cuh_timelines.mark_count, cuh_timelines.mark_count + 1, CUH_SEQ_CST);
    CUH_STORE(&cuh_mark_source, &cuh_timelines_source, CUH_RELEASE);
    return true;
}

/*
 * The record can block behind a full stream, so it runs without the lock. The mark takes its place
 * first: then any later mark is recorded behind all the work that this one is about.
 */
static CUresult add_mark(const cuh_Lane *lane, cuh_Box *held, bool must_check, CUresult *restored)
{
    cuh_Mark *mark = calloc(1, sizeof *mark);
    CUresult status = mark != NULL ? cuh_site_enter(&mark->site, lane->life, &mark->event)
                                   : CUDA_ERROR_OUT_OF_MEMORY;
    if (status != CUDA_SUCCESS) {
        free(mark);
        return status;
    }
    status = cuh_site_need_event(&mark->event, mark->site, restored);
    cuh_mutex_lock(&cuh_site_mutex);
    bool is_placed = status == CUDA_SUCCESS && place_mark(mark, lane);
    cuh_mutex_unlock(&cuh_site_mutex);
    if (!is_placed) {
        cuh_site_leave(mark->site, mark->event);
        free(mark);
        return status != CUDA_SUCCESS ? status : CUDA_ERROR_OUT_OF_MEMORY;
    }
    status = must_check ? cuh_site_record(mark->event, lane->stream, lane->life.thread)
                        : cuh_driver.EventRecord(mark->event, lane->stream);
    mark->held = status == CUDA_SUCCESS ? held : NULL;
    CUH_STORE(&mark->is_recorded, true, CUH_RELEASE);
    return status;
}

CUresult cuh_timeline_mark(const cuh_Lane *lane, cuh_Box *held, bool must_check, CUresult *restored)
{
    unsigned limits = cuh_thread_limit(CUH_IN_OWN_CALLS);
    CUresult status = must_check && cuh_driver.StreamIsCapturing != NULL
                          ? cuh_capture_refuse(lane->stream)
                          : CUDA_SUCCESS;
    if (status == CUDA_SUCCESS) {
        status = add_mark(lane, held, must_check, restored);
    }
    cuh_thread.limits = limits;
    cuh_collect_tell_thread(true);
    cuh_box_let_go(status != CUDA_SUCCESS ? held : NULL);
    return status;
}

void cuh_timeline_order(cuh_Box *box, CUstream stream, cuh_Box *stream_box, uint64_t user,
                        CUresult *restored)
{
    cuh_Lane lane;
    CUresult status = cuh_lane_find(&lane, stream, stream_box, false);
    lane.life.thread = user;
    if (status == CUDA_SUCCESS &&
        cuh_timeline_mark(&lane, cuh_box_hold(box), true, restored) == CUDA_SUCCESS) {
        cuh_box_add_standing(box, CUH_IS_ORDERED);
    }
}

/* A mark that is pending for the end of a capture. */
typedef struct LateMark {
    cuh_Box base;
    cuh_Lane lane;
    cuh_Box *stream_box;
    cuh_Box *held;
} LateMark;

static CUresult make_late_mark(cuh_Box *base)
{
    LateMark *late = (LateMark *)base;
    CUresult restored = CUDA_SUCCESS;
    return cuh_timeline_mark(&late->lane, cuh_box_hold(late->held), true, &restored);
}

static cuh_Place place_of_late_mark(cuh_Box *base)
{
    cuh_Lane *lane = &((LateMark *)base)->lane;
    *lane = cuh_lane_within_reach(*lane);
    return cuh_stream_is_default(lane->stream)
               ? cuh_cleanup_place_on(lane->stream, lane->life.context, NULL, 0)
               : (cuh_Place){0};
}

static const cuh_Kind late_mark_kind = {
    .head = {cuh_box_release_counted},
    .attempt = cuh_cleanup_attempt,
    .call = make_late_mark,
    .call_name = "cuEventRecord",
    .place = place_of_late_mark,
    .marks_stream = true,
    .life_offset = offsetof(LateMark, lane.life),
    .kept = CUH_KEPT(offsetof(LateMark, held), offsetof(LateMark, stream_box)),
};

CUresult cuh_timeline_mark_soon(const cuh_Lane *lane, cuh_Box *stream_box, cuh_Box *held,
                                CUresult *restored)
{
    CUresult status = cuh_timeline_mark(lane, cuh_box_hold(held), true, restored);
    LateMark *late = cuh_capture_is_why(status) ? malloc(sizeof *late) : NULL;
    if (late == NULL) {
        return cuh_capture_is_why(status) ? CUDA_ERROR_OUT_OF_MEMORY : status;
    }
    *late = (LateMark){cuh_box_start(&late_mark_kind), *lane, cuh_box_hold(stream_box),
                       cuh_box_hold(held)};
    late->base.standing = CUH_HOLDS_KEPT;
    cuh_pending_add(&late->base, CUH_STREAM_IS_CAPTURING);
    return CUDA_SUCCESS;
}
