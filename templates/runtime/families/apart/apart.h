#ifndef CUH_APART_H
#define CUH_APART_H

#include "api.h"
#include "box.h"

CUH_BEGIN_HIDDEN

/*
 * Calls `end` on another thread, and gives its result if that comes soon. Otherwise it gives
 * success, and the thread keeps the box until the call has returned.
 */
CUresult cuh_end_apart(cuh_Box *box, CUresult (*end)(uintptr_t raw, int *library_status),
                       int *library_status);

CUH_END_HIDDEN

#endif
