/* Running an operation in a context, and putting the caller's context back. */
#ifndef CUH_SCOPE_H
#define CUH_SCOPE_H

#include "driver.h"

CUH_BEGIN_HIDDEN

typedef struct cuh_Scope {
    CUcontext previous;
    bool switched;
} cuh_Scope;

/* A null `target` means wherever the caller is. After a failure there is nothing to leave. */
static inline CUresult cuh_scope_enter(cuh_Scope *scope, CUcontext target)
{
    *scope = (cuh_Scope){0};
    if (target == NULL) {
        return CUDA_SUCCESS;
    }
    if (cuh_driver.CtxGetCurrent == NULL || cuh_driver.CtxSetCurrent == NULL) {
        return CUDA_ERROR_NOT_SUPPORTED;
    }
    CUresult status = cuh_driver.CtxGetCurrent(&scope->previous);
    if (status == CUDA_SUCCESS && scope->previous != target) {
        status = cuh_driver.CtxSetCurrent(target);
        scope->switched = status == CUDA_SUCCESS;
    }
    return status;
}

CUresult cuh_scope_restore(CUcontext previous);

/* The status of the restoration, which is tried once. */
static inline CUresult cuh_scope_leave(const cuh_Scope *scope)
{
    return scope->switched ? cuh_scope_restore(scope->previous) : CUDA_SUCCESS;
}

void cuh_scope_report(const cuh_Scope *scope, CUresult restored);

/* Tells the caller of a failed restoration, or else the host. Returns the call's status. */
static inline CUresult cuh_scope_conclude(const cuh_Scope *scope, CUresult status,
                                          CUresult restored, CUresult *restore_status)
{
    if (restored == CUDA_SUCCESS) {
        return status;
    }
    if (restore_status != NULL) {
        *restore_status = restored;
    } else {
        cuh_scope_report(scope, restored);
    }
    return status != CUDA_SUCCESS ? status : restored;
}

CUH_END_HIDDEN

#endif
