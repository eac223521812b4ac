#include "order.h"

#include "system.h"

#include <stdlib.h>
#include <string.h>

/* Past this many, operations share chains. That adds order, so it can only hide a mistake. */
#define MOST_CHAINS 1024

FakeClock fake_host_clock;
FakeClock fake_world_clock;

static uint64_t last_tick;

static void widen(FakeClock *clock, size_t width)
{
    if (width > clock->width) {
        clock->ticks = fake_resize(clock->ticks, width, sizeof *clock->ticks);
        memset(clock->ticks + clock->width, 0, (width - clock->width) * sizeof *clock->ticks);
        clock->width = width;
    }
}

void fake_clock_join(FakeClock *clock, const FakeClock *other)
{
    size_t width = other->width;
    widen(clock, width);
    uint64_t *ticks = clock->ticks;
    const uint64_t *others = other->ticks;
    for (size_t i = 0; i < width; i++) {
        ticks[i] = others[i] > ticks[i] ? others[i] : ticks[i];
    }
}

void fake_clock_clear(FakeClock *clock)
{
    free(clock->ticks);
    *clock = (FakeClock){.chain = clock->chain};
}

static bool can_extend(const FakeClock *clock, size_t chain)
{
    return chain < clock->width && clock->ticks[chain] == fake_world_clock.ticks[chain];
}

/* Any chain whose end the clock follows will do, so there are about as many as run side by side. */
static size_t choose_chain(const FakeClock *clock)
{
    if (can_extend(clock, clock->chain)) {
        return clock->chain;
    }
    for (size_t chain = 0; chain < clock->width; chain++) {
        if (can_extend(clock, chain)) {
            return chain;
        }
    }
    return fake_world_clock.width < MOST_CHAINS ? fake_world_clock.width : last_tick % MOST_CHAINS;
}

FakeStamp fake_clock_stamp(FakeClock *clock)
{
    size_t chain = clock->chain = choose_chain(clock);
    widen(clock, chain + 1);
    widen(&fake_world_clock, chain + 1);
    clock->ticks[chain] = fake_world_clock.ticks[chain] = ++last_tick;
    return (FakeStamp){last_tick, chain};
}
