/* Pointers that the host's own allocator takes back. */
#include "layer.h"

typedef struct Deallocation {
    cuh_MRDeallocCallback callback;
    void *owner;
    CUdeviceptr ptr;
    size_t size;
    cuh_StreamHandle stream;
} Deallocation;

static cuh_MRDeallocCallback registered;

void cuh_deallocator_register(cuh_MRDeallocCallback cb)
{
    CUH_STORE(&registered, cb, CUH_RELEASE);
}

cuh_MRDeallocCallback cuh_deallocator_registered(void)
{
    return CUH_LOAD(&registered, CUH_ACQUIRE);
}

static void deallocate(void *argument)
{
    const Deallocation *request = argument;
    request->callback(request->owner, request->ptr, request->size, request->stream);
}

CUresult cuh_deallocator_run(cuh_MRDeallocCallback callback, void *owner, CUdeviceptr ptr,
                             size_t size, cuh_StreamHandle stream)
{
    if (callback != NULL) {
        cuh_host_run(deallocate, &(Deallocation){callback, owner, ptr, size, stream});
    }
    return CUDA_SUCCESS;
}

CUresult cuh_deallocator_run_registered(void *mr, CUdeviceptr ptr, size_t size,
                                        cuh_StreamHandle stream)
{
    return cuh_deallocator_run(cuh_deallocator_registered(), mr, ptr, size, stream);
}
