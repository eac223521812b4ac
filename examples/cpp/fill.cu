// Fills device memory with a kernel, and prints the sum. Every handle releases itself.
//   nvcc -std=c++17 -Iout/include examples/cpp/fill.cu build/libcuhandle.a -lcuda -o fill
#include <cuhandle.hpp>

#include <cstdio>
#include <numeric>
#include <vector>

__global__ void fill(int *values)
{
    values[threadIdx.x] = threadIdx.x;
}

int main()
try {
    std::vector<int> values(256);
    size_t size = values.size() * sizeof(int);

    cuh::init();
    cuh::ContextHandle context = cuh::get_primary_context(0);
    cuh::StreamHandle stream = cuh::create_stream_handle(context, CU_STREAM_NON_BLOCKING, 0);
    cuh::check(cuCtxSetCurrent(context.get()));
    cuh::DevicePtrHandle memory = cuh::deviceptr_alloc_async(size, stream);

    fill<<<1, values.size(), 0, stream.get()>>>(reinterpret_cast<int *>(memory.get()));
    cuh::check(cuMemcpyDtoHAsync(values.data(), memory.get(), size, stream.get()));
    cuh::check(cuStreamSynchronize(stream.get()));
    std::printf("The sum is %d.\n", std::accumulate(values.begin(), values.end(), 0));
} catch (const cuh::Error &error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
