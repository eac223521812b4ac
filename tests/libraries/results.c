/* Each library computes a small result on a GPU, after every other handle was released. */
#include <cublas_v2.h>

#include "scenario.h"

#include <cublasLt.h>
#include <cudnn.h>
#include <cufft.h>
#include <curand.h>
#include <cusolverDn.h>
#include <cusparse.h>
#include <nccl.h>
#include <string.h>

#define WELL(call) assert_int_equal((call), 0)
#define WORKSPACE_SIZE ((size_t)4 << 20)

static cuh_ContextHandle context;
static cuh_StreamHandle stream;
static CUcontext raw_context;
static CUstream raw_stream;

/* A context of its own shows whether the object keeps it, as the primary one never would. */
static void set_the_stage(void)
{
    MUST(cuh_create_context_handle(&context, 0, 0));
    MUST(cuh_create_stream_handle(&stream, context, CU_STREAM_NON_BLOCKING, 0, NULL));
    raw_context = context.raw;
    raw_stream = stream.raw;
    device_set_context(raw_context);
}

static void clear_the_stage(void)
{
    cuh_release(&stream);
    cuh_release(&context);
}

/* It goes with the context. */
static void *on_device(const void *contents, size_t size)
{
    CUdeviceptr memory = 0;
    MUST(RAW(cuMemAlloc)(&memory, size));
    MUST(RAW(cuMemcpyHtoD)(memory, contents, size));
    device_finish();
    return (void *)(uintptr_t)memory;
}

#define FLOATS(...) on_device((float[]){__VA_ARGS__}, sizeof((float[]){__VA_ARGS__}))

static cuh_DevicePtrHandle owned_copy(const void *contents, size_t size)
{
    cuh_DevicePtrHandle memory;
    MUST(cuh_deviceptr_alloc(&memory, context, WORKSPACE_SIZE, NULL));
    MUST(RAW(cuMemcpyHtoD)(memory.raw, contents, size));
    device_finish();
    return memory;
}

static void expect_floats(const void *memory, const float *expected, size_t size)
{
    float found[8];
    MUST(RAW(cuStreamSynchronize)(raw_stream));
    MUST(RAW(cuMemcpyDtoH)(found, (uintptr_t)memory, size));
    for (size_t i = 0; i < size / sizeof(float); i++) {
        assert_float_equal(found[i], expected[i], 1e-4F);
    }
    device_set_context(primary.raw);
}

#define EXPECT(memory, ...)                                                                        \
    expect_floats(memory, (float[]){__VA_ARGS__}, sizeof((float[]){__VA_ARGS__}))

static const float one = 1, zero = 0;

GPU_SCENARIO(cublas_multiplies_with_a_workspace)
{
    cuh_CublasHandle blas;
    set_the_stage();
    cuh_DevicePtrHandle workspace = owned_copy(&zero, sizeof zero);
    MUST(cuh_acquire_cublas_handle_with_workspace(&blas, context, stream, workspace, WORKSPACE_SIZE,
                                                  NULL, NULL));
    cuh_release(&workspace);
    clear_the_stage();
    float *a = FLOATS(1, 2, 3, 4), *c = FLOATS(0, 0, 0, 0);
    WELL(cublasSgemm(blas.raw, CUBLAS_OP_N, CUBLAS_OP_N, 2, 2, 2, &one, a, 2, a, 2, &zero, c, 2));
    EXPECT(c, 7, 10, 15, 22);
    cuh_release(&blas);
}

GPU_SCENARIO(cublaslt_multiplies)
{
    cuh_CublasLtHandle light;
    cublasLtMatmulDesc_t operation = NULL;
    cublasLtMatrixLayout_t layout = NULL;
    set_the_stage();
    MUST(cuh_acquire_cublaslt_handle(&light, context, stream, NULL, NULL));
    clear_the_stage();
    float *a = FLOATS(1, 2, 3, 4), *c = FLOATS(0, 0, 0, 0);
    WELL(cublasLtMatmulDescCreate(&operation, CUBLAS_COMPUTE_32F, CUDA_R_32F));
    WELL(cublasLtMatrixLayoutCreate(&layout, CUDA_R_32F, 2, 2, 2));
    WELL(cublasLtMatmul(light.raw, operation, &one, a, layout, a, layout, &zero, c, layout, c,
                        layout, NULL, NULL, 0, raw_stream));
    EXPECT(c, 7, 10, 15, 22);
    cuh_release(&light);
}

