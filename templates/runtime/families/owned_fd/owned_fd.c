#include "steps.h"
#include "types.h"

CUresult cuh_refuse_owned_memory_fd(const CUDA_EXTERNAL_MEMORY_HANDLE_DESC *description)
{
    bool has_fd = description->type == CU_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD;
    return has_fd && cuh_descriptor_is_owned(description->handle.fd) ? CUDA_ERROR_INVALID_VALUE
                                                                     : CUDA_SUCCESS;
}

CUresult cuh_refuse_owned_semaphore_fd(const CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC *description)
{
    bool has_fd = description->type == CU_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD ||
                  description->type == CU_EXTERNAL_SEMAPHORE_HANDLE_TYPE_TIMELINE_SEMAPHORE_FD;
    return has_fd && cuh_descriptor_is_owned(description->handle.fd) ? CUDA_ERROR_INVALID_VALUE
                                                                     : CUDA_SUCCESS;
}
