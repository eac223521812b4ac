/* Loading the driver. */
#ifndef CUH_DRIVER_H
#define CUH_DRIVER_H

#include "driver_table.h"
#include "os.h"

CUH_BEGIN_HIDDEN

struct CUgreenCtx_st;

/* The variants that the runtime is written for, whichever the lock selects. Any may be null. */
typedef struct cuh_FixedDriver {
    CUresult (*CtxFromGreenCtx)(CUcontext *, struct CUgreenCtx_st *);
    CUresult (*StreamGetCaptureInfo)(CUstream, CUstreamCaptureStatus *, cuuint64_t *, CUgraph *,
                                     const CUgraphNode **, size_t *);
    CUresult (*StreamGetCtx)(CUstream, CUcontext *);
    CUresult (*StreamGetCtxAndGreenCtx)(CUstream, CUcontext *, struct CUgreenCtx_st **);
    CUresult (*StreamUpdateCaptureDependencies)(CUstream, CUgraphNode *, size_t, unsigned int);
} cuh_FixedDriver;

extern cuh_FixedDriver cuh_fixed_driver;
extern bool cuh_driver_is_loaded;

CUresult cuh_driver_load_once(void);

/* After success `cuh_driver` is filled in, with null for whatever this driver lacks. */
static inline CUresult cuh_driver_load(void)
{
    if (!cuh_os_may_call_driver()) {
        return CUDA_ERROR_NOT_PERMITTED;
    }
    if (CUH_LOAD(&cuh_driver_is_loaded, CUH_ACQUIRE)) {
        return CUDA_SUCCESS;
    }
    return cuh_driver_load_once();
}

/* Loads the driver, and only then evaluates `present`, a test of the pointers that are needed. */
#define CUH_DRIVER_WITH(present)                                                                   \
    (cuh_driver_load() != CUDA_SUCCESS ? cuh_driver_load()                                         \
     : (present)                       ? CUDA_SUCCESS                                              \
                                       : CUDA_ERROR_NOT_SUPPORTED)

CUH_END_HIDDEN

#endif
