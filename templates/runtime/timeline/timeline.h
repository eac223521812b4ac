/*
 * A mark is an event behind the work that a stream had, and a timeline is one stream's marks in
 * their order. A timeline keeps neither its stream nor its context, and ends with its last mark.
 */
#ifndef CUH_TIMELINE_H
#define CUH_TIMELINE_H

#include "box.h"
#include "deferred.h"

CUH_BEGIN_HIDDEN

typedef struct cuh_Owners {
    cuh_Deferred item; /* releases them */
    size_t count;
    cuh_Box *boxes[];
} cuh_Owners;

/* What happens once a mark is passed. Either may be null. */
typedef struct cuh_Sequel {
    cuh_Owners *owners; /* they are released */
    size_t *countdown;  /* it goes down by one, atomically */
} cuh_Sequel;

/*
 * Marks a stream that is not capturing. After a failure the sequel never happens. It runs no hook,
 * so it leaves a failed restoration in `restore_status`.
 */
CUresult cuh_timeline_mark(CUstream stream, cuh_Sequel sequel, CUresult *restore_status);

bool cuh_timelines_exist(void);

/* Gives the count of marks that it found passed. Unless it is thorough, most calls do nothing. */
size_t cuh_timelines_collect(bool is_thorough);

/* Waits for the marks in one context, or with null in all. */
void cuh_timelines_await(CUcontext context);

/* Clears the marks from a context that is about to end, or else tells why it may not yet. */
cuh_Outcome cuh_timelines_leave(cuh_Box *context);

/* Visits each owner, under a lock. */
void cuh_timelines_visit(void (*visit)(cuh_Box *kept, void *data), void *data);

CUH_END_HIDDEN

#endif
