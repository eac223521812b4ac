/* Loading the driver. */
#ifndef CUH_DRIVER_H
#define CUH_DRIVER_H

#include "driver_table.h"

#pragma GCC visibility push(hidden)

extern bool cuh_driver_is_loaded;

CUresult cuh_driver_load_once(void);

/* After success `cuh_driver` is filled in, with null for whatever this driver lacks. */
static inline CUresult cuh_driver_load(void)
{
    if (__atomic_load_n(&cuh_driver_is_loaded, __ATOMIC_ACQUIRE)) {
        return CUDA_SUCCESS;
    }
    return cuh_driver_load_once();
}

/* Loads the driver, and only then evaluates `present`, a test of the pointers that are needed. */
#define CUH_DRIVER_WITH(present)                                                                   \
    (cuh_driver_load() != CUDA_SUCCESS ? cuh_driver_load()                                         \
     : (present)                       ? CUDA_SUCCESS                                              \
                                       : CUDA_ERROR_NOT_SUPPORTED)

#pragma GCC visibility pop

#endif
