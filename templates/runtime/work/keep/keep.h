#ifndef CUH_KEEP_H
#define CUH_KEEP_H

#include "capture.h"
#include "owners.h"

CUH_BEGIN_HIDDEN

/* Gives owners to the graph that `stream` is capturing. Whatever happens, it takes the reference.
 */
CUresult cuh_keep_in_capture(cuh_Owners *owners, CUstream stream, const cuh_Capture *capture);

CUH_END_HIDDEN

#endif
