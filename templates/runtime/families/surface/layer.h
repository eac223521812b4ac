/* The runtime, as the families see it. */
#ifndef CUH_LAYER_H
#define CUH_LAYER_H

#include "cleanup.h"
#include "ending.h"
#include "host.h"
#include "occasions.h"
#include "steps.h"
#include "tracked.h"
#include "types.h"

#ifdef CUH_HAS_APART
#include "apart.h"
#endif
#ifdef CUH_HAS_APIS
#include "api_table.h"
#endif
#ifdef CUH_HAS_CLAIM
#include "claim.h"
#endif
#ifdef CUH_HAS_FREE
#include "free.h"
#endif
#ifdef CUH_HAS_IMPORTS
#include "imports.h"
#endif
#ifdef CUH_HAS_LEASES
#include "leases.h"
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
#ifdef CUH_HAS_TIES
#include "ties.h"
#endif

#include <stdlib.h>

#endif
