/* A record of each live box, kept beside the boxes and only while tracking is on. */
#ifndef CUH_TRACKING_H
#define CUH_TRACKING_H

#include "box.h"

#include <cuhandle_tracking.h>

CUH_BEGIN_HIDDEN

extern bool cuh_tracking_is_on;

/* Set by a host that can say where its own code is. It writes one line, or nothing. */
typedef void (*cuh_CallerDescriber)(char *text, size_t size);
extern cuh_CallerDescriber cuh_tracking_describe_caller;

void cuh_tracking_add(cuh_Box *box, const char *type, const char *function, size_t bytes);

/* An empty or borrowed handle is passed over, and so is a box that is tracked already. */
static inline void cuh_track(cuh_Box *box, const char *type, const char *function, size_t bytes)
{
    if (CUH_LOAD(&cuh_tracking_is_on, CUH_RELAXED)) {
        cuh_tracking_add(box, type, function, bytes);
    }
}

/*
 * Until it ends, `holder` has handles that are none of its members, as a graph's attachment does.
 * `keeper` is the handle that answers for them, or null for a stream's work.
 */
void cuh_tracking_hold(cuh_Box *holder, const cuh_OpaqueHandle *held, size_t count,
                       cuh_Box *keeper);

/* The caller's stack as lines of text that last for good, or null without memory. */
const char *cuh_tracking_stack(void);

/* The live handles at one moment, roots first. */
typedef struct cuh_Census {
    const cuh_LiveHandle **order;
    size_t count;
    size_t leak_count; /* of the roots, those that were not left to the process's exit on purpose */
    cuh_LiveHandle *handles;
    const cuh_LiveHandle **keepers; /* of all handles, one's after another's */
} cuh_Census;

CUresult cuh_census_take(cuh_Census *census);
void cuh_census_free(cuh_Census *census);

/* At exit it prints nothing unless some handle has leaked. */
CUresult cuh_census_print(bool is_at_exit);

CUH_END_HIDDEN

#endif
