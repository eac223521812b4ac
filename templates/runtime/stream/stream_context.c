#include "layer.h"

/* The headers of 12.6 and 12.9 say that cuStreamGetCtx refuses a green context's stream. */
CUresult cuh_stream_context(CUstream stream, CUcontext *context)
{
    cuh_StreamHandle known = cuh_StreamHandle_find(stream);
    *context = cuh_StreamHandle_get_context(known).raw;
    cuh_box_release(known.box);
    return *context != NULL ? CUDA_SUCCESS : cuh_driver.StreamGetCtx(stream, context);
}
