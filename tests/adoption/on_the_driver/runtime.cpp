// What the example calls of the CUDA runtime, on the driver API alone, so that it can run under
// `handlegen fake`. Its one kernel takes one pointer, and a launch writes a byte there.
#include <cuda.h>
#include <cuda_runtime_api.h>

// NOLINTBEGIN(bugprone-reserved-identifier): these are the names that nvcc's code calls.
extern "C" {

static cudaStream_t configured;

static cudaError_t converted(CUresult status)
{
    return static_cast<cudaError_t>(status);
}

void **__cudaRegisterFatBinary(void *image)
{
    return static_cast<void **>(image);
}

void __cudaRegisterFatBinaryEnd()
{
}
void __cudaUnregisterFatBinary()
{
}
void __cudaRegisterFunction()
{
}
void __cudaInitModule()
{
}
void __cudaPopCallConfiguration() __attribute__((alias("cudaGetLastError")));
void __cudaGetKernel() __attribute__((alias("cudaGetLastError")));

unsigned __cudaPushCallConfiguration(dim3, dim3, size_t, cudaStream_t stream)
{
    configured = stream;
    return 0;
}

cudaError_t cudaLaunchKernel(const void *, dim3, dim3, void **arguments, size_t, cudaStream_t)
{
    return converted(cuMemsetD8Async(*static_cast<CUdeviceptr *>(arguments[0]), 7, 1, configured));
}

void __cudaLaunchKernel() __attribute__((alias("cudaLaunchKernel")));

cudaError_t cudaGetLastError()
{
    return cudaSuccess;
}

cudaError_t cudaHostAlloc(void **out, size_t size, unsigned flags)
{
    CUcontext context = nullptr;
    bool has_failed =
        cuInit(0) || cuDevicePrimaryCtxRetain(&context, 0) || cuCtxSetCurrent(context);
    return has_failed ? cudaErrorUnknown : converted(cuMemHostAlloc(out, size, flags));
}

cudaError_t cudaFreeHost(void *address)
{
    return converted(cuMemFreeHost(address));
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream)
{
    return converted(cuEventRecord(event, stream));
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags)
{
    return converted(cuStreamWaitEvent(stream, event, flags));
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t size, cudaMemcpyKind,
                            cudaStream_t stream)
{
    return converted(cuMemcpyDtoHAsync(to, reinterpret_cast<CUdeviceptr>(from), size, stream));
}
}
// NOLINTEND(bugprone-reserved-identifier)
