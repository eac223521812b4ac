#include "life.h"

#include "capture.h"
#include "host.h"
#include "registry.h"

const cuh_Keeper *cuh_keeper;
void (*cuh_cache_clearer)(void);

CUcontext cuh_context_now(void)
{
    CUcontext context = NULL;
    unsigned limits = cuh_thread_limit(CUH_IN_OWN_CALLS);
    bool has_one = CUH_LOAD(&cuh_driver_is_loaded, CUH_ACQUIRE) &&
                   cuh_driver.CtxGetCurrent != NULL &&
                   cuh_driver.CtxGetCurrent(&context) == CUDA_SUCCESS && context != NULL;
    cuh_thread.limits = limits;
    return has_one ? context : NULL;
}

static CUresult ask_for_context(CUstream stream, CUcontext *context, struct CUgreenCtx_st **green)
{
    struct CUgreenCtx_st *unwanted = NULL;
    if (cuh_fixed_driver.StreamGetCtxAndGreenCtx != NULL) {
        return cuh_fixed_driver.StreamGetCtxAndGreenCtx(stream, context,
                                                        green != NULL ? green : &unwanted);
    }
    return cuh_fixed_driver.StreamGetCtx != NULL ? cuh_fixed_driver.StreamGetCtx(stream, context)
                                                 : CUDA_ERROR_NOT_SUPPORTED;
}

/* Asking about the legacy stream spoils a blocking capture. The per-thread one has its context. */
CUresult cuh_stream_find_context(CUstream stream, CUcontext *context, struct CUgreenCtx_st **green)
{
    bool is_legacy = stream == NULL || stream == CU_STREAM_LEGACY;
    CUresult status = is_legacy && cuh_driver.StreamIsCapturing != NULL ? cuh_capture_refuse(stream)
                                                                        : CUDA_SUCCESS;
    status = status == CUDA_SUCCESS ? ask_for_context(stream, context, green) : status;
    return cuh_capture_is_why(status) && is_legacy
               ? ask_for_context(CU_STREAM_PER_THREAD, context, green)
               : status;
}

CUresult cuh_life_of_stream(cuh_Life *life, CUstream stream, struct CUgreenCtx_st **green)
{
    *life = (cuh_Life){.thread = cuh_thread_number()};
    unsigned limits = cuh_thread_limit(CUH_IN_OWN_CALLS);
    CUresult status = cuh_stream_find_context(stream, &life->context, green);
    if (status == CUDA_SUCCESS) {
        status = cuh_driver.CtxGetId != NULL ? cuh_driver.CtxGetId(life->context, &life->id)
                                             : CUDA_ERROR_NOT_SUPPORTED;
    }
    cuh_thread.limits = limits;
    life->context = status == CUDA_SUCCESS ? life->context : NULL;
    return status;
}

/* Only the last of several threads' boxes can end a primary context, and then it waits. */
cuh_Outcome cuh_context_obstacle(cuh_Box *context)
{
    const cuh_Kind *kind = cuh_box_kind(context);
    bool is_shared = kind->twins_offset != 0;
    bool has_twin = is_shared && cuh_registry_has(kind->registry, context->entry.key);
    if (is_shared && !has_twin && (cuh_thread.limits & CUH_WITHOUT_WAITS)) {
        return CUH_WOULD_WAIT;
    }
    const cuh_Keeper *keeper = CUH_LOAD(&cuh_keeper, CUH_ACQUIRE);
    return keeper != NULL && cuh_host_is_alive() ? keeper->leave(context, has_twin) : CUH_ENDED;
}
