/* What makers and holders tell tracking, in a layer with it or without. */
#ifndef CUH_TRACKED_H
#define CUH_TRACKED_H

#include "settings.h"

#ifdef CUH_HAS_TRACKING
#include "tracking.h"
#else
#define cuh_track(box, type, function, bytes) ((void)0)
#define cuh_tracking_hold(holder, held, count, keeper) ((void)(keeper))
#endif

#endif
