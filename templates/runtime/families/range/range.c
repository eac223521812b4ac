#include "layer.h"

CUresult cuh_range_part(CUdeviceptr *part, CUdeviceptr range, size_t range_size, size_t offset,
                        size_t size)
{
    if (offset > range_size || size > range_size - offset) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    *part = range + offset;
    return CUDA_SUCCESS;
}
