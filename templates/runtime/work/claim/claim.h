/* The work that a stream has captured may use an object that works on it, at each launch. */
#ifndef CUH_CLAIM_H
#define CUH_CLAIM_H

#include "box.h"

CUH_BEGIN_HIDDEN

/* The `abandon` and the `recycle` of a kind that has a `work_stream_offset`. */
void cuh_claim_abandoned(cuh_Box *box);
bool cuh_claim_released(cuh_Box *box);

CUH_END_HIDDEN

#endif
