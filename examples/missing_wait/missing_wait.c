/* A program with a mistake that a GPU seldom shows. It checks no status, so as to stay short. */
#include <cuda.h>

int main(void)
{
    CUcontext context;
    CUstream first, second;
    CUdeviceptr memory;
    cuInit(0);
    cuDevicePrimaryCtxRetain(&context, 0);
    cuCtxSetCurrent(context);
    cuStreamCreate(&first, CU_STREAM_NON_BLOCKING);
    cuStreamCreate(&second, CU_STREAM_NON_BLOCKING);
    cuMemAllocAsync(&memory, 4096, first);
    cuStreamSynchronize(first);
    cuMemsetD8Async(memory, 0, 4096, second);
    cuMemFreeAsync(memory, first); /* nothing makes this wait for the memset */
    return cuCtxSynchronize();
}
