#include "driver.h"
#include "steps.h"

/* The free of page-locked memory is the one wait for all streams that the capture guard covers. */
CUresult cuh_wait_for_device(void)
{
    void *memory = NULL;
    CUresult status = cuh_driver.MemHostAlloc(&memory, 1, 0);
    return status == CUDA_SUCCESS ? cuh_driver.MemFreeHost(memory) : status;
}
