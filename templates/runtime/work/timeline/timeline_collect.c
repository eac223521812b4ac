/* Finding the marks that are passed, and letting go of what they hold. */
#include "capture.h"
#include "ending.h"
#include "lock.h"
#include "owners.h"
#include "timeline_records.h"

/* How often a glance asks about a timeline of the lowest level, and about how much. */
#define GLANCES_BETWEEN_QUESTIONS 32
#define MARKS_IN_A_GLANCE 128
#define TIMELINES_IN_A_GLANCE 2

typedef struct Progress {
    cuh_Mark *last_passed;
    size_t passed;
    CUresult failure;
    const bool *needs_wait;
} Progress;

/* The nth mark that was recorded, or the last of them before one that is still being recorded. */
static cuh_Mark *nth_recorded(cuh_Mark *mark, size_t *n)
{
    cuh_Mark *found = NULL;
    size_t most = *n;
    *n = 0;
    for (size_t i = 1; i <= most && mark != NULL && CUH_LOAD(&mark->is_recorded, CUH_ACQUIRE);
         i++) {
        if (mark->held != NULL || found == NULL || found->held == NULL) {
            found = mark;
            *n = i;
        }
        mark = CUH_LOAD(&mark->next, CUH_ACQUIRE);
    }
    return found;
}

/* After a reset or a device fault no work is left that could use anything. */
static bool is_passed(const cuh_Mark *mark, Progress *progress)
{
    bool must_ask = mark->held != NULL && !cuh_life_is_over(&mark->site->life);
    CUresult status = must_ask ? cuh_driver.EventQuery(mark->event) : CUDA_SUCCESS;
    if (must_ask && status == CUDA_SUCCESS && CUH_LOAD(progress->needs_wait, CUH_RELAXED) &&
        cuh_driver.EventSynchronize != NULL) {
        status = cuh_driver.EventSynchronize(mark->event);
    }
    bool is_done = status == CUDA_SUCCESS || cuh_report_is_moot(status);
    progress->failure = is_done || status == CUDA_ERROR_NOT_READY ? progress->failure : status;
    return is_done;
}

/* The oldest mark settles a blocked stream, and the newest an idle one. In between it halves. */
static Progress search_marks(const cuh_Timeline *timeline, size_t count, size_t finest)
{
    cuh_Mark *first = timeline->marks.first;
    Progress progress = {.needs_wait = &timeline->needs_wait};
    unsigned limits = cuh_thread_limit(CUH_IN_OWN_CALLS);
    cuh_CaptureGuard guard = cuh_capture_relax();
    for (size_t step = 1; step > 0 && progress.passed < count;) {
        step = step < count - progress.passed ? step : count - progress.passed;
        cuh_Mark *mark = nth_recorded(first, &step);
        if (mark != NULL && is_passed(mark, &progress)) {
            progress.last_passed = mark;
            progress.passed += step;
            first = CUH_LOAD(&mark->next, CUH_ACQUIRE);
            step = progress.passed == 1 ? count : step;
        } else {
            count = progress.passed + step - (step > 0);
            step = step / 2 >= finest ? step / 2 : 0;
        }
    }
    cuh_capture_restore(&guard);
    cuh_thread.limits = limits;
    return progress;
}

static void move_passed(cuh_Timeline *timeline, const Progress *progress)
{
    cuh_Mark *first = timeline->marks.first;
    timeline->marks.first = progress->last_passed->next;
    timeline->count -= progress->passed;
    progress->last_passed->next = NULL;
    cuh_marks_append(&cuh_timelines.passed, first, progress->last_passed);
}

/* It is entered and left with the mutex, and asks without it. Gives a failure that is new. */
static CUresult ask_about(cuh_Timeline *timeline, bool is_glance)
{
    int level = timeline->level;
    size_t count =
        is_glance && timeline->count > MARKS_IN_A_GLANCE ? MARKS_IN_A_GLANCE : timeline->count;
    cuh_timeline_move(timeline, CUH_LEVELS);
    cuh_mutex_unlock(&cuh_site_mutex);
    Progress progress =
        search_marks(timeline, count, is_glance ? GLANCES_BETWEEN_QUESTIONS / 2 : 1);
    cuh_mutex_lock(&cuh_site_mutex);
    CUresult failure = timeline->has_failed ? CUDA_SUCCESS : progress.failure;
    timeline->has_failed = progress.failure != CUDA_SUCCESS;
    if (progress.passed > 0) {
        move_passed(timeline, &progress);
    }
    cuh_timeline_move(timeline, timeline->count == 0  ? -1
                                : progress.passed > 0 ? 0
                                                      : level + (level < CUH_LEVELS - 1));
    if (timeline->count == 0) {
        cuh_table_remove(&cuh_timelines.by_key, &timeline->entry);
        free(timeline);
    }
    return failure;
}

