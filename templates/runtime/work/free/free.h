/* The functions of a kind that has a `free_stream_offset`. */
#ifndef CUH_FREE_H
#define CUH_FREE_H

#include "cleanup.h"

CUH_BEGIN_HIDDEN

void cuh_free_abandon(cuh_Box *box);

/* These are for a release that is only a free. */
CUstream cuh_free_stream(const cuh_Box *box);
cuh_Place cuh_free_place(cuh_Box *box);
void cuh_free_call(cuh_Box *box, cuh_CleanupStep *step);

CUH_END_HIDDEN

#endif
