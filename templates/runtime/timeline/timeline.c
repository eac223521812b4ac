/* Making marks. */
#include "timeline_records.h"

#define FIRST_MARK_CAPACITY 4

cuh_Timelines cuh_timelines;

static void forget_timelines(void)
{
    cuh_timelines = (cuh_Timelines){0};
}

CUH_AT_LOAD(watch_forks_for_timelines)
{
    cuh_os_after_fork(forget_timelines);
}

bool cuh_timelines_exist(void)
{
    return CUH_LOAD(&cuh_timelines.count, CUH_SEQ_CST) > 0;
}

void cuh_timeline_move(cuh_Timeline *timeline, cuh_TimelineQueue *queue)
{
    cuh_TimelineQueue *from = timeline->queue;
    if (from != NULL) {
        *(timeline->previous != NULL ? &timeline->previous->next : &from->first) = timeline->next;
        *(timeline->next != NULL ? &timeline->next->previous : &from->last) = timeline->previous;
    }
    timeline->queue = queue;
    if (queue != NULL) {
        timeline->previous = queue->last;
        timeline->next = NULL;
        *(queue->last != NULL ? &queue->last->next : &queue->first) = timeline;
        queue->last = timeline;
    }
}

/* An event that cannot be destroyed goes with its context, and nobody is the worse for it. */
static void destroy_event(const cuh_Site *site, CUevent event)
{
    if (!site->is_gone) {
        (void)cuh_driver.EventDestroy(event);
    }
}

void cuh_timeline_retire_event(cuh_Site *site, CUevent event)
{
    if (site->idle_count < CUH_IDLE_MARK_EVENTS) {
        site->idle_events[site->idle_count++] = event;
    } else {
        destroy_event(site, event);
    }
}

void cuh_timeline_end_if_empty(cuh_Timeline *timeline)
{
    if (timeline->count > 0) {
        return;
    }
    cuh_Site *site = timeline->site;
    cuh_timeline_move(timeline, NULL);
    cuh_table_remove(&cuh_timelines.by_stream, &timeline->entry);
    free(timeline->marks);
    free(timeline);
    if (--site->timeline_count == 0) {
        while (site->idle_count > 0) {
            destroy_event(site, site->idle_events[--site->idle_count]);
        }
        cuh_table_remove(&cuh_timelines.sites, &site->entry);
        free(site);
    }
    /* Last, since a context that sees no timeline ends without taking the mutex. */
    CUH_SUBTRACT(&cuh_timelines.count, 1, CUH_SEQ_CST);
}

/* The headers of 12.6 and 12.9 say that cuStreamGetCtx refuses a green context's stream. */
static CUresult find_context(CUcontext *context, CUstream stream)
{
    *context = cuh_context_of_registered_stream(stream);
    return *context != NULL ? CUDA_SUCCESS : cuh_driver.StreamGetCtx(stream, context);
}

static CUresult join_site(cuh_Timeline *timeline, CUstream stream)
{
    CUcontext context = NULL;
    unsigned long long id = 0;
    CUresult status = find_context(&context, stream);
    if (status == CUDA_SUCCESS) {
        status = cuh_driver.CtxGetId(context, &id);
    }
    if (status != CUDA_SUCCESS) {
        return status;
    }
    cuh_Site *site = (cuh_Site *)cuh_table_find(&cuh_timelines.sites, (uintptr_t)context);
    if (site == NULL || site->id != id) {
        site = malloc(sizeof *site);
        if (site == NULL) {
            return CUDA_ERROR_OUT_OF_MEMORY;
        }
        *site = (cuh_Site){.entry.key = (uintptr_t)context, .id = id};
        cuh_table_put(&cuh_timelines.sites, &site->entry);
    }
    site->timeline_count++;
    timeline->site = site;
    return CUDA_SUCCESS;
}

/* Addresses are reused and a default token names many streams, so only the id tells them apart. */
static CUresult find_timeline(cuh_Timeline **out, CUstream stream, unsigned long long id)
{
    *out = (cuh_Timeline *)cuh_table_find(&cuh_timelines.by_stream, (uintptr_t)id);
    if (*out != NULL) {
        return CUDA_SUCCESS;
    }
    cuh_Timeline *timeline = calloc(1, sizeof *timeline);
    CUresult status = timeline != NULL ? join_site(timeline, stream) : CUDA_ERROR_OUT_OF_MEMORY;
    if (status != CUDA_SUCCESS) {
        free(timeline);
        return status;
    }
    timeline->entry.key = (uintptr_t)id;
    cuh_table_put(&cuh_timelines.by_stream, &timeline->entry);
    CUH_ADD(&cuh_timelines.count, 1, CUH_SEQ_CST);
    *out = timeline;
    return CUDA_SUCCESS;
}

