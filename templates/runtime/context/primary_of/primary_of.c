#include "scope.h"
#include "steps.h"
#include "thread.h"
#include "types.h"

/* No caller's `restore_status` is about this switch, so a failed restoration is reported. */
static CUresult find_device(CUcontext context, CUdevice *device)
{
    cuh_Scope scope;
    unsigned limits = cuh_thread_limit(CUH_IN_OWN_CALLS);
    CUresult entered = cuh_scope_enter(&scope, context);
    CUresult status = entered == CUDA_SUCCESS ? cuh_driver.CtxGetDevice(device) : entered;
    CUresult restored = cuh_scope_leave(&scope);
    cuh_thread.limits = limits;
    return cuh_scope_conclude(&scope, status, restored, NULL);
}

CUresult cuh_primary_context_of(cuh_ContextHandle h_context, CUcontext *primary)
{
    CUdevice device = 0;
    cuh_ContextHandle found = {0};
    CUresult status = find_device(h_context.raw, &device);
    if (status == CUDA_SUCCESS && (found = cuh_primary_context_cached(device)).box == NULL) {
        status = cuh_primary_context_retain(&found, device);
    }
    *primary = found.raw;
    cuh_box_release(found.box);
    return status;
}