GPU_SCENARIO(cusolver_factors)
{
    cuh_CusolverHandle solver;
    static const char work[1 << 16];
    set_the_stage();
    MUST(cuh_acquire_cusolver_handle(&solver, context, stream, NULL, NULL));
    clear_the_stage();
    float *a = FLOATS(4, 2, 2, 10);
    WELL(cusolverDnSpotrf(solver.raw, CUBLAS_FILL_MODE_LOWER, 2, a, 2, on_device(work, sizeof work),
                          sizeof work / sizeof(float), FLOATS(0)));
    EXPECT(a, 2, 1, 2, 3);
    cuh_release(&solver);
}

GPU_SCENARIO(cusparse_multiplies_through_its_descriptors)
{
    cuh_CusparseHandle sparse;
    cuh_CusparseSpMatHandle a;
    cuh_CusparseDnVecHandle x, y;
    cuh_CusparseDnMatHandle b, c;
    static const char work[1 << 16];
    set_the_stage();
    cuh_DevicePtrHandle parts[] = {
        owned_copy((int[]){0, 1, 2}, 12), owned_copy((int[]){1, 0}, 8),
        owned_copy((float[]){2, 3}, 8),   owned_copy((float[]){5, 7}, 8),
        owned_copy((float[]){0, 0}, 8),   owned_copy((float[]){0, 0}, 8),
    };
    void *product = (void *)(uintptr_t)parts[4].raw,
         *matrix_product = (void *)(uintptr_t)parts[5].raw;
    MUST(cuh_acquire_cusparse_handle(&sparse, context, stream, NULL, NULL));
    MUST(cuh_create_cusparse_csr(&a, 2, 2, 2, parts[0], parts[1], parts[2], CUSPARSE_INDEX_32I,
                                 CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F, NULL));
    MUST(cuh_create_cusparse_dense_vector(&x, 2, parts[3], CUDA_R_32F, NULL));
    MUST(cuh_create_cusparse_dense_vector(&y, 2, parts[4], CUDA_R_32F, NULL));
    MUST(cuh_create_cusparse_dense_matrix(&b, 2, 1, 2, parts[3], CUDA_R_32F, CUSPARSE_ORDER_COL,
                                          NULL));
    MUST(cuh_create_cusparse_dense_matrix(&c, 2, 1, 2, parts[5], CUDA_R_32F, CUSPARSE_ORDER_COL,
                                          NULL));
    for (size_t i = 0; i < sizeof parts / sizeof parts[0]; i++) {
        cuh_release(&parts[i]);
    }
    clear_the_stage();
    cusparseOperation_t plain = CUSPARSE_OPERATION_NON_TRANSPOSE;
    WELL(cusparseSpMV(sparse.raw, plain, &one, a.raw, x.raw, &zero, y.raw, CUDA_R_32F,
                      CUSPARSE_SPMV_ALG_DEFAULT, on_device(work, sizeof work)));
    WELL(cusparseSpMM(sparse.raw, plain, plain, &one, a.raw, b.raw, &zero, c.raw, CUDA_R_32F,
                      CUSPARSE_SPMM_ALG_DEFAULT, on_device(work, sizeof work)));
    EXPECT(product, 14, 15);
    device_set_context(raw_context);
    EXPECT(matrix_product, 14, 15);
    cuh_release(&sparse);
    cuh_release(&a);
    cuh_release(&x);
    cuh_release(&y);
    cuh_release(&b);
    cuh_release(&c);
}

GPU_SCENARIO(cudnn_takes_a_softmax)
{
    cuh_CudnnHandle dnn;
    cudnnTensorDescriptor_t tensor = NULL;
    set_the_stage();
    MUST(cuh_acquire_cudnn_handle(&dnn, context, stream, NULL, NULL));
    clear_the_stage();
    float *x = FLOATS(3, 3, 3, 3), *y = FLOATS(0, 0, 0, 0);
    WELL(cudnnCreateTensorDescriptor(&tensor));
    WELL(cudnnSetTensor4dDescriptor(tensor, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, 1, 4, 1, 1));
    WELL(cudnnSoftmaxForward(dnn.raw, CUDNN_SOFTMAX_ACCURATE, CUDNN_SOFTMAX_MODE_INSTANCE, &one,
                             tensor, x, &zero, tensor, y));
    EXPECT(y, 0.25F, 0.25F, 0.25F, 0.25F);
    cuh_release(&dnn);
}

