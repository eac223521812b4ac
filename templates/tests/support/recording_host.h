/* A host for tests on one thread. Its objects are counters, and it keeps the reports it gets. */
#ifndef RECORDING_HOST_H
#define RECORDING_HOST_H

#include <cuhandle.h>

#define MAX_REPORTS 32

typedef struct Report {
    char text[512];
    CUresult status;
} Report;

typedef struct Recording {
    Report reports[MAX_REPORTS];
    size_t report_count;
    bool is_gone;
    size_t runs_locked;
    size_t unlocks; /* how often the layer gave up the host's lock */
} Recording;

extern Recording recording;

/* Whether the calling thread has the host's lock. A test sets it to take the lock. */
extern _Thread_local bool host_lock_is_held;

/* A host object is an `int *`, which counts the layer's references. */
cuh_Host recording_host(void);

#endif
