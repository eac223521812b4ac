/* The kernels and the everyday objects of the scenarios that only a real GPU can run. */
#ifndef KERNELS_H
#define KERNELS_H

#include "recording_host.h"
#include "scenario.h"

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

/* Allocated and zeroed on the legacy stream. */
cuh_DevicePtrHandle new_int(void);

/* Skips the test without the library. `older_file` may be null. */
uintptr_t optional_function(const char *file, const char *older_file, const char *name);

#endif
