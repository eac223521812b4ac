/* Loading the driver. */
#ifndef CUH_DRIVER_H
#define CUH_DRIVER_H

#include "driver_table.h"
#include "os.h"

CUH_BEGIN_HIDDEN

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
