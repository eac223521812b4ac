/*
 * What the manual and the example call of cuBLAS, on the driver API alone, so that they can run
 * under `handlegen fake`. A handle owns device memory, and a product touches its operands.
 */
#include <cuda.h>
#include <stdint.h>
#include <stdlib.h>

typedef struct Handle {
    CUdeviceptr memory;
    CUdeviceptr workspace;
    CUstream stream;
} Handle;

int cublasCreate_v2(Handle **out)
{
    CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    *out = calloc(1, sizeof **out);
    cuThreadExchangeStreamCaptureMode(&mode);
    CUresult status = cuMemAlloc(&(*out)->memory, 1);
    cuThreadExchangeStreamCaptureMode(&mode);
    return (int)status;
}

int cublasDestroy_v2(Handle *handle)
{
    CUresult status = cuMemFree(handle->memory);
    free(handle);
    return (int)status;
}

int cublasSetStream_v2(Handle *handle, CUstream stream)
{
    handle->stream = stream;
    handle->workspace = handle->memory;
    return 0;
}

int cublasSetWorkspace_v2(Handle *handle, void *workspace, size_t size)
{
    handle->workspace = (uintptr_t)workspace;
    return size == 0;
}

int cublasSetPointerMode_v2(Handle *handle, int mode)
{
    return handle == NULL || mode > 1;
}

int cublasSgemm_v2(Handle *handle, int turn_a, int turn_b, int m, int n, int k, const float *alpha,
                   CUdeviceptr a, int lda, CUdeviceptr b, int ldb, const float *beta, CUdeviceptr c,
                   int ldc)
{
    (void)turn_a, (void)turn_b, (void)k, (void)alpha, (void)lda, (void)ldb, (void)beta, (void)ldc;
    return cuMemcpyDtoDAsync(handle->workspace, b, 1, handle->stream) ||
           cuMemcpyDtoDAsync(c, a, sizeof(float) * (size_t)m * (size_t)n, handle->stream);
}
