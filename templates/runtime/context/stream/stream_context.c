#include "life.h"
#include "steps.h"

CUresult cuh_stream_context(CUstream stream, CUcontext *context)
{
    struct CUgreenCtx_st *green = NULL;
    CUresult status = cuh_stream_find_context(stream, context, &green);
    bool is_green =
        status == CUDA_SUCCESS && green != NULL && cuh_fixed_driver.CtxFromGreenCtx != NULL;
    return is_green ? cuh_fixed_driver.CtxFromGreenCtx(context, green) : status;
}
