#include "life.h"
#include "steps.h"
#include "types.h"

/* Retaining a primary context that nobody uses would start it, and so it is asked about first. */
static bool is_primary(CUcontext context, CUdevice device)
{
    unsigned int flags = 0;
    int is_active = 0;
    CUcontext primary = NULL;
    if (cuh_driver.DevicePrimaryCtxGetState(device, &flags, &is_active) == CUDA_SUCCESS &&
        is_active && cuh_driver.DevicePrimaryCtxRetain(&primary, device) == CUDA_SUCCESS) {
        (void)cuh_driver.DevicePrimaryCtxRelease(device);
    }
    return primary == context;
}

/* After cudaDeviceReset the primary context stays current, and the runtime would start it again. */
static bool needs_retaining(cuh_ContextHandle current, CUdevice *device)
{
    unsigned long long id = 0;
    unsigned limits = cuh_thread_limit(CUH_IN_OWN_CALLS);
    bool was_reset = cuh_driver.CtxGetId(current.raw, &id) == CUDA_ERROR_CONTEXT_IS_DESTROYED;
    bool is_needed = (was_reset || !cuh_box_is_counted(current.box)) &&
                     cuh_driver.CtxGetDevice(device) == CUDA_SUCCESS &&
                     (was_reset || is_primary(current.raw, *device));
    cuh_thread.limits = limits;
    return is_needed;
}

CUresult cuh_runtime_context(cuh_ContextHandle *out)
{
    if (!(cuh_driver.Init && cuh_driver.CtxGetId && cuh_driver.CtxGetDevice &&
          cuh_driver.DevicePrimaryCtxGetState && cuh_driver.DevicePrimaryCtxRetain &&
          cuh_driver.DevicePrimaryCtxRelease)) {
        return CUDA_ERROR_NOT_SUPPORTED;
    }
    CUdevice device = 0;
    CUresult status = cuh_current_context(out);
    status = status == CUDA_ERROR_NOT_INITIALIZED ? cuh_driver.Init(0) : status;
    if (status != CUDA_SUCCESS || (out->box != NULL && !needs_retaining(*out, &device))) {
        return status;
    }
    cuh_box_release(out->box);
    *out = cuh_primary_context_cached(device);
    return out->box != NULL ? CUDA_SUCCESS : cuh_primary_context_retain(out, device);
}
