/* A tie binds a box to the thread that made it. */
#ifndef CUH_TIES_H
#define CUH_TIES_H

#include "box.h"

CUH_BEGIN_HIDDEN

typedef struct cuh_Tie {
    bool lasts_with_thread; /* no other thread may end it until this one exits, and then any may */
    uint64_t thread;
    struct cuh_Tie *next;
    struct cuh_Tie **link; /* that leads to it; null once its thread has exited */
} cuh_Tie;

void cuh_tie_make(cuh_Tie *tie, bool lasts_with_thread);
void cuh_tie_undo(cuh_Box *box);

/* CUH_ENDED if the calling thread may end the box. */
cuh_Outcome cuh_tie_check(cuh_Box *box);

CUH_END_HIDDEN

#endif
