#include "occasions.h"

#include "host.h"
#include "life.h"
#include "pending.h"
#include "steps.h"

#define QUIETLY (CUH_WITHOUT_WAITS | CUH_WITHOUT_USER_CODE)

/* A call leaves at most one thing behind, so two at a time work off any backlog. */
#define MOST_IN_A_GLANCE 2

/* For calls that cost far more than these questions do. */
#define QUESTIONS_IN_A_LOOK 16
#define MOST_IN_A_LOOK 64

static void glance(unsigned limits)
{
    if (cuh_collect_has_any()) {
        (void)cuh_collect((cuh_Policy){limits, 1, MOST_IN_A_GLANCE, true});
    }
}

static void collect_all(unsigned limits)
{
    (void)cuh_collect((cuh_Policy){limits, CUH_ALL, CUH_ALL, false});
}

void cuh_collect_before_lending(void)
{
    (void)cuh_collect((cuh_Policy){QUIETLY, QUESTIONS_IN_A_LOOK, MOST_IN_A_LOOK, false});
}

void cuh_collect_before_allocating(const char *waiting_call)
{
    if (waiting_call == NULL) {
        glance(QUIETLY);
        return;
    }
    cuh_collect_before_lending();
    if (cuh_pending_count(CUH_WOULD_WAIT) > 0 && cuh_pending_is_piled_up(waiting_call)) {
        (void)cuh_collect((cuh_Policy){CUH_WITHOUT_USER_CODE, 1, CUH_ALL, false});
    }
}

void cuh_collect_after_waiting(void)
{
    collect_all(CUH_WITHOUT_USER_CODE);
}

static unsigned limits_of_a_keep(void)
{
    bool has_thread = CUH_LOAD(&cuh_collect_thread_listener, CUH_RELAXED) != NULL;
    return CUH_WITHOUT_WAITS | (has_thread ? CUH_WITHOUT_USER_CODE : cuh_collect_limits_of_host());
}

void cuh_collect_after_keeping(void)
{
    cuh_collect_expect_more();
    glance(limits_of_a_keep());
}

void cuh_collect_in_graph_call(void)
{
    cuh_collect_expect_more();
    (void)cuh_collect((cuh_Policy){limits_of_a_keep(), 1, CUH_ALL, false});
    cuh_collect_ask_for_drain();
}

/* It polls, since a wait on an event would keep that event's context from ending meanwhile. */
static void await_marks(cuh_Awaited awaited)
{
    const cuh_MarkSource *source = CUH_LOAD(&cuh_mark_source, CUH_ACQUIRE);
    uint64_t newest = 0;
    cuh_HostPause pause = cuh_host_pause();
    for (bool is_first = true;
         source != NULL && cuh_collect_is_allowed() && source->has(awaited, &newest);
         is_first = false) {
        cuh_os_sleep(is_first ? 0 : 1);
        collect_all(QUIETLY);
    }
    cuh_host_resume(pause);
}

void cuh_collect_released_memory(CUcontext context)
{
    await_marks((cuh_Awaited){context, .only_free_memory = true});
}

static bool destroy_spares(void)
{
    const cuh_Keeper *keeper = CUH_LOAD(&cuh_keeper, CUH_ACQUIRE);
    return keeper != NULL && cuh_collect_is_allowed() && keeper->destroy_spares();
}

/* The stages are what is ready, what is behind running work, the frees of that, and spares. */
bool cuh_collect_for_room(cuh_Room *room, CUresult status, const CUresult *restore_status)
{
    bool lacks_memory = status == CUDA_ERROR_OUT_OF_MEMORY;
    int stages = lacks_memory ? 4 : status == CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED ? 2 : 0;
    while (room->stage < stages && (restore_status == NULL || *restore_status == CUDA_SUCCESS)) {
        int stage = room->stage++;
        if (stage == 1 || stage == 2) {
            cuh_collect_released_memory(NULL);
        }
        bool had_spares = stage == 3 && destroy_spares();
        cuh_collect_after_waiting();
        size_t seen = room->ended;
        room->ended = cuh_room_start().ended;
        if (had_spares || room->ended != seen) {
            return true;
        }
    }
    return false;
}

void cuh_deferred_retry(void)
{
    collect_all(cuh_collect_limits_of_host());
    cuh_collect_ask_for_drain();
}

CUresult cuh_deferred_initialize(void)
{
    cuh_deferred_retry();
    return CUDA_SUCCESS;
}

void cuh_deferred_drain(void)
{
    cuh_collect_drain(0, CUH_ALL);
}

/* What the first round collects may queue frees, which a pool then waits for. */
static void finish_work_in(CUcontext context)
{
    for (int round = 0; round < 2; round++) {
        await_marks((cuh_Awaited){.context = context});
        cuh_deferred_retry();
    }
}

/* The end of a green context waits for nothing. */
void cuh_collect_for_context(cuh_Box *context)
{
    if (cuh_box_kind(context)->waits_for_device) {
        finish_work_in((CUcontext)context->entry.key);
    } else {
        cuh_deferred_retry();
    }
}

cuh_Outcome cuh_collect_before_context_ends(cuh_Box *context)
{
    cuh_Outcome outcome = cuh_context_obstacle(context);
    if (outcome == CUH_WORK_IS_QUEUED && cuh_collect_is_allowed()) {
        cuh_collect_for_context(context);
        outcome = cuh_context_obstacle(context);
    }
    return outcome;
}

void cuh_deferred_before_reset(void)
{
    if (!cuh_collect_is_allowed()) {
        return;
    }
    finish_work_in(NULL);
    cuh_collect_await_user_code();
    finish_work_in(NULL);
    (void)destroy_spares();
    if (cuh_cache_clearer != NULL) {
        cuh_cache_clearer();
    }
    cuh_deferred_retry();
}
