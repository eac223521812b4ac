/* What can come of a last release. */
#ifndef CUH_OUTCOME_H
#define CUH_OUTCOME_H

#include <stdbool.h>

typedef enum cuh_Outcome {
    CUH_ENDED,

    /* It cannot run safely now, so it is postponed with all that it keeps. */
    CUH_DRIVER_FORBIDS_CALLS,
    CUH_STREAM_IS_CAPTURING,
    CUH_WORK_IS_QUEUED,
    CUH_NO_CONTEXT_IS_CURRENT,

    /* The caller that was collecting it may not run it, so it is postponed too. */
    CUH_WOULD_WAIT,
    CUH_WOULD_RUN_USER_CODE,
    CUH_NEEDS_ITS_THREAD,

    /* It can never run, so it leaks with all that it keeps. Only the first is reported. */
    CUH_LEAKED,
    CUH_LEFT_TO_EXIT
} cuh_Outcome;

static inline bool cuh_outcome_is_postponed(cuh_Outcome outcome)
{
    return outcome != CUH_ENDED && outcome < CUH_LEAKED;
}

#endif