static CUresult ask_in_turn(cuh_Policy policy)
{
    CUresult failure = CUDA_SUCCESS;
    uint64_t now = ++cuh_timelines.clock;
    size_t left = policy.is_glance ? TIMELINES_IN_A_GLANCE : policy.questions;
    for (int level = 0; level < CUH_LEVELS; level++) {
        uint64_t rest = policy.is_glance ? (uint64_t)GLANCES_BETWEEN_QUESTIONS << 2 * level : 1;
        cuh_Timeline *timeline = NULL;
        for (; left > 0 && (timeline = cuh_timelines.levels[level].first) != NULL &&
               timeline->asked_at + rest <= now;
             left--) {
            CUresult status = ask_about(timeline, policy.is_glance);
            failure = status != CUDA_SUCCESS ? status : failure;
        }
    }
    return failure;
}

/* The mark's site outlasts the release of what it held, which may free on that site's stream. */
static size_t collect_marks(cuh_Policy policy)
{
    cuh_HostPause pause = cuh_host_pause();
    cuh_mutex_lock(&cuh_site_mutex);
    CUresult failure = ask_in_turn(policy);
    size_t count = 0;
    for (cuh_Mark *mark = NULL; count < policy.most && (mark = cuh_timelines.passed.first) != NULL;
         count++) {
        cuh_timelines.passed.first = mark->next;
        cuh_mutex_unlock(&cuh_site_mutex);
        cuh_box_let_go(mark->held);
        cuh_site_leave(mark->site, mark->event);
        free(mark);
        cuh_mutex_lock(&cuh_site_mutex);
        CUH_STORE(&cuh_timelines.mark_count, cuh_timelines.mark_count - 1, CUH_RELEASE);
    }
    cuh_unlock(&cuh_site_mutex, pause);
    cuh_report_status("cuEventQuery", NULL, failure,
                      "failed, so the owners of a stream's work stay alive");
    return count;
}

/* Whether it is memory, or keeps some, that the program has released. */
static bool is_memory_to_free(const cuh_Box *box, int depth)
{
    const cuh_Kind *kind = depth > 0 && cuh_box_is_abandoned(box) ? cuh_box_kind(box) : NULL;
    if (kind == NULL) {
        return false;
    }
    bool is_found =
        kind->free_stream_offset != 0 || kind->frees_offset != 0 || kind->waits_for_device;
    cuh_Box *kept = NULL;
    for (size_t i = 0; !is_found && cuh_box_nth_kept(&kept, box, i); i++) {
        is_found = is_memory_to_free(kept, depth - 1);
    }
    for (size_t i = 0;
         kind == &cuh_owners_kind && i < ((const cuh_Owners *)box)->count && !is_found; i++) {
        is_found = is_memory_to_free(((const cuh_Owners *)box)->handles[i].box, depth - 1);
    }
    return is_found;
}

static bool is_awaited(const cuh_Mark *mark, cuh_Awaited awaited)
{
    if (awaited.context != NULL && awaited.context != mark->site->life.context) {
        return false;
    }
    const cuh_Box *held = CUH_LOAD(&mark->is_recorded, CUH_ACQUIRE) ? mark->held : NULL;
    return !awaited.only_free_memory || is_memory_to_free(held, CUH_MOST_NESTED_RELEASES);
}

static bool has_awaited(const cuh_Mark *mark, cuh_Awaited awaited, uint64_t newest)
{
    while (mark != NULL && !(mark->number <= newest && is_awaited(mark, awaited))) {
        mark = mark->next;
    }
    return mark != NULL;
}

/* A timeline whose queries fail would be waited for for ever. */
static bool has_marks(cuh_Awaited awaited, uint64_t *newest)
{
    cuh_HostPause pause = cuh_lock(&cuh_site_mutex);
    *newest = *newest != 0 ? *newest : cuh_timelines.newest;
    bool is_found = has_awaited(cuh_timelines.passed.first, awaited, *newest);
    for (int level = 0; level <= CUH_LEVELS; level++) {
        for (const cuh_Timeline *timeline = cuh_timelines.levels[level].first;
             timeline != NULL && !is_found; timeline = timeline->next) {
            is_found =
                !timeline->has_failed && has_awaited(timeline->marks.first, awaited, *newest);
        }
    }
    cuh_unlock(&cuh_site_mutex, pause);
    return is_found;
}

const cuh_MarkSource cuh_timelines_source = {collect_marks, has_marks, &cuh_timelines.mark_count};
