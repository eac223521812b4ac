/* The runtime, as the families see it. */
#ifndef CUH_LAYER_H
#define CUH_LAYER_H

#include "box.h"
#include "cleanup.h"
#include "driver.h"
#include "host.h"
#include "imports.h"
#include "library.h"
#include "registry.h"
#include "report.h"
#include "scope.h"
#include "steps.h"
#include "tracking.h"
#include "types.h"

#ifdef CUH_HAS_SPARES
#include "spares.h"
#endif

#include <stdlib.h>

#endif
