/* One run of a subject's drive, with planned faults, checked against the contract. */
#ifndef TRIAL_H
#define TRIAL_H

#include "subject.h"

#define MAX_EVENTS 128
#define MAX_FAULTS 2

typedef struct Plan {
    int faults[MAX_FAULTS]; /* the events to fail, counting from 1; zero for none */
    const Omission *omission;
    const char *hidden; /* a driver function to go without */
    bool null_restore_status;
    bool starts_in_target;
} Plan;

/* A driver call or an allocation, during the call or the release of its result. */
typedef struct Event {
    const char *name;
    bool in_release;
    bool is_restoration;
} Event;

typedef struct Trace {
    Event events[MAX_EVENTS];
    int count;
    int marks; /* the events that the release recorded for the runtime's own use */
} Trace;

/* Fails the cmocka test on any departure from the contract. */
Trace trial_run(const Subject *subject, Plan plan);

static inline bool trial_is_refused(const Subject *subject)
{
    return subject->needs_descriptors && !CUH_OS_HAS_DESCRIPTORS;
}

/* The number of the first such event in the call, or zero. */
int trace_find(const Trace *trace, const char *name, bool is_restoration);
int trace_count(const Trace *trace, const char *name, bool in_release);

#define ALLOCATION "an allocation"

/* Shared by trial.c and arguments.c. */
CUH_PRINTS(1, 2) void trial_complain(const char *format, ...);
void arguments_settle(void);
void arguments_tidy(bool may_leak);
void arguments_check_host_objects(void);

#endif
/* Template revision 0.4.0 */
