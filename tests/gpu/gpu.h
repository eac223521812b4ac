/* What the tests on a real GPU share. They link no driver, so they reach it as the layer does. */
#ifndef GPU_H
#define GPU_H

#include <cuhandle.h>

#define EXIT_SKIPPED 77

#define SYMBOL_OF(name) #name
void *gpu_symbol(const char *name);

/* The driver's own function, under the symbol that cuda.h selects. */
#define DRIVER(name) ((__typeof__(&(name)))(uintptr_t)gpu_symbol(SYMBOL_OF(name)))

/* Exits with EXIT_SKIPPED where there is no GPU. */
void gpu_require(void);

/* Exits on a failure: for code that runs outside cmocka. */
void gpu_must(CUresult status, const char *call);
#define MUST(call) gpu_must((call), #call)

/*
 * store(int *to, int value), copy(int *to, int *from), fetch_2d(int *to, texture),
 * fetch_1d(int *to, texture), paint(surface, int value), pause(nanoseconds), crash_by_trap() and
 * crash_by_assert().
 */
extern const char gpu_kernels[];

cuh_KernelHandle gpu_kernel(const char *name);
CUresult gpu_launch(cuh_KernelHandle kernel, CUstream stream, void **arguments);

/* Launches a kernel with two arguments on the legacy stream of the current context. */
void gpu_run(const char *name, uint64_t first, uint64_t second);
int gpu_read(CUdeviceptr pointer);

CUmemPoolProps gpu_pool_props(CUmemAllocationHandleType sharing);
cuh_GreenCtxHandle gpu_green_context(void);

/* A 4 by 4 array of ints, and descriptions of a texture that reads it. */
extern const CUDA_ARRAY3D_DESCRIPTOR gpu_array_shape;
extern const CUDA_TEXTURE_DESC gpu_point_sampling;
CUDA_RESOURCE_DESC gpu_array_resource(cuh_OpaqueArrayHandle array);
void gpu_fill_array(cuh_OpaqueArrayHandle array, int value);

#endif
