#include "layer.h"

/* The headers of 12.6 and 12.9 say that cuStreamGetCtx refuses a green context's stream. */
CUresult cuh_stream_context(CUstream stream, CUcontext *context)
{
    *context = cuh_context_of_registered_stream(stream);
    return *context != NULL ? CUDA_SUCCESS : cuh_driver.StreamGetCtx(stream, context);
}
