/* Finding the marks that the device has passed, with few queries. */
#include "timeline_records.h"

/* A successful query can cost a third of a launch, so only one glance in this many asks. */
#define GLANCES_FOR_ONE_LOOK 32

/* A glance leaves the stale timelines once this many have had nothing for it. */
#define FRUITLESS_LOOKS 2

/* One stretch under the mutex, and what must wait until that is dropped. */
typedef struct Harvest {
    bool is_exact; /* it finds the very last mark that is passed, and not just one near it */
    size_t count;
    cuh_Deferred *first;
    cuh_Deferred **end;
    CUresult failure;
    cuh_CaptureGuard guard;
    cuh_HostPause pause;
    unsigned limits;
} Harvest;

static void begin_harvest(Harvest *harvest, bool is_exact)
{
    *harvest = (Harvest){.is_exact = is_exact, .end = &harvest->first, .pause = cuh_host_pause()};
    harvest->limits = cuh_ending_limit(CUH_AMONG_TIMELINES);
    harvest->guard = cuh_capture_relax();
    cuh_mutex_lock(&cuh_timelines.mutex);
}

static size_t end_harvest(Harvest *harvest)
{
    cuh_mutex_unlock(&cuh_timelines.mutex);
    cuh_capture_restore(&harvest->guard);
    cuh_ending_restore_limits(harvest->limits);
    cuh_host_resume(harvest->pause);
    cuh_capture_report(&harvest->guard, "cuEventQuery", NULL);
    cuh_report_status("cuEventQuery", NULL, harvest->failure,
                      "failed, so the owners of a stream's work stay until a query succeeds");
    for (cuh_Deferred *item = harvest->first; item != NULL;) {
        cuh_Deferred *next = item->next;
        item->run(item);
        item = next;
    }
    return harvest->count;
}

/* Whether an answer means that the work is over. Nothing runs on after a device fault. */
static bool is_over(Harvest *harvest, cuh_Timeline *timeline, CUresult status)
{
    bool is_done = status == CUDA_SUCCESS || cuh_ending_is_moot_after(status);
    if (!is_done && status != CUDA_ERROR_NOT_READY && status != CUDA_ERROR_NOT_PERMITTED &&
        !timeline->has_failed) {
        timeline->has_failed = true;
        harvest->failure = status;
    }
    return is_done;
}

/* Using an event of a context that has gone crashes. False where the driver does not say. */
static bool check_site(Harvest *harvest, cuh_Timeline *timeline)
{
    cuh_Site *site = timeline->site;
    unsigned long long id = 0;
    CUresult status =
        site->is_gone ? CUDA_SUCCESS : cuh_driver.CtxGetId((CUcontext)site->entry.key, &id);
    if (status != CUDA_ERROR_CONTEXT_IS_DESTROYED && !is_over(harvest, timeline, status)) {
        return false;
    }
    site->is_gone = site->is_gone || status != CUDA_SUCCESS || id != site->id;
    return true;
}

static size_t count_recorded(const cuh_Timeline *timeline)
{
    size_t count = timeline->count;
    for (size_t seen = 0; seen < timeline->unrecorded; count--) {
        seen += !cuh_timeline_at(timeline, count - 1)->is_recorded;
    }
    return count;
}

/* Taking a pool's mark can trim the pool, so a glance leaves one that the next free would reuse. */
static size_t count_worth_asking(const Harvest *harvest, const cuh_Timeline *timeline)
{
    size_t count = count_recorded(timeline);
    bool is_busy = !harvest->is_exact && timeline->queue == &cuh_timelines.fresh;
    return count - (is_busy && count > 0 && cuh_timeline_at(timeline, count - 1)->sequel.countdown);
}

/* It gallops from the oldest mark, so its cost does not grow with those that are still pending. */
static size_t count_passed(Harvest *harvest, cuh_Timeline *timeline)
{
    size_t passed = 0;
    size_t limit = count_worth_asking(harvest, timeline);
    size_t step = limit / 2 < GLANCES_FOR_ONE_LOOK ? (limit + 1) / 2 : GLANCES_FOR_ONE_LOOK;
    while (passed < limit) {
        size_t index = (passed + step < limit ? passed + step : limit) - 1;
        CUevent event = cuh_timeline_at(timeline, index)->event;
        if (timeline->site->is_gone || is_over(harvest, timeline, cuh_driver.EventQuery(event))) {
            passed = index + 1;
            step *= 2;
        } else {
            limit = harvest->is_exact ? index : passed;
            step = (limit - passed + 1) / 2;
        }
    }
    return passed;
}

static void take_first_mark(Harvest *harvest, cuh_Timeline *timeline)
{
    cuh_Mark mark = *cuh_timeline_at(timeline, 0);
    timeline->first++;
    timeline->count--;
    harvest->count++;
    if (mark.sequel.countdown != NULL) {
        /* This returns at once. After a mere query, driver 580 still crashes at the pool's end. */
        if (!timeline->site->is_gone) {
            (void)cuh_driver.EventSynchronize(mark.event);
        }
        CUH_SUBTRACT(mark.sequel.countdown, 1, CUH_RELEASE);
    }
    cuh_timeline_retire_event(timeline->site, mark.event);
    if (mark.sequel.owners != NULL) {
        *harvest->end = &mark.sequel.owners->item;
        harvest->end = &mark.sequel.owners->item.next;
        *harvest->end = NULL;
    }
}

