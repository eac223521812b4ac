/* What the layer knows of the calling thread. */
#ifndef CUH_THREAD_H
#define CUH_THREAD_H

#include <cuhandle_box.h>

CUH_BEGIN_HIDDEN

/* What a thread is in the middle of, which limits the releases that it may run. */
enum {
    CUH_WITHOUT_WAITS = 1,
    CUH_WITHOUT_USER_CODE = 2,
    CUH_WHILE_COLLECTING = 4,
    CUH_UNATTENDED = 8, /* it is the layer's own thread, whose timing the program cannot see */
    CUH_IN_A_CALLBACK = 16,
    CUH_IN_OWN_CALLS = 32 /* for the layer's records, and not on behalf of any one handle */
};

typedef struct cuh_Thread {
    uint64_t number; /* zero until somebody asks */
    unsigned limits;
    unsigned depth;    /* of nested releases */
    cuh_Entry *queued; /* the releases that were nested too deeply */
} cuh_Thread;

extern _Thread_local cuh_Thread cuh_thread;

uint64_t cuh_new_number(void);

/* Never zero, and no later thread gets the same. */
static inline uint64_t cuh_thread_number(void)
{
    return cuh_thread.number != 0 ? cuh_thread.number : (cuh_thread.number = cuh_new_number());
}

/* Adds to the thread's limits, and gives the ones to put back. */
static inline unsigned cuh_thread_limit(unsigned more)
{
    unsigned earlier = cuh_thread.limits;
    cuh_thread.limits = earlier | more;
    return earlier;
}

CUH_END_HIDDEN

#endif
