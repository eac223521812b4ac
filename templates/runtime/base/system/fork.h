/* What a forked child does first, since the parent's threads may have left anything locked. */
#ifndef CUH_FORK_H
#define CUH_FORK_H

#include "os.h"

CUH_BEGIN_HIDDEN

typedef struct cuh_ForkEntry {
    void *state; /* it becomes all zeros */
    size_t size;
    void (*handler)(void); /* it may be null, and may run no hook */
    struct cuh_ForkEntry *next;
} cuh_ForkEntry;

/* How many forks lie between the first process and this one. */
extern uint16_t cuh_fork_generation;

void cuh_fork_add(cuh_ForkEntry *entry);

#define CUH_FORGET_AT_FORK(variable, function)                                                     \
    CUH_AT_LOAD(watch_forks_for_##variable)                                                        \
    {                                                                                              \
        static cuh_ForkEntry entry = {&(variable), sizeof(variable), function, NULL};              \
        cuh_fork_add(&entry);                                                                      \
    }

CUH_END_HIDDEN

#endif
