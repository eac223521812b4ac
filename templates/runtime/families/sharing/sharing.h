/* The driver does not count the users of a peer access, so the first enables it and the last
 * disables it. */
#ifndef CUH_SHARING_H
#define CUH_SHARING_H

#include <cuhandle_box.h>

CUH_BEGIN_HIDDEN

typedef struct cuh_Sharer {
    CUcontext context; /* null unless it is listed */
    CUcontext peer;
    unsigned long long lives; /* the sum of their ids, which a reset of either changes */
    struct cuh_Sharer *next;
} cuh_Sharer;

/* Each stands in for the driver's call, with `context` current. */
CUresult cuh_sharer_join(cuh_Sharer *sharer, CUcontext context, CUcontext peer, unsigned int flags);
CUresult cuh_sharer_leave(cuh_Sharer *sharer, CUcontext peer);

/* For a box that goes without its release, as after a device fault. */
void cuh_sharer_forget(cuh_Sharer *sharer);

CUH_END_HIDDEN

#endif
