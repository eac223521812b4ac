/* The one rule for a last release: it ends its resource now, becomes pending, or leaks. */
#ifndef CUH_ENDING_H
#define CUH_ENDING_H

#include "box.h"

CUH_BEGIN_HIDDEN

/* A release can set off another through a host's hook, to any depth. Past this one they queue. */
#define CUH_MOST_NESTED_RELEASES 16

/* Set by a host whose end stops queued host functions for good. A wait after it would never end. */
extern bool cuh_ending_work_may_need_host;

static inline bool cuh_ending_may_call_driver(void)
{
    return !(cuh_thread.limits & (CUH_IN_A_CALLBACK | CUH_IN_OWN_CALLS)) &&
           cuh_os_may_call_driver();
}

/* The rest of the last release of a box that was pending. */
cuh_Outcome cuh_ending_run_again(cuh_Box *box);

/* Leaves one level of nesting, and runs the releases that were queued beneath it. */
void cuh_ending_unnest(void);

CUH_END_HIDDEN

#endif
