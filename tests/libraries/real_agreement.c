/* What agreement.c can only act out, with the real libraries. */
#include "scenario.h"

#include <cudnn.h>
#include <cufft.h>
#include <curand.h>
#include <nccl.h>
#include <unistd.h>

#define WELL(call) assert_int_equal((call), 0)

static cuh_DevicePtrHandle new_floats(const float *values, size_t size)
{
    cuh_DevicePtrHandle memory;
    MUST(cuh_deviceptr_alloc(&memory, primary, size, NULL));
    MUST(RAW(cuMemcpyHtoD)(memory.raw, values, size));
    device_finish();
    return memory;
}

static void *address_of(cuh_DevicePtrHandle memory)
{
    return (void *)(uintptr_t)memory.raw;
}

static void launch_once(CUgraph graph, cuh_StreamHandle stream)
{
    CUgraphExec exec = NULL;
    MUST(RAW(cuGraphInstantiate)(&exec, graph, 0));
    MUST(RAW(cuGraphLaunch)(exec, stream.raw));
    device_finish();
    MUST(RAW(cuGraphExecDestroy)(exec));
}

GPU_SCENARIO(cudnn_that_has_loaded_its_components_is_one_copy)
{
    cuh_CudnnHandle dnn;
    assert_true(cudnnGetVersion() >= 90000);
    MUST(cuh_acquire_cudnn_handle(&dnn, primary, cuh_get_legacy_stream(), NULL, NULL));
}

GPU_SCENARIO(graph_runs_a_plan_that_was_released_in_its_capture)
{
    static float values[2 * 4096] = {1};
    cuh_StreamHandle stream = new_stream(CU_STREAM_NON_BLOCKING);
    cuh_DevicePtrHandle data = new_floats(values, sizeof values);
    cuh_CufftPlanHandle plan;
    MUST(cuh_create_cufft_plan_1d(&plan, primary, stream, 4096, CUFFT_C2C, 1, NULL, NULL));
    begin_capture(stream.raw);
    WELL(cufftExecC2C(plan.raw, address_of(data), address_of(data), CUFFT_FORWARD));
    cuh_release(&plan);
    CUgraph graph = end_capture(stream.raw);
    cuh_retry_deferred_cleanup();
    launch_once(graph, stream);
    MUST(RAW(cuMemcpyDtoH)(values, data.raw, sizeof values));
    assert_float_equal(values[(size_t)2 * 4095], 1, 1e-4F);
}

static void generate_in_a_capture(cuh_CurandGeneratorHandle generator, cuh_StreamHandle stream,
                                  unsigned long long seed)
{
    float found[4] = {0}, expected[4];
    curandGenerator_t on_host = NULL;
    cuh_DevicePtrHandle numbers = new_floats(found, sizeof found);
    begin_capture(stream.raw);
    WELL(curandGenerateUniform(generator.raw, address_of(numbers), 4));
    launch_once(end_capture(stream.raw), stream);
    MUST(RAW(cuMemcpyDtoH)(found, numbers.raw, sizeof found));
    WELL(curandCreateGeneratorHost(&on_host, CURAND_RNG_PSEUDO_DEFAULT));
    WELL(curandSetPseudoRandomGeneratorSeed(on_host, seed));
    WELL(curandGenerateUniform(on_host, expected, 4));
    assert_memory_equal(found, expected, sizeof found);
}

GPU_SCENARIO(first_use_of_a_generator_may_be_in_a_capture)
{
    cuh_StreamHandle stream = new_stream(CU_STREAM_NON_BLOCKING);
    cuh_CurandGeneratorHandle plain, seeded;
    MUST(cuh_create_curand_generator(&plain, primary, stream, CURAND_RNG_PSEUDO_DEFAULT, NULL,
                                     NULL));
    MUST(cuh_create_curand_generator(&seeded, primary, stream, CURAND_RNG_PSEUDO_DEFAULT, NULL,
                                     NULL));
    MUST(cuh_seed_curand_generator(primary, seeded, 7, NULL, NULL));
    generate_in_a_capture(plain, stream, 0);
    generate_in_a_capture(seeded, stream, 7);
}