GPU_SCENARIO(cufft_transforms_with_each_kind_of_plan)
{
    cuh_CufftPlanHandle plans[3];
    size_t needed = 0;
    set_the_stage();
    cuh_DevicePtrHandle area = owned_copy(&zero, sizeof zero);
    MUST(cuh_create_cufft_plan_1d(&plans[0], context, stream, 2, CUFFT_C2C, 1, NULL, NULL));
    MUST(cuh_create_cufft_plan_many(&plans[1], context, stream, 1, (int[]){2}, NULL, 1, 2, NULL, 1,
                                    2, CUFFT_C2C, 1, NULL, NULL));
    MUST(cuh_create_cufft_plan_1d_with_work_area(&plans[2], context, stream, 2, CUFFT_C2C, 1, area,
                                                 &needed, NULL, NULL));
    assert_true(needed <= WORKSPACE_SIZE);
    cuh_release(&area);
    clear_the_stage();
    for (int i = 0; i < 3; i++) {
        device_set_context(raw_context);
        cufftComplex *data = FLOATS(3, 0, 1, 0);
        WELL(cufftExecC2C(plans[i].raw, data, data, CUFFT_FORWARD));
        EXPECT(data, 4, 0, 2, 0);
        cuh_release(&plans[i]);
    }
}

GPU_SCENARIO(curand_gives_what_its_host_generator_gives)
{
    cuh_CurandGeneratorHandle generator;
    curandGenerator_t on_host = NULL;
    float expected[4];
    set_the_stage();
    MUST(cuh_create_curand_generator(&generator, context, stream, CURAND_RNG_PSEUDO_XORWOW, NULL,
                                     NULL));
    clear_the_stage();
    float *numbers = FLOATS(0, 0, 0, 0);
    WELL(curandCreateGeneratorHost(&on_host, CURAND_RNG_PSEUDO_XORWOW));
    WELL(curandGenerateUniform(on_host, expected, 4));
    WELL(curandGenerateUniform(generator.raw, numbers, 4));
    expect_floats(numbers, expected, sizeof expected);
    cuh_release(&generator);
}

GPU_SCENARIO(nccl_reduces_and_can_be_aborted)
{
    cuh_NcclCommHandle ranks[2];
    ncclUniqueId id;
    raw_stream = device_stream();
    for (int i = 0; i < 2; i++) {
        WELL(ncclGetUniqueId(&id));
        MUST(cuh_create_nccl_comm(&ranks[i], primary, 1, &id, 0, NULL, NULL));
    }
    MUST(cuh_abort_nccl_comm(ranks[0], NULL));
    MUST(cuh_abort_nccl_comm(ranks[0], NULL));
    cuh_release(&ranks[0]);
    float *sent = FLOATS(1, 2), *received = FLOATS(0, 0);
    WELL(ncclAllReduce(sent, received, 2, ncclFloat, ncclSum, ranks[1].raw, raw_stream));
    EXPECT(received, 1, 2);
    assert_int_equal(cuh_abort_nccl_comm(cuh_nccl_comm_ref(ranks[1].raw), NULL),
                     CUDA_ERROR_INVALID_VALUE);
    cuh_release(&ranks[1]);
}

/* A new handle of the library's own making says what each default is. */
#define EXPECT_RESET(get, set, type, changed)                                                      \
    do {                                                                                           \
        __typeof__(type) wanted, found;                                                            \
        WELL(get(fresh, &wanted));                                                                 \
        WELL(set(handle.raw, changed));                                                            \
        void *used = handle.raw;                                                                   \
        cuh_release(&handle);                                                                      \
        MUST(acquire(&handle, primary, cuh_create_stream_handle_ref(NULL), NULL, NULL));           \
        assert_ptr_equal(handle.raw, used);                                                        \
        WELL(get(handle.raw, &found));                                                             \
        assert_true(found == wanted && wanted != (changed));                                       \
    } while (0)

