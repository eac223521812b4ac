// A program on the CUDA runtime API. One stream squares numbers in memory that another allocated.
//   nvcc -std=c++17 -Iout/include examples/runtime_api/squares.cu build/libcuhandle.a -o squares
#include <cuhandle.hpp>

#include <cstdio>
#include <numeric>

__global__ void square(int *values)
{
    values[threadIdx.x] = threadIdx.x * threadIdx.x;
}

int main()
try {
    constexpr int count = 256;
    constexpr size_t size = count * sizeof(int);

    int *values = nullptr;
    cuh::check(cudaMallocHost(&values, size));

    cuh::ContextHandle context = cuh::get_runtime_context();
    cuh::StreamHandle allocating = cuh::create_stream_handle(context);
    cuh::StreamHandle working = cuh::create_stream_handle(context);
    {
        cuh::DevicePtrHandle memory = cuh::deviceptr_alloc_async(size, allocating);
        cuh::EventHandle allocated = cuh::create_event(context);
        cuh::check(cudaEventRecord(allocated.get(), allocating.get()));
        cuh::check(cudaStreamWaitEvent(working.get(), allocated.get()));

        square<<<1, count, 0, working.get()>>>(memory.as<int>());
        cuh::check(cudaGetLastError());
        cuh::check(
            cudaMemcpyAsync(values, memory.as<int>(), size, cudaMemcpyDeviceToHost, working.get()));
        cuh::keep_until_done(working, memory);
    } // The memory is released here, and freed only once that work has finished.

    cuh::context_synchronize(context);
    std::printf("The sum is %d.\n", std::accumulate(values, values + count, 0));
    cuh::check(cudaFreeHost(values));
} catch (const cuh::Error &error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
