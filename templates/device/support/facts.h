/* Measuring the catalogue's facts with raw calls, to learn whether this driver still agrees. */
#ifndef FACTS_H
#define FACTS_H

#include "samples.h"
#include "uses.h"

/* Makes its arguments with a context current, and then makes the call with `context` current. */
typedef CUresult (*RawMaker)(uintptr_t *made, CUcontext context);

typedef struct Making {
    const char *function;
    const char *resource;
    RawMaker make;        /* null where it cannot be tried */
    const char *obstacle; /* why not */
    const Use *use;
    bool needs_context;
    bool is_lost_with_context;
    bool is_repeatable; /* a second call can have the very same arguments */
    bool gives_the_same_twice;
} Making;

typedef struct Ending {
    const char *function;
    const Making *making;
    CUresult (*end)(uintptr_t it);
    bool needs_context;
    bool breaks_capture;
    const char *running_work;
} Ending;

/* Loads the driver, or skips the test if the call cannot be tried. */
void start_with(const Making *making);

/* Makes a resource for another call to use. */
uintptr_t make_raw(const Making *making);
extern uintptr_t latest_raw;

void check_making(void **state);
void check_ending(void **state);
void check_context_loss(void **state);

#endif
