/* A process for each test, so that a failed assertion, a crash or a hang ends nothing else. */
#ifndef ISOLATION_H
#define ISOLATION_H

#include "runner.h"

typedef enum Ending {
    ENDED_WELL,
    ENDED_SKIPPED,
    ENDED_FAILED,
    ENDED_CRASHED,
    ENDED_LATE
} Ending;

/* Has a new process call `run`, which must exit. `errors` gets what it wrote to stderr. */
Ending isolation_run(const struct CMUnitTest *test, void (*run)(const struct CMUnitTest *),
                     char *errors, size_t size);

/* Without fork, the new process starts the program again, and must find its test by this. */
bool isolation_was_started_for(const struct CMUnitTest *test);

/* Whether a name fits a pattern with wildcards. */
bool isolation_matches(const char *pattern, const char *name);

#endif
