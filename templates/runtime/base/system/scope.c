#include "scope.h"

#include "report.h"
#include "steps.h"

/* A test's instruction for the next restoration on this thread, not a record of any error. */
static _Thread_local CUresult armed_fault;

void cuh_scope_arm_fault(CUresult status)
{
    armed_fault = status;
}

CUresult cuh_scope_restore(CUcontext previous)
{
    CUresult fault = armed_fault;
    if (fault != CUDA_SUCCESS) {
        armed_fault = CUDA_SUCCESS;
        return fault;
    }
    return cuh_driver.CtxSetCurrent(previous);
}

void cuh_scope_report(const cuh_Scope *scope, CUresult restored)
{
    uintptr_t previous = (uintptr_t)scope->previous;
    cuh_report_status("cuCtxSetCurrent", &previous, restored,
                      "failed, so the thread's context was not restored");
}