GPU_SCENARIO(cublas_spare_has_every_default)
{
    __auto_type acquire = cuh_acquire_cublas_handle;
    cuh_CublasHandle handle;
    cublasHandle_t fresh = NULL;
    WELL(cublasCreate(&fresh));
    MUST(acquire(&handle, primary, cuh_create_stream_handle_ref(NULL), NULL, NULL));
    EXPECT_RESET(cublasGetStream, cublasSetStream, cudaStream_t, device_stream());
    EXPECT_RESET(cublasGetPointerMode, cublasSetPointerMode, cublasPointerMode_t,
                 CUBLAS_POINTER_MODE_DEVICE);
    EXPECT_RESET(cublasGetMathMode, cublasSetMathMode, cublasMath_t, CUBLAS_TF32_TENSOR_OP_MATH);
    EXPECT_RESET(cublasGetAtomicsMode, cublasSetAtomicsMode, cublasAtomicsMode_t,
                 CUBLAS_ATOMICS_ALLOWED);
    EXPECT_RESET(cublasGetSmCountTarget, cublasSetSmCountTarget, int, 4);
#if CUBLAS_VERSION >= 130100
    EXPECT_RESET(cublasGetEmulationStrategy, cublasSetEmulationStrategy, cublasEmulationStrategy_t,
                 CUBLAS_EMULATION_STRATEGY_EAGER);
    EXPECT_RESET(cublasGetEmulationSpecialValuesSupport, cublasSetEmulationSpecialValuesSupport,
                 cudaEmulationSpecialValuesSupport, CUDA_EMULATION_SPECIAL_VALUES_SUPPORT_NAN);
    EXPECT_RESET(cublasGetFixedPointEmulationMantissaControl,
                 cublasSetFixedPointEmulationMantissaControl, cudaEmulationMantissaControl,
                 CUDA_EMULATION_MANTISSA_CONTROL_FIXED);
    EXPECT_RESET(cublasGetFixedPointEmulationMaxMantissaBitCount,
                 cublasSetFixedPointEmulationMaxMantissaBitCount, int, 23);
    EXPECT_RESET(cublasGetFixedPointEmulationMantissaBitOffset,
                 cublasSetFixedPointEmulationMantissaBitOffset, int, 2);
    int *bit_count = FLOATS(0);
    EXPECT_RESET(cublasGetFixedPointEmulationMantissaBitCountPointer,
                 cublasSetFixedPointEmulationMantissaBitCountPointer, int *, bit_count);
#endif
}

GPU_SCENARIO(cusolver_spare_has_every_default)
{
    __auto_type acquire = cuh_acquire_cusolver_handle;
    cuh_CusolverHandle handle;
    cusolverDnHandle_t fresh = NULL;
    WELL(cusolverDnCreate(&fresh));
    MUST(acquire(&handle, primary, cuh_create_stream_handle_ref(NULL), NULL, NULL));
    EXPECT_RESET(cusolverDnGetDeterministicMode, cusolverDnSetDeterministicMode,
                 cusolverDeterministicMode_t, CUSOLVER_ALLOW_NON_DETERMINISTIC_RESULTS);
#if CUSOLVER_VER_MAJOR >= 12
    EXPECT_RESET(cusolverDnGetMathMode, cusolverDnSetMathMode, cusolverMathMode_t,
                 CUSOLVER_FP32_EMULATED_BF16X9_MATH);
    EXPECT_RESET(cusolverDnGetEmulationStrategy, cusolverDnSetEmulationStrategy,
                 cudaEmulationStrategy_t, CUDA_EMULATION_STRATEGY_EAGER);
#endif
#if CUSOLVER_VERSION >= 12100
    EXPECT_RESET(cusolverDnGetEmulationSpecialValuesSupport,
                 cusolverDnSetEmulationSpecialValuesSupport, cudaEmulationSpecialValuesSupport,
                 CUDA_EMULATION_SPECIAL_VALUES_SUPPORT_NAN);
    EXPECT_RESET(cusolverDnGetFixedPointEmulationMantissaControl,
                 cusolverDnSetFixedPointEmulationMantissaControl, cudaEmulationMantissaControl,
                 CUDA_EMULATION_MANTISSA_CONTROL_FIXED);
    EXPECT_RESET(cusolverDnGetFixedPointEmulationMaxMantissaBitCount,
                 cusolverDnSetFixedPointEmulationMaxMantissaBitCount, int, 23);
    EXPECT_RESET(cusolverDnGetFixedPointEmulationMantissaBitOffset,
                 cusolverDnSetFixedPointEmulationMantissaBitOffset, int, 2);
#endif
}

GPU_SCENARIO(cusparse_spare_has_every_default)
{
    __auto_type acquire = cuh_acquire_cusparse_handle;
    cuh_CusparseHandle handle;
    cusparseHandle_t fresh = NULL;
    WELL(cusparseCreate(&fresh));
    MUST(acquire(&handle, primary, cuh_create_stream_handle_ref(NULL), NULL, NULL));
    EXPECT_RESET(cusparseGetPointerMode, cusparseSetPointerMode, cusparsePointerMode_t,
                 CUSPARSE_POINTER_MODE_DEVICE);
}
