#include "kernels.h"

#include <dlfcn.h>

const char gpu_kernels[] =
    ".version 7.0\n"
    ".target sm_70\n"
    ".address_size 64\n"
    ".extern .func __assertfail(.param .b64 a, .param .b64 b, .param .b32 c, .param .b64 d,\n"
    "                           .param .b64 e);\n"
    ".global .align 1 .b8 text[2] = {120, 0};\n"
    ".visible .entry store(.param .u64 to, .param .u32 value) {\n"
    "  .reg .u64 p; .reg .u32 v;\n"
    "  ld.param.u64 p, [to]; ld.param.u32 v, [value]; st.global.u32 [p], v; ret;\n"
    "}\n"
    ".visible .entry copy(.param .u64 to, .param .u64 from) {\n"
    "  .reg .u64 p, q; .reg .u32 v;\n"
    "  ld.param.u64 p, [to]; ld.param.u64 q, [from];\n"
    "  ld.global.u32 v, [q]; st.global.u32 [p], v; ret;\n"
    "}\n"
    ".visible .entry fetch_2d(.param .u64 to, .param .u64 texture) {\n"
    "  .reg .u64 p, t; .reg .s32 v<4>; .reg .f32 x;\n"
    "  ld.param.u64 p, [to]; ld.param.u64 t, [texture]; mov.f32 x, 0.0;\n"
    "  tex.2d.v4.s32.f32 {v0, v1, v2, v3}, [t, {x, x}]; st.global.s32 [p], v0; ret;\n"
    "}\n"
    ".visible .entry fetch_1d(.param .u64 to, .param .u64 texture) {\n"
    "  .reg .u64 p, t; .reg .s32 v<4>; .reg .s32 x;\n"
    "  ld.param.u64 p, [to]; ld.param.u64 t, [texture]; mov.s32 x, 0;\n"
    "  tex.1d.v4.s32.s32 {v0, v1, v2, v3}, [t, {x}]; st.global.s32 [p], v0; ret;\n"
    "}\n"
    ".visible .entry paint(.param .u64 surface, .param .u32 value) {\n"
    "  .reg .u64 s; .reg .b32 v, x;\n"
    "  ld.param.u64 s, [surface]; ld.param.u32 v, [value]; mov.b32 x, 0;\n"
    "  sust.b.2d.b32.trap [s, {x, x}], {v}; ret;\n"
    "}\n"
    ".visible .entry pause(.param .u64 nanoseconds) {\n"
    "  .reg .u64 end, now; .reg .pred early;\n"
    "  ld.param.u64 end, [nanoseconds]; mov.u64 now, %globaltimer; add.u64 end, end, now;\n"
    "again:\n"
    "  mov.u64 now, %globaltimer; setp.lt.u64 early, now, end; @early bra again; ret;\n"
    "}\n"
    ".visible .entry crash_by_trap() { trap; }\n"
    ".visible .entry crash_by_assert() {\n"
    "  .reg .u64 p;\n"
    "  .param .b64 a; .param .b64 b; .param .b32 c; .param .b64 d; .param .b64 e;\n"
    "  cvta.global.u64 p, text;\n"
    "  st.param.b64 [a], p; st.param.b64 [b], p; st.param.b32 [c], 1;\n"
    "  st.param.b64 [d], p; st.param.b64 [e], 1;\n"
    "  call.uni __assertfail, (a, b, c, d, e); ret;\n"
    "}\n";

const CUDA_ARRAY3D_DESCRIPTOR gpu_array_shape = {
    .Width = 4,
    .Height = 4,
    .Format = CU_AD_FORMAT_SIGNED_INT32,
    .NumChannels = 1,
    .Flags = CUDA_ARRAY3D_SURFACE_LDST,
};

const CUDA_TEXTURE_DESC gpu_point_sampling = {.flags = CU_TRSF_READ_AS_INTEGER};

cuh_KernelHandle gpu_kernel(const char *name)
{
    static cuh_LibraryHandle library;
    if (cuh_is_empty(library)) {
        MUST(cuh_create_library_handle_from_data(&library, gpu_kernels));
    }
    cuh_KernelHandle kernel;
    MUST(cuh_create_kernel_handle(&kernel, library, name));
    return kernel;
}

CUresult gpu_launch(cuh_KernelHandle kernel, CUstream stream, void **arguments)
{
    CUfunction function = (CUfunction)cuh_as_cu(kernel);
    return RAW(cuLaunchKernel)(function, 1, 1, 1, 1, 1, 1, 0, stream, arguments, NULL);
}

void gpu_run(const char *name, uint64_t first, uint64_t second)
{
    cuh_KernelHandle kernel = gpu_kernel(name);
    MUST(gpu_launch(kernel, NULL, (void *[]){&first, &second}));
    MUST(RAW(cuStreamSynchronize)(NULL));
    cuh_release(&kernel);
}

int gpu_read(CUdeviceptr pointer)
{
    int value = 0;
    MUST(RAW(cuMemcpyDtoH)(&value, pointer, sizeof value));
    return value;
}

CUmemPoolProps gpu_pool_props(CUmemAllocationHandleType sharing)
{
    CUmemPoolProps props = {.allocType = CU_MEM_ALLOCATION_TYPE_PINNED, .handleTypes = sharing};
    props.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
    return props;
}

cuh_GreenCtxHandle gpu_green_context(void)
{
    cuh_GreenCtxHandle green = {0};
#if CUDA_VERSION >= 12040
    CUdevResource whole = {0};
    CUdevResource share = {0};
    unsigned int groups = 1;
    MUST(RAW(cuDeviceGetDevResource)(0, &whole, CU_DEV_RESOURCE_TYPE_SM));
    MUST(RAW(cuDevSmResourceSplitByCount)(&share, &groups, &whole, NULL, 0, 8));
    MUST(cuh_create_green_ctx_handle(&green, &share, 1, 0, CU_GREEN_CTX_DEFAULT_STREAM));
#endif
    return green;
}

CUDA_RESOURCE_DESC gpu_array_resource(cuh_OpaqueArrayHandle array)
{
    CUDA_RESOURCE_DESC resource = {.resType = CU_RESOURCE_TYPE_ARRAY};
    resource.res.array.hArray = cuh_as_cu(array);
    return resource;
}

void gpu_fill_array(cuh_OpaqueArrayHandle array, int value)
{
    CUDA_MEMCPY2D copy = {
        .srcMemoryType = CU_MEMORYTYPE_HOST,
        .srcHost = &value,
        .srcPitch = sizeof value,
        .dstMemoryType = CU_MEMORYTYPE_ARRAY,
        .dstArray = cuh_as_cu(array),
        .WidthInBytes = sizeof value,
        .Height = 1,
    };
    MUST(RAW(cuMemcpy2D)(&copy));
}

cuh_DevicePtrHandle new_int(void)
{
    cuh_DevicePtrHandle pointer;
    MUST(cuh_deviceptr_alloc_async(&pointer, sizeof(int), cuh_get_legacy_stream()));
    gpu_run("store", cuh_as_cu(pointer), 0);
    return pointer;
}

uintptr_t optional_function(const char *file, const char *older_file, const char *name)
{
    void *library = dlopen(file, RTLD_LAZY);
    if (library == NULL && older_file != NULL) {
        library = dlopen(older_file, RTLD_LAZY);
    }
    device_need(library != NULL, file);
    return (uintptr_t)dlsym(library, name);
}
