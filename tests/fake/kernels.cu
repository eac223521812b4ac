// The source of the images in tests/fuzz/corpus/image, which tests/fake/make-images builds.
struct Span {
    int count;
    float *data;
};

__device__ int counter;

extern "C" __global__ void fill(Span span)
{
    span.data[0] = static_cast<float>(span.count + counter);
}
