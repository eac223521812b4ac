/* Acquiring and releasing a cuBLAS handle, beside creating and destroying one. Needs a GPU. */
#include <cublas_v2.h>
#include <cuhandle.h>

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define ROUNDS 21
#define CREATIONS 20
#define ACQUISITIONS 5000

static cuh_ContextHandle context;
static cuh_StreamHandle stream;

static void must(int status)
{
    if (status != 0) {
        fprintf(stderr, "a call failed with status %d\n", status);
        exit(EXIT_FAILURE);
    }
}

static void create_and_destroy(void)
{
    cublasHandle_t blas = NULL;
    must(cublasCreate(&blas));
    must(cublasDestroy(blas));
}

static void acquire_and_release(void)
{
    cuh_CublasHandle blas;
    must(cuh_acquire_cublas_handle(&blas, context, stream, NULL, NULL));
    cuh_release(&blas);
}

static double nanoseconds_each(void (*work)(void), int count)
{
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    for (int i = 0; i < count; i++) {
        work();
    }
    clock_gettime(CLOCK_MONOTONIC, &end);
    return ((double)(end.tv_sec - start.tv_sec) * 1e9 + (double)(end.tv_nsec - start.tv_nsec)) /
           count;
}

static int in_order(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *samples)
{
    qsort(samples, ROUNDS, sizeof *samples, in_order);
    return samples[ROUNDS / 2];
}

/* cuBLAS sets up less for a handle while another one is alive, so that is measured apart. */
int main(void)
{
    double alone[ROUNDS], beside_another[ROUNDS], acquired[ROUNDS];
    if (cuh_init() != CUDA_SUCCESS) {
        puts("skipped: no GPU");
        return 77;
    }
    must(cuh_get_primary_context(&context, 0));
    must(cuCtxSetCurrent(context.raw));
    must(cuh_create_stream_handle(&stream, context, CU_STREAM_NON_BLOCKING, 0, NULL));
    for (int round = 0; round < ROUNDS; round++) {
        alone[round] = nanoseconds_each(create_and_destroy, CREATIONS);
        acquire_and_release();
        acquired[round] = nanoseconds_each(acquire_and_release, ACQUISITIONS);
        beside_another[round] = nanoseconds_each(create_and_destroy, CREATIONS);
        cuh_destroy_library_spares(context);
    }
    printf("acquire and release: %.0f ns\n", median(acquired));
    printf("create and destroy: %.0f ns, or %.0f times as much\n", median(alone),
           median(alone) / median(acquired));
    printf("the same beside another handle: %.0f ns, or %.0f times as much\n",
           median(beside_another), median(beside_another) / median(acquired));
    return EXIT_SUCCESS;
}
