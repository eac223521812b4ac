/* The boxes whose last release could not run, in a list for each reason, leaks among them. */
#ifndef CUH_PENDING_H
#define CUH_PENDING_H

#include "box.h"

CUH_BEGIN_HIDDEN

/* The collector's, which hears of each box that becomes pending. */
extern void (*cuh_pending_listener)(cuh_Outcome why);

/*
 * Takes over a box that did not end. One that lists itself gets a reference back, so that a lookup
 * can revive it and need not wait for a release that may be far off.
 */
void cuh_pending_add(cuh_Box *box, cuh_Outcome why);

/* How many are pending for this reason, and for any. */
size_t cuh_pending_count(cuh_Outcome why);
size_t cuh_pending_total(void);

/* Whether so much of what one call frees is waiting that a factory of the same should wait too. */
bool cuh_pending_is_piled_up(const char *call_name);

/* Tries the oldest for this reason again. False if there is none, or it is pending once more. */
bool cuh_pending_try_oldest(cuh_Outcome why);

/* The reason may hold no more, so any collector is to try them. */
void cuh_pending_reconsider(cuh_Outcome why);

/* For tests: lets go of all that has leaked, and gives the count of such boxes. */
size_t cuh_pending_free_leaks(void);

CUH_END_HIDDEN

#endif
