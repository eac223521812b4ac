/* What can come of a last release. */
#ifndef CUH_OUTCOME_H
#define CUH_OUTCOME_H

#include <stdbool.h>

typedef enum cuh_Outcome {
    CUH_ENDED,

    /* It cannot run safely now, so it is pending with all that it keeps. */
    CUH_DRIVER_FORBIDS_CALLS,
    CUH_STREAM_IS_CAPTURING,
    CUH_WORK_IS_QUEUED,

    /* The same, since this caller may not run it. */
    CUH_WOULD_RUN_USER_CODE,
    CUH_WOULD_WAIT,
    CUH_NEEDS_ANOTHER_THREAD,
    CUH_KEPT_FOR_SPARES,

    /* It can never run, so it leaks with all that it keeps. Only the first is reported. */
    CUH_LEAKED,
    CUH_LEFT_TO_EXIT
} cuh_Outcome;

static inline bool cuh_outcome_is_pending(cuh_Outcome outcome)
{
    return outcome != CUH_ENDED && outcome < CUH_LEAKED;
}

#endif
