/* What timeline.c keeps, and timeline_collect.c takes apart again. All of it needs the mutex. */
#ifndef CUH_TIMELINE_RECORDS_H
#define CUH_TIMELINE_RECORDS_H

#include "layer.h"
#include "lock.h"

CUH_BEGIN_HIDDEN

#define CUH_IDLE_MARK_EVENTS 256

/* A context that has marks. Somebody else may destroy or reset it, which its id then shows. */
typedef struct cuh_Site {
    cuh_Entry entry; /* the key is the context */
    unsigned long long id;
    bool is_gone; /* and its events with it */
    size_t timeline_count;
    size_t idle_count;
    CUevent idle_events[CUH_IDLE_MARK_EVENTS];
} cuh_Site;

typedef struct cuh_Mark {
    CUevent event;
    cuh_Sequel sequel;
    bool is_recorded;
} cuh_Mark;

typedef struct cuh_Timeline {
    cuh_Entry entry; /* the key is the stream's id */
    cuh_Site *site;
    cuh_Mark *marks; /* a ring, whose capacity is a power of two */
    size_t first;
    size_t count;
    size_t capacity;
    size_t unrecorded; /* marks whose threads are still in cuEventRecord */
    size_t waiters;    /* threads in cuEventSynchronize, for which its events must stay */
    size_t patience;   /* more marks that it takes to be worth another look */
    bool has_failed;   /* a query did, and was reported */
    struct cuh_TimelineQueue *queue;
    struct cuh_Timeline *previous;
    struct cuh_Timeline *next;
} cuh_Timeline;

typedef struct cuh_TimelineQueue {
    cuh_Timeline *first;
    cuh_Timeline *last;
} cuh_TimelineQueue;

typedef struct cuh_Timelines {
    cuh_Mutex mutex;
    cuh_Table sites;
    cuh_Table by_stream;
    cuh_TimelineQueue fresh; /* marked often enough since anybody looked */
    cuh_TimelineQueue stale;
    size_t count;     /* atomic */
    uint32_t glances; /* atomic */
} cuh_Timelines;

extern cuh_Timelines cuh_timelines;

static inline cuh_Mark *cuh_timeline_at(const cuh_Timeline *timeline, size_t index)
{
    return &timeline->marks[(timeline->first + index) & (timeline->capacity - 1)];
}

/* Takes it out of its queue, and puts it last in `queue` unless that is null. */
void cuh_timeline_move(cuh_Timeline *timeline, cuh_TimelineQueue *queue);

void cuh_timeline_retire_event(cuh_Site *site, CUevent event);
void cuh_timeline_end_if_empty(cuh_Timeline *timeline);

CUH_END_HIDDEN

#endif
