/* What timeline.c keeps, and timeline_collect.c takes apart again. The sites' mutex guards it. */
#ifndef CUH_TIMELINE_RECORDS_H
#define CUH_TIMELINE_RECORDS_H

#include "collect.h"
#include "site.h"

CUH_BEGIN_HIDDEN

/* A timeline that is found where it was rises a level, and is then asked a quarter as often. */
#define CUH_LEVELS 5

/* It is a user of its site. */
typedef struct cuh_Mark {
    struct cuh_Mark *next; /* atomic */
    uint64_t number;
    cuh_Site *site;
    CUevent event;
    cuh_Box *held;    /* null if the record has failed */
    bool is_recorded; /* or has failed; atomic */
} cuh_Mark;

typedef struct cuh_Marks {
    cuh_Mark *first;
    cuh_Mark *last;
} cuh_Marks;

typedef struct cuh_Timeline {
    cuh_Entry entry;
    cuh_Marks marks;
    size_t count;
    uint64_t asked_at;
    int level;
    bool needs_wait; /* as a lane has it; atomic */
    bool has_failed; /* a query did, and was reported */
    struct cuh_Timeline *previous;
    struct cuh_Timeline *next;
} cuh_Timeline;

typedef struct cuh_Timelines {
    cuh_Table by_key;
    struct {
        cuh_Timeline *first;
        cuh_Timeline *last;
    } levels[CUH_LEVELS + 1]; /* the last has those that a collector is asking about */
    cuh_Marks passed;
    uint64_t clock; /* it counts collections */
    uint64_t newest;
    size_t mark_count; /* atomic */
} cuh_Timelines;

extern cuh_Timelines cuh_timelines;
extern const cuh_MarkSource cuh_timelines_source;

/* Takes it out of its level, and puts it last in another. A negative level is none. */
void cuh_timeline_move(cuh_Timeline *timeline, int level);

static inline void cuh_marks_append(cuh_Marks *marks, cuh_Mark *first, cuh_Mark *last)
{
    CUH_STORE(marks->first != NULL ? &marks->last->next : &marks->first, first, CUH_RELEASE);
    marks->last = last;
}

CUH_END_HIDDEN

#endif