/* Leaves the timeline last among the stale ones, or ends it. True if any mark was passed. */
static bool look_at(Harvest *harvest, cuh_Timeline *timeline)
{
    bool can_ask = timeline->waiters == 0 && check_site(harvest, timeline);
    size_t passed = can_ask ? count_passed(harvest, timeline) : 0;
    for (size_t i = 0; i < passed; i++) {
        take_first_mark(harvest, timeline);
    }
    /* Otherwise keeps that go round many busy streams would cost a query each. */
    timeline->patience = passed > 0 ? 0 : GLANCES_FOR_ONE_LOOK;
    cuh_timeline_move(timeline, &cuh_timelines.stale);
    cuh_timeline_end_if_empty(timeline);
    return passed > 0;
}

static void make_all_stale(void)
{
    while (cuh_timelines.fresh.first != NULL) {
        cuh_timeline_move(cuh_timelines.fresh.first, &cuh_timelines.stale);
    }
}

static bool is_in(const cuh_Timeline *timeline, CUcontext context)
{
    return context == NULL || timeline->site->entry.key == (uintptr_t)context;
}

static void look_at_all_in(Harvest *harvest, CUcontext context)
{
    make_all_stale();
    cuh_Timeline *timeline = cuh_timelines.stale.first;
    for (size_t left = cuh_timelines.count; left > 0; left--) {
        cuh_Timeline *next = timeline->next;
        if (is_in(timeline, context)) {
            look_at(harvest, timeline);
        }
        timeline = next;
    }
}

/* Streams that are in use come first, so that any number of blocked ones cannot hold them up. */
static void look_at_some(Harvest *harvest)
{
    const cuh_Timeline *last_stale = cuh_timelines.stale.last;
    bool has_more = last_stale != NULL;
    for (size_t fruitless = 0; has_more && fruitless < FRUITLESS_LOOKS;) {
        has_more = cuh_timelines.stale.first != last_stale;
        fruitless += !look_at(harvest, cuh_timelines.stale.first);
    }
    while (cuh_timelines.fresh.first != NULL) {
        look_at(harvest, cuh_timelines.fresh.first);
    }
}

size_t cuh_timelines_collect(bool is_thorough)
{
    if (!cuh_timelines_exist() ||
        (!is_thorough &&
         CUH_ADD(&cuh_timelines.glances, 1, CUH_RELAXED) % GLANCES_FOR_ONE_LOOK != 0)) {
        return 0;
    }
    Harvest harvest;
    begin_harvest(&harvest, is_thorough);
    if (is_thorough) {
        look_at_all_in(&harvest, NULL);
    } else {
        look_at_some(&harvest);
    }
    return end_harvest(&harvest);
}

static void await_newest(Harvest *harvest, cuh_Timeline *timeline)
{
    size_t count = count_recorded(timeline);
    if (count > 0 && check_site(harvest, timeline) && !timeline->site->is_gone) {
        CUevent event = cuh_timeline_at(timeline, count - 1)->event;
        timeline->waiters++;
        cuh_mutex_unlock(&cuh_timelines.mutex);
        (void)cuh_driver.EventSynchronize(event); /* the next query meets any failure again */
        cuh_mutex_lock(&cuh_timelines.mutex);
        timeline->waiters--;
    }
}

void cuh_timelines_await(CUcontext context)
{
    if (!cuh_timelines_exist() || cuh_ending_limits() & CUH_IN_A_CALLBACK) {
        return;
    }
    Harvest harvest;
    begin_harvest(&harvest, true);
    make_all_stale();
    for (size_t left = cuh_timelines.count; left > 0 && cuh_timelines.stale.first != NULL; left--) {
        cuh_Timeline *timeline = cuh_timelines.stale.first;
        cuh_timeline_move(timeline, &cuh_timelines.stale);
        if (is_in(timeline, context)) {
            await_newest(&harvest, timeline);
        }
    }
    (void)end_harvest(&harvest);
}

static bool has_site(CUcontext context)
{
    cuh_HostPause pause = cuh_lock(&cuh_timelines.mutex);
    bool is_there = cuh_table_find(&cuh_timelines.sites, (uintptr_t)context) != NULL;
    cuh_unlock(&cuh_timelines.mutex, pause);
    return is_there;
}

cuh_Outcome cuh_timelines_leave(cuh_Box *context)
{
    const cuh_Kind *kind = cuh_box_kind(context);
    CUcontext raw = (CUcontext)context->entry.key;
    if (!cuh_timelines_exist() || !has_site(raw) ||
        cuh_registry_has(kind->registry, (uintptr_t)raw)) {
        return CUH_ENDED;
    }
    if (kind->waits_for_device) {
        cuh_timelines_await(raw);
    }
    if (cuh_ending_limits() == 0) {
        (void)cuh_deferred_collect(kind->waits_for_device ? 0 : CUH_WITHOUT_WAITS);
    } else {
        Harvest harvest;
        begin_harvest(&harvest, true);
        look_at_all_in(&harvest, raw);
        (void)end_harvest(&harvest);
    }
    return has_site(raw) ? CUH_WORK_IS_QUEUED : CUH_ENDED;
}

void cuh_timelines_visit(void (*visit)(cuh_Box *kept, void *data), void *data)
{
    cuh_HostPause pause = cuh_lock(&cuh_timelines.mutex);
    make_all_stale();
    for (cuh_Timeline *line = cuh_timelines.stale.first; line != NULL; line = line->next) {
        for (size_t i = 0; i < line->count; i++) {
            const cuh_Owners *owners = cuh_timeline_at(line, i)->sequel.owners;
            for (size_t j = 0; owners != NULL && j < owners->count; j++) {
                visit(owners->boxes[j], data);
            }
        }
    }
    cuh_unlock(&cuh_timelines.mutex, pause);
}
