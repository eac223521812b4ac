/* Launches. The fake runs no device code, so a kernel only uses the memory that it is given. */
#include "kernels.h"

#include <stdlib.h>

#define MOST_BLOCKS_IN_A_CLUSTER 8

static size_t size_of_arguments(const FakeKernel *kernel)
{
    size_t size = 0;
    for (size_t i = 0; i < kernel->parameter_count; i++) {
        size_t end = kernel->parameters[i].offset + kernel->parameters[i].size;
        size = end > size ? end : size;
    }
    return size;
}

/* Arguments can also come as one buffer, among the pairs of `extra`. */
static FakeBytes packed_arguments(void *const *extra)
{
    FakeBytes packed = {0};
    for (; extra != NULL && extra[0] != CU_LAUNCH_PARAM_END; extra += 2) {
        if (extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER) {
            packed.start = extra[1];
        } else if (extra[0] == CU_LAUNCH_PARAM_BUFFER_SIZE && extra[1] != NULL) {
            packed.size = *(const size_t *)extra[1];
        }
    }
    return packed;
}

/* What the operation owns is the pointers to its arguments, the words of those, and their bytes. */
static CUresult copy_arguments(FakeOperation *operation, const FakeKernel *kernel)
{
    CUDA_KERNEL_NODE_PARAMS *launch = &operation->kernel.launch;
    FakeBytes packed = packed_arguments(launch->extra);
    size_t size = size_of_arguments(kernel);
    size_t most_words = 0;
    for (size_t i = 0; i < kernel->parameter_count; i++) {
        most_words += kernel->parameters[i].size / sizeof(uintptr_t);
    }
    void **pointers =
        fake_zeroed(1, (kernel->parameter_count + most_words) * sizeof(void *) + size);
    uintptr_t *words = (uintptr_t *)(pointers + kernel->parameter_count);
    char *bytes = (char *)(words + most_words);
    for (size_t i = 0; i < kernel->parameter_count; i++) {
        FakeParameter parameter = kernel->parameters[i];
        const void *given = launch->kernelParams != NULL
                                ? launch->kernelParams[i]
                                : fake_part_of(packed, parameter.offset, parameter.size).start;
        if (given == NULL) {
            free(pointers);
            return fake_machine.stands_in ? CUDA_ERROR_INVALID_VALUE : CUDA_SUCCESS;
        }
        pointers[i] = memcpy(bytes + parameter.offset, given, parameter.size);
        for (size_t word = 0; word < parameter.size / sizeof *words && !parameter.is_floating;
             word++) {
            memcpy(&words[operation->kernel.word_count++],
                   (const char *)given + word * sizeof *words, sizeof *words);
        }
    }
    operation->owned = launch->kernelParams = pointers;
    operation->kernel.words = words;
    launch->extra = NULL;
    return CUDA_SUCCESS;
}

static bool is_within(unsigned count, CUdevice_attribute limit)
{
    return count > 0 && count <= (unsigned)fake_device_attribute(limit);
}

static bool fits_the_device(const CUDA_KERNEL_NODE_PARAMS *launch,
                            const FakeFunctionDetail *function)
{
    return is_within(launch->gridDimX, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X) &&
           is_within(launch->gridDimY, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y) &&
           is_within(launch->gridDimZ, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z) &&
           is_within(launch->blockDimX, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X) &&
           is_within(launch->blockDimY, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y) &&
           is_within(launch->blockDimZ, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z) &&
           is_within(launch->blockDimX * launch->blockDimY * launch->blockDimZ,
                     CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK) &&
           (long long)launch->sharedMemBytes <=
               function->attributes[CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES];
}

CUresult fake_describe_kernel(FakeOperation *operation, const CUDA_KERNEL_NODE_PARAMS *launch)
{
    CUfunction handle = launch == NULL         ? NULL
                        : launch->func != NULL ? launch->func
                                               : (CUfunction)launch->kern;
    if (fake_use("CUfunction", (uintptr_t)handle) == NULL || launch == NULL) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    const FakeFunctionDetail *function = fake_function_detail(handle);
    if (!fits_the_device(launch, function)) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    *operation = (FakeOperation){CU_GRAPH_NODE_TYPE_KERNEL,
                                 fake_site_with_kernel(fake_site(), function->name),
                                 .kernel.launch = *launch};
    if (function->kernel == NULL) {
        if (fake_machine.stands_in) {
            fake_say_once("the kernel %s is not checked, since its parameters cannot be read from "
                          "a compressed image",
                          function->name);
        }
        return CUDA_SUCCESS;
    }
    CUresult status = copy_arguments(operation, function->kernel);
    operation->kernel.word_count *= operation->owned != NULL;
    return status;
}

/* Where mappings touch, the start of one may be meant as the end of another that is given too. */
static bool may_be_an_end(const FakeOperation *operation, const FakeRegion *region, uintptr_t word)
{
    const FakeRegion *before =
        word == region->start && region->pages->is_attachment ? fake_region_at(word - 1) : NULL;
    for (size_t i = 0; before != NULL && i < operation->kernel.word_count; i++) {
        if (operation->kernel.words[i] - before->start < before->size) {
            return true;
        }
    }
    return false;
}

