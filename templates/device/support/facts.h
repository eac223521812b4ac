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
    bool is_librarys;
    int devices; /* how many it needs, where that is more than one */

    /* What the catalogue states, as the table spells it. Null where it cannot be measured. */
    const char *needs_context;
    const char *gives_the_same_twice;
    bool outlives_context;
} Making;

typedef struct Ending {
    const char *function;
    const Making *making;
    CUresult (*end)(uintptr_t it);
    const char *needs_context;
    const char *breaks_capture;
    const char *waits;
} Ending;

/* Prepares a row for the file that MEASURED_TABLE names. Writing it is safe in a signal handler. */
void table_prepare_row(const char *function, const char *resource, const char *fact,
                       const char *value);
void table_write_row(void);

/* Loads the driver, or skips the test if the call cannot be tried. */
void start_with(const Making *making);

/* Makes a resource for another call to use. */
uintptr_t make_raw(const Making *making);
extern uintptr_t latest_raw;

void check_making(void **state);
void check_ending(void **state);
void check_context_loss(void **state);

#endif