static CUresult make_room_for_mark(cuh_Timeline *timeline)
{
    if (timeline->count < timeline->capacity) {
        return CUDA_SUCCESS;
    }
    size_t capacity = timeline->capacity > 0 ? timeline->capacity * 2 : FIRST_MARK_CAPACITY;
    cuh_Mark *marks = malloc(capacity * sizeof *marks);
    if (marks == NULL) {
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    for (size_t i = 0; i < timeline->count; i++) {
        marks[i] = *cuh_timeline_at(timeline, i);
    }
    free(timeline->marks);
    timeline->marks = marks;
    timeline->first = 0;
    timeline->capacity = capacity;
    return CUDA_SUCCESS;
}

static CUresult take_event(CUevent *event, cuh_Site *site, CUresult *restore_status)
{
    if (site->idle_count > 0) {
        *event = site->idle_events[--site->idle_count];
        return CUDA_SUCCESS;
    }
    cuh_Scope scope;
    CUresult status = cuh_scope_enter(&scope, (CUcontext)site->entry.key);
    if (status == CUDA_SUCCESS) {
        status = cuh_driver.EventCreate(event, CU_EVENT_DISABLE_TIMING);
        *restore_status = cuh_scope_leave(&scope);
    }
    return status;
}

/* Of a run of frees from one pool only the last matters, so they share an event. */
static bool take_over_newest(cuh_Timeline *timeline, cuh_Mark *mark)
{
    if (mark->sequel.countdown == NULL || timeline->count == 0 || timeline->waiters > 0) {
        return false;
    }
    const cuh_Mark *newest = cuh_timeline_at(timeline, timeline->count - 1);
    if (!newest->is_recorded || newest->sequel.countdown != mark->sequel.countdown) {
        return false;
    }
    mark->event = newest->event;
    CUH_SUBTRACT(newest->sequel.countdown, 1, CUH_RELAXED);
    timeline->count--;
    return true;
}

static CUresult add_unrecorded(cuh_Timeline *timeline, cuh_Mark *mark, CUresult *restore_status)
{
    CUresult status = make_room_for_mark(timeline);
    if (status == CUDA_SUCCESS && !take_over_newest(timeline, mark)) {
        status = take_event(&mark->event, timeline->site, restore_status);
    }
    if (status != CUDA_SUCCESS) {
        cuh_timeline_end_if_empty(timeline);
        return status;
    }
    *cuh_timeline_at(timeline, timeline->count++) = *mark;
    timeline->unrecorded++;
    if (timeline->patience > 0 && mark->sequel.countdown == NULL) {
        timeline->patience--;
    } else if (timeline->queue != &cuh_timelines.fresh) {
        cuh_timeline_move(timeline, &cuh_timelines.fresh);
    }
    return CUDA_SUCCESS;
}

static void conclude_record(cuh_Timeline *timeline, CUevent event, CUresult status)
{
    size_t index = timeline->count - 1;
    while (cuh_timeline_at(timeline, index)->event != event) {
        index--;
    }
    timeline->unrecorded--;
    if (status == CUDA_SUCCESS) {
        cuh_timeline_at(timeline, index)->is_recorded = true;
        return;
    }
    for (timeline->count--; index < timeline->count; index++) {
        *cuh_timeline_at(timeline, index) = *cuh_timeline_at(timeline, index + 1);
    }
    cuh_timeline_retire_event(timeline->site, event);
    cuh_timeline_end_if_empty(timeline);
}

/*
 * The record can block behind a full stream, so it runs without the lock. The mark takes its place
 * first: then any later mark is recorded behind all the work that this one is about.
 */
static CUresult mark_stream(CUstream stream, cuh_Mark mark, CUresult *restore_status)
{
    unsigned long long id = 0;
    CUresult status = cuh_driver.StreamGetId(stream, &id);
    if (status != CUDA_SUCCESS) {
        return status;
    }
    cuh_Timeline *timeline = NULL;
    cuh_mutex_lock(&cuh_timelines.mutex);
    status = find_timeline(&timeline, stream, id);
    if (status == CUDA_SUCCESS) {
        status = add_unrecorded(timeline, &mark, restore_status);
    }
    cuh_mutex_unlock(&cuh_timelines.mutex);
    if (status != CUDA_SUCCESS) {
        return status;
    }
    status = cuh_driver.EventRecord(mark.event, stream);
    cuh_mutex_lock(&cuh_timelines.mutex);
    conclude_record(timeline, mark.event, status);
    cuh_mutex_unlock(&cuh_timelines.mutex);
    return status;
}

CUresult cuh_timeline_mark(CUstream stream, cuh_Sequel sequel, CUresult *restore_status)
{
    CUresult status = CUH_DRIVER_WITH(cuh_driver.CtxGetId && cuh_driver.EventCreate &&
                                      cuh_driver.EventDestroy && cuh_driver.EventQuery &&
                                      cuh_driver.EventRecord && cuh_driver.EventSynchronize &&
                                      cuh_driver.StreamGetCtx && cuh_driver.StreamGetId);
    if (status == CUDA_SUCCESS) {
        unsigned limits = cuh_ending_limit(CUH_AMONG_TIMELINES);
        status = mark_stream(stream, (cuh_Mark){.sequel = sequel}, restore_status);
        cuh_ending_restore_limits(limits);
    }
    return status;
}