void fake_queue_kernel(FakeQueue *queue, const FakeOperation *operation, FakeAct act)
{
    FakeWork work = {FAKE_KERNEL, .act = act};
    for (size_t i = 0; i < operation->kernel.word_count; i++) {
        uintptr_t word = operation->kernel.words[i];
        FakeRegion *region = fake_region_at(word);
        bool is_repeated = work.use_count > 0 && work.uses[work.use_count - 1].region == region;
        if (region != NULL && region->side != FAKE_NO_MEMORY &&
            word - region->start < region->size && !is_repeated &&
            !may_be_an_end(operation, region, word)) {
            fake_work_add_use(&work, region, false);
        }
    }
    fake_submit(queue, work);
}

CUresult builtin_cuLaunchKernel(CUfunction function, unsigned int grid_x, unsigned int grid_y,
                                unsigned int grid_z, unsigned int block_x, unsigned int block_y,
                                unsigned int block_z, unsigned int shared_bytes, CUstream stream,
                                void **arguments, void **extra)
{
    CUDA_KERNEL_NODE_PARAMS launch = {function, grid_x,       grid_y,    grid_z, block_x, block_y,
                                      block_z,  shared_bytes, arguments, extra,  NULL,    NULL};
    FakeOperation operation;
    CUresult status = fake_describe_kernel(&operation, &launch);
    return status == CUDA_SUCCESS ? fake_issue(stream, &operation) : status;
}

static CUresult check_cooperation(const CUlaunchConfig *config, CUfunction function)
{
    int resident = 0;
    CUresult status = builtin_cuOccupancyMaxActiveBlocksPerMultiprocessor(
        &resident, function, (int)(config->blockDimX * config->blockDimY * config->blockDimZ),
        config->sharedMemBytes);
    double blocks = (double)config->gridDimX * config->gridDimY * config->gridDimZ;
    bool is_too_large =
        blocks > resident * fake_device_attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
    return status == CUDA_SUCCESS && is_too_large ? CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE
                                                  : status;
}

static CUresult check_attribute(const CUlaunchConfig *config, CUfunction function,
                                const CUlaunchAttribute *attribute)
{
    if (attribute->id == CU_LAUNCH_ATTRIBUTE_COOPERATIVE && attribute->value.cooperative) {
        return check_cooperation(config, function);
    }
    if (attribute->id != CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION) {
        return CUDA_SUCCESS;
    }
    unsigned x = attribute->value.clusterDim.x;
    unsigned y = attribute->value.clusterDim.y;
    unsigned z = attribute->value.clusterDim.z;
    bool may_be_larger = fake_function_detail(function)
                             ->attributes[CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED];
    bool fits = x * y * z == 0 || (config->gridDimX % x == 0 && config->gridDimY % y == 0 &&
                                   config->gridDimZ % z == 0 &&
                                   x * y * z <= MOST_BLOCKS_IN_A_CLUSTER * (1U + may_be_larger));
    return fits ? CUDA_SUCCESS : CUDA_ERROR_INVALID_CLUSTER_SIZE;
}

/* A launch can record an event too. The fake has that follow the whole kernel. */
static CUevent event_of_attribute(const CUlaunchAttribute *attribute)
{
    enum {
        LAUNCH_COMPLETION_EVENT = 12
    }; /* cuda.h has it from 12.3 on */
    bool has_event = attribute->id == CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_EVENT ||
                     (int)attribute->id == LAUNCH_COMPLETION_EVENT;
    return has_event ? attribute->value.programmaticEvent.event : NULL;
}

CUresult builtin_cuLaunchKernelEx(const CUlaunchConfig *config, CUfunction function,
                                  void **arguments, void **extra)
{
    if (config == NULL || function == NULL || (config->numAttrs > 0 && config->attrs == NULL)) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    CUresult status = CUDA_SUCCESS;
    for (size_t i = 0; i < config->numAttrs && status == CUDA_SUCCESS; i++) {
        status = check_attribute(config, function, &config->attrs[i]);
    }
    if (status == CUDA_SUCCESS) {
        status =
            builtin_cuLaunchKernel(function, config->gridDimX, config->gridDimY, config->gridDimZ,
                                   config->blockDimX, config->blockDimY, config->blockDimZ,
                                   config->sharedMemBytes, config->hStream, arguments, extra);
    }
    for (size_t i = 0; i < config->numAttrs && status == CUDA_SUCCESS; i++) {
        CUevent event = event_of_attribute(&config->attrs[i]);
        status = event != NULL ? builtin_cuEventRecord(event, config->hStream) : CUDA_SUCCESS;
    }
    return status;
}

CUresult builtin_cuLaunchCooperativeKernel(CUfunction function, unsigned int grid_x,
                                           unsigned int grid_y, unsigned int grid_z,
                                           unsigned int block_x, unsigned int block_y,
                                           unsigned int block_z, unsigned int shared_bytes,
                                           CUstream stream, void **arguments)
{
    CUlaunchAttribute cooperative = {CU_LAUNCH_ATTRIBUTE_COOPERATIVE, .value.cooperative = 1};
    CUlaunchConfig config = {grid_x,  grid_y,       grid_z, block_x,      block_y,
                             block_z, shared_bytes, stream, &cooperative, 1};
    return builtin_cuLaunchKernelEx(&config, function, arguments, NULL);
}
