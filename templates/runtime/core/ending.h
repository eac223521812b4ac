/* The one rule for a last release: it ends its resource now, is postponed, or leaks. */
#ifndef CUH_ENDING_H
#define CUH_ENDING_H

#include "box.h"

CUH_BEGIN_HIDDEN

/* What the calling thread is in the middle of, which limits the releases that it may run. */
enum {
    CUH_WHILE_COLLECTING = 1,
    CUH_WITHOUT_WAITS = 2,
    CUH_WITHOUT_USER_CODE = 4,
    CUH_IN_A_CALLBACK = 8,
    CUH_AMONG_TIMELINES = 16
};

/* Set by a host whose end stops queued host functions for good. A wait after it would never end. */
extern bool cuh_ending_work_may_need_host;

unsigned cuh_ending_limits(void);

/* Adds to the thread's limits, and gives the ones to restore. */
unsigned cuh_ending_limit(unsigned more);
void cuh_ending_restore_limits(unsigned earlier);

/* The rest of the last release of a box that no lookup can find any more. */
void cuh_ending_run(cuh_Box *box);

/* The same for a box that was postponed. */
cuh_Outcome cuh_ending_run_again(cuh_Box *box);

/* The number of the thread that a box is tied to, or zero. */
uint64_t cuh_ending_thread(const cuh_Box *box);

/* Whether the device can use nothing after this status, so that owners may go. */
bool cuh_ending_is_moot_after(CUresult status);

CUH_END_HIDDEN

#endif
