/* The runtime, as the families see it. */
#ifndef CUH_LAYER_H
#define CUH_LAYER_H

#include "box.h"
#include "cleanup.h"
#include "deferred.h"
#include "driver.h"
#include "ending.h"
#include "host.h"
#include "registry.h"
#include "report.h"
#include "scope.h"
#include "steps.h"
#include "threads.h"
#include "types.h"

#ifdef CUH_HAS_APIS
#include "api_table.h"
#endif
#ifdef CUH_HAS_IMPORTS
#include "imports.h"
#endif
#ifdef CUH_HAS_POOL_FREES
#include "pool_frees.h"
#endif
#ifdef CUH_HAS_SHARING
#include "sharing.h"
#endif
#ifdef CUH_HAS_SPARES
#include "spares.h"
#endif
#ifdef CUH_HAS_TIMELINE
#include "timeline.h"
#endif

#ifdef CUH_HAS_TRACKING
#include "tracking.h"
#else
#define cuh_track(box, type, function, bytes) ((void)0)
#define cuh_tracking_hold(kept, holder, keeper) ((void)(kept), (void)(holder), (void)(keeper))
#define cuh_tracking_let_go(kept, holder) ((void)(kept), (void)(holder))
#endif

#include <stdlib.h>

#endif
