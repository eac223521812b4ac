/* What the fake says about its devices, which are all alike. */
#include "functions.h"

#include <stdio.h>

#define TOTAL_MEMORY ((size_t)1 << 40)

/* Each live object seems to take this much, so that a test of free memory sees any leak. */
#define MEMORY_PER_OBJECT ((size_t)2 << 20)

CUresult fake_check_device(CUdevice device)
{
    return device >= 0 && device < FAKE_DEVICE_COUNT ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
}

CUresult builtin_cuDeviceGetCount(int *count)
{
    *count = FAKE_DEVICE_COUNT;
    return CUDA_SUCCESS;
}

CUresult builtin_cuDeviceGet(CUdevice *device, int ordinal)
{
    *device = ordinal;
    return fake_check_device(ordinal);
}

CUresult builtin_cuDeviceGetName(char *name, int size, CUdevice device)
{
    snprintf(name, (size_t)size, "Fake device %d", device);
    return fake_check_device(device);
}

CUresult builtin_cuDeviceTotalMem(size_t *bytes, CUdevice device)
{
    *bytes = TOTAL_MEMORY;
    return fake_check_device(device);
}

/* Any other attribute is 1, which for most of them means that a feature is there. */
CUresult builtin_cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device)
{
    *value = attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR   ? 9
             : attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR ? 0
             : attribute == CU_DEVICE_ATTRIBUTE_WARP_SIZE                ? 32
             : attribute == CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK    ? 1024
                                                                         : 1;
    return fake_check_device(device);
}

CUresult builtin_cuMemGetInfo(size_t *available, size_t *total)
{
    *available = TOTAL_MEMORY - fake_counted_objects() * MEMORY_PER_OBJECT;
    *total = TOTAL_MEMORY;
    return CUDA_SUCCESS;
}
