/* The boxes whose last release is postponed, and those that have leaked. */
#ifndef CUH_POSTPONED_H
#define CUH_POSTPONED_H

#include "box.h"

CUH_BEGIN_HIDDEN

/*
 * Takes over a box that did not end. One that lists itself gets a reference back, so that a lookup
 * can revive it and need not wait for a release that may be far off.
 */
void cuh_postponed_add(cuh_Box *box, cuh_Outcome why);

/* How many are postponed for this reason, and for any. */
size_t cuh_postponed_count(cuh_Outcome why);
size_t cuh_postponed_total(void);

/*
 * Tries those that the thread's limits allow, until `most` have left, and gives that count. Unless
 * it is thorough, it soon gives up on a reason that still holds.
 */
size_t cuh_postponed_retry(bool is_thorough, size_t most);

/* A thread has exited, so what was left for it is anybody's to settle. */
void cuh_postponed_untie(uint64_t thread);

/* Visits each reference that a postponed release has, under a lock. */
void cuh_postponed_visit(void (*visit)(cuh_Box *kept, void *data), void *data);

/* A lookup that finds a box in its last release waits until this count has changed. */
uint64_t cuh_postponed_settled_count(void);
void cuh_postponed_await_settling(uint64_t seen);
void cuh_postponed_note_settled(void);

/* For tests: lets go of all that has leaked, and gives the count of such boxes. */
size_t cuh_postponed_free_leaks(void);

CUH_END_HIDDEN

#endif
