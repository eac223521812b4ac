/*
 * Multiplies two matrices inside a capture, and releases everything before the capture ends. The
 * graph owns all that it needs, and can be replayed.
 *
 *     used=cublas,context,deferred_cleanup,deviceptr_alloc,graph,keep,stream
 *     handlegen init . --lean --only $used && handlegen generate
 *
 * Then compile this file and out/src/cuhandle.c with -Iout/include, and link cuBLAS and the driver.
 */
#include <cublas_v2.h>
#include <cuhandle.h>

#include <stdio.h>
#include <stdlib.h>

#define WORKSPACE_SIZE ((size_t)4 << 20)

static void check(int status)
{
    if (status != 0) {
        fprintf(stderr, "a call failed with status %d\n", status);
        exit(EXIT_FAILURE);
    }
}

static float *floats_of(cuh_DevicePtrHandle memory)
{
    return (float *)(uintptr_t)memory.raw;
}

/* The graph adds the square of a matrix to `sum`. */
static CUgraph capture_product(cuh_ContextHandle context, cuh_DevicePtrHandle sum)
{
    static const float matrix[] = {1, 2, 3, 4}, one = 1;
    cuh_StreamHandle stream;
    cuh_DevicePtrHandle a, workspace;
    check(cuh_create_stream_handle(&stream, context, CU_STREAM_NON_BLOCKING, 0, NULL));
    check(cuh_deviceptr_alloc(&a, context, sizeof matrix, NULL));
    check(cuh_deviceptr_alloc(&workspace, context, WORKSPACE_SIZE, NULL));
    check(cuMemcpyHtoD(a.raw, matrix, sizeof matrix));

    CUstream capturing = stream.raw;
    cuh_CublasHandle blas;
    check(cuStreamBeginCapture(capturing, CU_STREAM_CAPTURE_MODE_GLOBAL));
    check(cuh_acquire_cublas_handle_with_workspace(&blas, context, stream, workspace,
                                                   WORKSPACE_SIZE, NULL, NULL));
    check(cublasSgemm(blas.raw, CUBLAS_OP_N, CUBLAS_OP_N, 2, 2, 2, &one, floats_of(a), 2,
                      floats_of(a), 2, &one, floats_of(sum), 2));

    /* The handle, its workspace and its stream are the graph's already. The operand is not. */
    check(cuh_keep(stream, a));
    cuh_release(&a);
    cuh_release(&workspace);
    cuh_release(&blas);
    cuh_release(&stream);

    CUgraph graph = NULL;
    check(cuStreamEndCapture(capturing, &graph));
    return graph;
}

int main(void)
{
    float result[4] = {0};
    cuh_ContextHandle context;
    cuh_DevicePtrHandle sum;
    check(cuh_init());
    check(cuh_get_primary_context(&context, 0));
    check(cuCtxSetCurrent(context.raw));
    check(cuh_deviceptr_alloc(&sum, context, sizeof result, NULL));
    check(cuMemcpyHtoD(sum.raw, result, sizeof result));

    cuh_GraphHandle graph;
    cuh_GraphExecHandle exec;
    check(cuh_create_graph_handle(&graph, capture_product(context, sum)));
    check(cuh_create_graph_exec_handle(&exec, graph, &(CUDA_GRAPH_INSTANTIATE_PARAMS){0}));
    cuh_release(&graph);
    for (int replay = 0; replay < 3; replay++) {
        check(cuGraphLaunch(exec.raw, NULL));
    }
    check(cuMemcpyDtoH(result, sum.raw, sizeof result));
    printf("%g %g %g %g\n", result[0], result[1], result[2], result[3]); /* 21 30 45 66 */

    cuh_release(&exec);
    cuh_release(&sum);
    cuh_retry_deferred_cleanup();
    cuh_destroy_library_spares(context);
    cuh_release(&context);
    return EXIT_SUCCESS;
}
