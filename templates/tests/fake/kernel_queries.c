/* What a program can ask and set of a kernel, and how many of its blocks an H100 holds. */
#include "kernels.h"

#define PORTABLE_CLUSTER 8

CUresult builtin_cuFuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction function)
{
    if (function == NULL) {
        return CUDA_ERROR_INVALID_HANDLE;
    }
    return (unsigned)attribute < FAKE_FUNCTION_ATTRIBUTES
               ? FAKE_ANSWER(value, fake_function_detail(function)->attributes[attribute])
               : CUDA_ERROR_INVALID_VALUE;
}

CUresult builtin_cuKernelGetAttribute(int *value, CUfunction_attribute attribute, CUkernel kernel,
                                      CUdevice device)
{
    fake_refuse(fake_check_device(device));
    return builtin_cuFuncGetAttribute(value, attribute, (CUfunction)kernel);
}

/* The attributes that tell of the compiled code cannot be set. */
CUresult builtin_cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value)
{
    if (function == NULL) {
        return CUDA_ERROR_INVALID_HANDLE;
    }
    int *attributes = fake_function_detail(function)->attributes;
    int most = fake_device_attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN) -
               attributes[CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES];
    bool is_writable = attribute >= CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES &&
                       attribute < FAKE_FUNCTION_ATTRIBUTES;
    return is_writable && value >= -1 && value <= most ? FAKE_ANSWER(&attributes[attribute], value)
                                                       : CUDA_ERROR_INVALID_VALUE;
}

CUresult builtin_cuKernelSetAttribute(CUfunction_attribute attribute, int value, CUkernel kernel,
                                      CUdevice device)
{
    fake_refuse(fake_check_device(device));
    return builtin_cuFuncSetAttribute((CUfunction)kernel, attribute, value);
}

CUresult builtin_cuFuncGetName(const char **name, CUfunction function)
{
    return function != NULL ? FAKE_ANSWER(name, fake_function_detail(function)->name)
                            : CUDA_ERROR_INVALID_VALUE;
}

CUresult builtin_cuKernelGetName(const char **name, CUkernel kernel)
{
    return builtin_cuFuncGetName(name, (CUfunction)kernel);
}

CUresult builtin_cuFuncGetParamCount(CUfunction function, size_t *count)
{
    const FakeKernel *kernel = function != NULL ? fake_function_detail(function)->kernel : NULL;
    return kernel != NULL ? FAKE_ANSWER(count, kernel->parameter_count) : CUDA_ERROR_INVALID_VALUE;
}

CUresult builtin_cuKernelGetParamCount(CUkernel kernel, size_t *count)
{
    return builtin_cuFuncGetParamCount((CUfunction)kernel, count);
}

CUresult builtin_cuFuncGetParamInfo(CUfunction function, size_t index, size_t *offset, size_t *size)
{
    const FakeKernel *kernel = function != NULL ? fake_function_detail(function)->kernel : NULL;
    if (kernel == NULL || index >= kernel->parameter_count) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    FAKE_GIVE(size, kernel->parameters[index].size);
    return FAKE_ANSWER(offset, kernel->parameters[index].offset);
}

CUresult builtin_cuKernelGetParamInfo(CUkernel kernel, size_t index, size_t *offset, size_t *size)
{
    return builtin_cuFuncGetParamInfo((CUfunction)kernel, index, offset, size);
}

static size_t limit_of(CUdevice_attribute attribute)
{
    return (size_t)fake_device_attribute(attribute);
}

static size_t fewer(size_t a, size_t b)
{
    return a < b ? a : b;
}

static size_t resident_blocks(CUfunction function, int threads, size_t dynamic_bytes)
{
    enum {
        WARP = 32,
        REGISTER_STEP = 256,
        SHARED_STEP = 128
    };
    const int *attributes = fake_function_detail(function)->attributes;
    if (threads > attributes[CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK] ||
        dynamic_bytes > (size_t)attributes[CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES]) {
        return 0;
    }
    size_t warps = fake_round_up((size_t)threads, WARP) / WARP;
    size_t registers =
        fake_round_up((size_t)attributes[CU_FUNC_ATTRIBUTE_NUM_REGS] * WARP, REGISTER_STEP) * warps;
    size_t shared =
        fake_round_up(dynamic_bytes + (size_t)attributes[CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES] +
                          limit_of(CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK),
                      SHARED_STEP);
    return fewer(
        fewer(limit_of(CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR),
              limit_of(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR) / WARP / warps),
        fewer(limit_of(CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR) / registers,
              limit_of(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR) / shared));
}

