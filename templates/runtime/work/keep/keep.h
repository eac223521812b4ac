#ifndef CUH_KEEP_H
#define CUH_KEEP_H

#include "capture.h"
#include "owners.h"

CUH_BEGIN_HIDDEN

/* Gives handles to the graph that `stream` is capturing, and runs no user's code meanwhile. */
CUresult cuh_keep_quietly(const cuh_OpaqueHandle *handles, size_t count, CUstream stream,
                          const cuh_Capture *capture);

CUH_END_HIDDEN

#endif
