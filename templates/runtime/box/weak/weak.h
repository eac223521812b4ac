/* Weak references. Each is a counted box that knows another box, and does not keep it alive. */
#ifndef CUH_WEAK_H
#define CUH_WEAK_H

#include <cuhandle_box.h>

CUH_BEGIN_HIDDEN

/* `target` must be counted. Gives null without memory. */
cuh_Box *cuh_weak_new(cuh_Box *target);

/* A new reference to the target, or null once its last release has begun. */
cuh_Box *cuh_weak_lock(cuh_Box *weak);

void cuh_weak_expire(cuh_Box *target);

CUH_END_HIDDEN

#endif
