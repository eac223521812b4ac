/* Work that the driver's callback thread hands over, since it may call neither CUDA nor a host. */
#ifndef CUH_DEFERRED_H
#define CUH_DEFERRED_H

#include <cuhandle_box.h>

CUH_BEGIN_HIDDEN

typedef struct cuh_Deferred {
    struct cuh_Deferred *next;
    void (*run)(struct cuh_Deferred *item);
} cuh_Deferred;

/* A user object's destructor: `item` is a cuh_Deferred. It neither allocates nor locks. */
void CUDA_CB cuh_deferred_push(void *item);

/* Call this before making anything that the driver will hand back. It may run the host's code. */
void cuh_deferred_expect_more(void);

/* Set by a host that wants to hear of that, so as to keep the queue short. */
extern void (*cuh_deferred_before_adding)(void);

/* How many items have not begun to run. */
size_t cuh_deferred_length(void);

CUH_END_HIDDEN

#endif