GPU_SCENARIO(every_type_of_generator_can_be_made)
{
    static const curandRngType_t types[] = {
        CURAND_RNG_PSEUDO_MRG32K3A, CURAND_RNG_PSEUDO_MTGP32,
        CURAND_RNG_PSEUDO_MT19937,  CURAND_RNG_PSEUDO_PHILOX4_32_10,
        CURAND_RNG_QUASI_SOBOL32,   CURAND_RNG_QUASI_SCRAMBLED_SOBOL64,
    };
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        cuh_CurandGeneratorHandle generator;
        MUST(cuh_create_curand_generator(&generator, primary, cuh_get_legacy_stream(), types[i],
                                         NULL, NULL));
        cuh_release(&generator);
    }
}

/* The memory is released, but only a collection that may wait frees it. */
static void fill_the_device_with_released_memory(cuh_StreamHandle stream)
{
    cuh_DevicePtrHandle pieces[64];
    size_t count = 0;
    for (size_t size = (size_t)1 << 38; size >= 1 << 16 && count < COUNT_OF(pieces);) {
        bool fits = cuh_deviceptr_alloc(&pieces[count], primary, size, NULL) == CUDA_SUCCESS;
        count += fits;
        size /= fits ? 1 : 2;
    }
    device_keep_busy(stream.raw);
    while (count-- > 0) {
        keep(stream, cuh_as_opaque(pieces[count]));
        cuh_release(&pieces[count]);
    }
}

GPU_SCENARIO(libraries_get_the_memory_that_was_released_on_a_full_device)
{
    cuh_StreamHandle stream = new_stream(CU_STREAM_NON_BLOCKING);
    cuh_CusolverHandle solver;
    cuh_CudnnHandle dnn;
    cuh_CufftPlanHandle plan;
    device_keep_busy(stream.raw);
    fill_the_device_with_released_memory(stream);
    MUST(cuh_acquire_cusolver_handle(&solver, primary, stream, NULL, NULL));
    fill_the_device_with_released_memory(stream);
    MUST(cuh_acquire_cudnn_handle(&dnn, primary, stream, NULL, NULL));
    fill_the_device_with_released_memory(stream);
    MUST(cuh_create_cufft_plan_1d(&plan, primary, stream, 1 << 20, CUFFT_C2C, 8, NULL, NULL));
}

static cuh_NcclCommHandle new_communicator(cuh_ContextHandle context)
{
    cuh_NcclCommHandle comm;
    ncclUniqueId id;
    CUcontext callers = device_current_context();
    WELL(ncclGetUniqueId(&id));
    device_set_context(callers);
    MUST(cuh_create_nccl_comm(&comm, context, 1, &id, 0, NULL, NULL));
    return comm;
}

GPU_SCENARIO(communicator_leaves_the_callers_context_current_and_outlives_the_given_one)
{
    cuh_ContextHandle own;
    MUST(cuh_create_context_handle(&own, 0, 0));
    device_set_context(own.raw);
    cuh_NcclCommHandle comm = new_communicator(own);
    assert_ptr_equal(device_current_context(), own.raw);
    device_set_context(NULL);
    cuh_release(&own);
    assert_int_equal(count_listed("ContextHandle", NULL), 1);
    cuh_release(&comm);
    assert_null(device_current_context());
}

GPU_SCENARIO(abort_returns_while_a_graph_holds_the_communicator)
{
    cuh_StreamHandle stream = new_stream(CU_STREAM_NON_BLOCKING);
    cuh_DevicePtrHandle from = new_floats(&(float){1}, sizeof(float)),
                        to = new_floats(&(float){0}, sizeof(float));
    cuh_NcclCommHandle comm = new_communicator(primary);
    begin_capture(stream.raw);
    WELL(ncclGroupStart());
    WELL(ncclSend(address_of(from), 1, ncclFloat, 0, comm.raw, stream.raw));
    WELL(ncclRecv(address_of(to), 1, ncclFloat, 0, comm.raw, stream.raw));
    WELL(ncclGroupEnd());
    CUgraph graph = end_capture(stream.raw);
    MUST(cuh_abort_nccl_comm(comm, NULL));
    cuh_release(&comm);
    assert_int_equal(count_listed("NcclCommHandle", NULL), 1);
    MUST(RAW(cuGraphDestroy)(graph));
    while (count_listed("NcclCommHandle", NULL) > 0) {
        usleep(1000);
    }
}
