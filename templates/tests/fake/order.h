/*
 * What is ordered after what. A chain is a run of operations that each follow the one before, and a
 * clock holds the newest operation of each chain that its owner is known to follow. The fake cannot
 * see how the program's threads wait for each other, so they all share one clock.
 */
#ifndef FAKE_ORDER_H
#define FAKE_ORDER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* One operation. Everything follows the one that is all zeros. */
typedef struct FakeStamp {
    uint64_t tick;
    size_t chain;
} FakeStamp;

/* All zeros is a clock that follows nothing. */
typedef struct FakeClock {
    uint64_t *ticks;
    size_t width;
    size_t chain; /* of its last operation */
} FakeClock;

/* What the program has learnt to be finished, and all that has run. */
extern FakeClock fake_host_clock;
extern FakeClock fake_world_clock;

void fake_clock_join(FakeClock *clock, const FakeClock *other);
void fake_clock_clear(FakeClock *clock);

/* Adds an operation that follows all that the clock does. */
FakeStamp fake_clock_stamp(FakeClock *clock);

static inline bool fake_clock_follows(const FakeClock *clock, FakeStamp stamp)
{
    return stamp.tick <= (stamp.chain < clock->width ? clock->ticks[stamp.chain] : 0);
}

#endif
