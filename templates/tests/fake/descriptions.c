/* The calls that take a description apart. */
#include "functions.h"

#include <unistd.h>

/* The driver takes the descriptor over, and closes it at once. */
static uintptr_t import_external(const FakeResource *resource, bool is_descriptor, int descriptor)
{
    if (is_descriptor && close(descriptor) != 0) {
        fake_refuse(CUDA_ERROR_INVALID_VALUE);
    }
    return fake_make((FakeMaking){.resource = resource, .in_context = true});
}

CUresult builtin_cuImportExternalMemory(CUexternalMemory *out,
                                        const CUDA_EXTERNAL_MEMORY_HANDLE_DESC *description)
{
    if (out == NULL || description == NULL) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    bool is_descriptor = description->type == CU_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD;
    *out = (CUexternalMemory)import_external(&resource_external_memory, is_descriptor,
                                             description->handle.fd);
    return CUDA_SUCCESS;
}

CUresult builtin_cuImportExternalSemaphore(CUexternalSemaphore *out,
                                           const CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC *description)
{
    if (out == NULL || description == NULL) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    bool is_descriptor =
        description->type == CU_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD ||
        description->type == CU_EXTERNAL_SEMAPHORE_HANDLE_TYPE_TIMELINE_SEMAPHORE_FD;
    *out = (CUexternalSemaphore)import_external(&resource_external_semaphore, is_descriptor,
                                                description->handle.fd);
    return CUDA_SUCCESS;
}

#if CUDA_VERSION >= 12040
CUresult builtin_cuDeviceGetDevResource(CUdevice device, CUdevResource *resource,
                                        CUdevResourceType type)
{
    if (type != CU_DEV_RESOURCE_TYPE_SM) {
        return CUDA_ERROR_INVALID_RESOURCE_TYPE;
    }
    *resource = (CUdevResource){.type = type};
    resource->sm.smCount =
        (unsigned)fake_device_attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
    return fake_check_device(device);
}

CUresult builtin_cuDevSmResourceSplitByCount(CUdevResource *groups, unsigned int *count,
                                             const CUdevResource *whole, CUdevResource *remainder,
                                             unsigned int flags, unsigned int smallest)
{
    (void)flags;
    if (count == NULL || whole == NULL) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    unsigned int size = smallest > 0 ? smallest : 1;
    unsigned int most = whole->sm.smCount / size;
    *count = groups == NULL || *count > most ? most : *count;
    for (unsigned int i = 0; groups != NULL && i < *count; i++) {
        groups[i] = *whole;
        groups[i].sm.smCount = size;
    }
    if (remainder != NULL) {
        *remainder = *whole;
        remainder->sm.smCount -= *count * size;
    }
    return CUDA_SUCCESS;
}
#endif
/* Template revision 0.4.0 */