CUresult builtin_cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, CUfunction function,
                                                             int threads, size_t dynamic_bytes)
{
    return function != NULL && threads > 0
               ? FAKE_ANSWER(blocks, (int)resident_blocks(function, threads, dynamic_bytes))
               : CUDA_ERROR_INVALID_VALUE;
}

CUresult builtin_cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    int *blocks, CUfunction function, int threads, size_t dynamic_bytes, unsigned int flags)
{
    (void)flags;
    return builtin_cuOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, threads,
                                                               dynamic_bytes);
}

CUresult builtin_cuOccupancyMaxPotentialBlockSize(int *grid, int *block, CUfunction function,
                                                  CUoccupancyB2DSize bytes_for,
                                                  size_t dynamic_bytes, int limit)
{
    if (grid == NULL || block == NULL || function == NULL || limit < 0 || fake_is_trusting()) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    int warp = fake_device_attribute(CU_DEVICE_ATTRIBUTE_WARP_SIZE);
    int most = fake_device_attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
    int best = 0;
    *grid = *block = 0;
    for (int threads = limit > 0 && limit < most ? limit : most; threads > 0;
         threads = (threads - 1) / warp * warp) {
        int blocks = (int)resident_blocks(function, threads,
                                          bytes_for != NULL ? bytes_for(threads) : dynamic_bytes);
        if (blocks * threads > best) {
            best = blocks * threads;
            *grid = blocks * fake_device_attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
            *block = threads;
        }
    }
    return CUDA_SUCCESS;
}

CUresult builtin_cuOccupancyMaxPotentialBlockSizeWithFlags(int *grid, int *block,
                                                           CUfunction function,
                                                           CUoccupancyB2DSize bytes_for,
                                                           size_t dynamic_bytes, int limit,
                                                           unsigned int flags)
{
    (void)flags;
    return builtin_cuOccupancyMaxPotentialBlockSize(grid, block, function, bytes_for, dynamic_bytes,
                                                    limit);
}

CUresult builtin_cuOccupancyAvailableDynamicSMemPerBlock(size_t *bytes, CUfunction function,
                                                         int blocks, int threads)
{
    if (function == NULL || blocks <= 0 || threads <= 0 ||
        resident_blocks(function, threads, 0) < (size_t)blocks) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    const int *attributes = fake_function_detail(function)->attributes;
    size_t share =
        limit_of(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR) / (size_t)blocks -
        (size_t)attributes[CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES];
    return FAKE_ANSWER(
        bytes, fewer(share, (size_t)attributes[CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES]));
}

CUresult builtin_cuOccupancyMaxPotentialClusterSize(int *size, CUfunction function,
                                                    const CUlaunchConfig *config)
{
    return function != NULL && config != NULL ? FAKE_ANSWER(size, PORTABLE_CLUSTER)
                                              : CUDA_ERROR_INVALID_VALUE;
}

/* A real device holds a few less, as a cluster cannot span its groups of multiprocessors. */
CUresult builtin_cuOccupancyMaxActiveClusters(int *clusters, CUfunction function,
                                              const CUlaunchConfig *config)
{
    int threads =
        config != NULL ? (int)(config->blockDimX * config->blockDimY * config->blockDimZ) : 0;
    if (function == NULL || threads <= 0) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    size_t size = 0;
    for (size_t i = 0; i < config->numAttrs; i++) {
        const CUlaunchAttributeValue *value = &config->attrs[i].value;
        if (config->attrs[i].id == CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION) {
            size = (size_t)value->clusterDim.x * value->clusterDim.y * value->clusterDim.z;
        }
    }
    size_t blocks = resident_blocks(function, threads, config->sharedMemBytes) *
                    limit_of(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
    return size > 0 ? FAKE_ANSWER(clusters, (int)(blocks / size)) : CUDA_ERROR_INVALID_CLUSTER_SIZE;
}
