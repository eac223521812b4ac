/* A pool made at the address of a destroyed one inherits its peer access, unless it is revoked. */
#include "layer.h"

int cuh_mempool_owning_device(const CUmemPoolProps *props)
{
    return props->location.type == CU_MEM_LOCATION_TYPE_DEVICE ? props->location.id : -1;
}

/* A needless revocation makes compute-sanitizer report every later write to the pool. */
static bool shows_access(CUmemoryPool pool, CUmemLocation location)
{
    CUmemAccess_flags flags = CU_MEM_ACCESS_FLAGS_PROT_NONE;
    return cuh_driver.MemPoolGetAccess(&flags, pool, &location) != CUDA_SUCCESS ||
           flags != CU_MEM_ACCESS_FLAGS_PROT_NONE;
}

/* One device a call: the driver refuses a whole request over a single entry that it dislikes. */
static void revoke_access(CUmemoryPool pool, int owning_device)
{
    int count = 0;
    if (cuh_driver.DeviceGetCount(&count) != CUDA_SUCCESS) {
        return;
    }
    for (int device = 0; device < count; device++) {
        CUmemAccessDesc access = {.flags = CU_MEM_ACCESS_FLAGS_PROT_NONE};
        access.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
        access.location.id = device;
        if (device != owning_device && shows_access(pool, access.location)) {
            (void)cuh_driver.MemPoolSetAccess(pool, &access, 1);
        }
    }
}

/* It runs when the pool is made. At a release it would fault work that still uses the pool. */
void cuh_mempool_reset_access(CUmemoryPool pool, const CUmemPoolProps *props)
{
    uintptr_t raw = (uintptr_t)pool;
    cuh_CaptureGuard guard = cuh_capture_relax();
    revoke_access(pool, cuh_mempool_owning_device(props));
    cuh_capture_restore(&guard);
    cuh_capture_report(&guard, "cuMemPoolSetAccess", &raw);
}
