#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#include "samples.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define DESCRIPTOR CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR

const char sample_ptx[] =
    ".version 7.0\n"
    ".target sm_70\n"
    ".address_size 64\n"
    ".visible .global .align 4 .u32 counter;\n"
    ".visible .global .attribute(.managed) .align 4 .u32 managed_counter;\n"
    ".visible .entry store(.param .u64 to) {\n"
    "  .reg .u64 p; .reg .pred is_null;\n"
    "  ld.param.u64 p, [to]; setp.eq.u64 is_null, p, 0; @!is_null st.u32 [p], 42; ret;\n"
    "}\n"
    ".visible .entry pause(.param .u64 nanoseconds) {\n"
    "  .reg .u64 end, now; .reg .pred early;\n"
    "  ld.param.u64 end, [nanoseconds]; mov.u64 now, %globaltimer; add.u64 end, end, now;\n"
    "again:\n"
    "  mov.u64 now, %globaltimer; setp.lt.u64 early, now, end; @early bra again; ret;\n"
    "}\n"
    ".visible .entry fetch_1d(.param .u64 texture) {\n"
    "  .reg .u64 t; .reg .s32 v<4>; .reg .s32 x;\n"
    "  ld.param.u64 t, [texture]; mov.s32 x, 0;\n"
    "  tex.1d.v4.s32.s32 {v0, v1, v2, v3}, [t, {x}]; st.global.s32 [counter], v0; ret;\n"
    "}\n"
    ".visible .entry fetch_2d(.param .u64 texture) {\n"
    "  .reg .u64 t; .reg .s32 v<4>; .reg .f32 x;\n"
    "  ld.param.u64 t, [texture]; mov.f32 x, 0.0;\n"
    "  tex.2d.v4.s32.f32 {v0, v1, v2, v3}, [t, {x, x}]; st.global.s32 [counter], v0; ret;\n"
    "}\n"
    ".visible .entry paint(.param .u64 surface) {\n"
    "  .reg .u64 s; .reg .b32 x;\n"
    "  ld.param.u64 s, [surface]; mov.b32 x, 0; sust.b.2d.b32.trap [s, {x, x}], {x}; ret;\n"
    "}\n";

/* A file in memory, so that nothing is left behind however the test ends. */
const char *sample_ptx_file(void)
{
    static char path[64];
    if (path[0] == '\0') {
        int file = memfd_create("sample.ptx", 0);
        assert_int_equal(write(file, sample_ptx, strlen(sample_ptx)), strlen(sample_ptx));
        snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    }
    return path;
}

void *sample_zeros(void)
{
    static max_align_t zeros[256];
    return zeros;
}

void *sample_host_memory(void)
{
    void *memory =
        mmap(NULL, SAMPLE_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_ptr_not_equal(memory, MAP_FAILED);
    return memory;
}

/* The recording host counts its references in it. */
void *sample_host_object(void)
{
    static int references;
    return &references;
}

void sample_callback(void)
{
}

void sample_host_function(void *data)
{
    (void)data;
}

CUstream sample_capturing_stream(void)
{
    MUST(
        DRIVER(cuStreamBeginCapture, 10010)(device_other_stream(), CU_STREAM_CAPTURE_MODE_RELAXED));
    return device_other_stream();
}

CUDA_GRAPH_INSTANTIATE_PARAMS *sample_instantiation(void)
{
    static CUDA_GRAPH_INSTANTIATE_PARAMS parameters;
    return memset(&parameters, 0, sizeof parameters);
}

#if CUDA_VERSION >= 12040
void *sample_device_resources(void)
{
    static CUdevResource share;
    CUdevResource whole = {0};
    unsigned int groups = 1;
    MUST(DRIVER(cuDeviceGetDevResource, 12040)(0, &whole, CU_DEV_RESOURCE_TYPE_SM));
    MUST(DRIVER(cuDevSmResourceSplitByCount, 12040)(&share, &groups, &whole, NULL, 0, 8));
    return &share;
}

void *sample_resource_description(void)
{
    CUdevResourceDesc description = NULL;
    MUST(DRIVER(cuDevResourceGenerateDesc, 12040)(&description, sample_device_resources(), 1));
    return description;
}
#else
void *sample_device_resources(void)
{
    runner_skip("these tests were built with a toolkit that has no green contexts");
}

void *sample_resource_description(void)
{
    return sample_device_resources();
}
#endif

/* A pool of host memory where there are such, as a device needs its access to that granted. */
const CUmemPoolProps *sample_pool_properties(void)
{
    static CUmemPoolProps properties = {.allocType = CU_MEM_ALLOCATION_TYPE_PINNED,
                                        .handleTypes = DESCRIPTOR};
    properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
#if CUDA_VERSION >= 12020
    if (device_driver_version() >= 12020) {
        properties.location.type = CU_MEM_LOCATION_TYPE_HOST_NUMA;
    }
#endif
    return &properties;
}

const CUmemAllocationProp *sample_memory_properties(void)
{
    static const CUmemAllocationProp properties = {.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                                   .requestedHandleTypes = DESCRIPTOR,
                                                   .location.type = CU_MEM_LOCATION_TYPE_DEVICE};
    return &properties;
}

const CUmemAccessDesc *sample_access(void)
{
    static const CUmemAccessDesc access = {.location.type = CU_MEM_LOCATION_TYPE_DEVICE,
                                           .flags = CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    return &access;
}

static CUmemGenericAllocationHandle physical_memory(void)
{
    static CUmemGenericAllocationHandle memory;
    if (memory == 0) {
        MUST(DRIVER(cuMemCreate, 10020)(&memory, SAMPLE_SIZE, sample_memory_properties(), 0));
    }
    return memory;
}

static int export_physical_memory(void)
{
    int descriptor = -1;
    MUST(
        DRIVER(cuMemExportToShareableHandle, 10020)(&descriptor, physical_memory(), DESCRIPTOR, 0));
    return descriptor;
}

int sample_exported_physical_memory(void)
{
    static int descriptor;
    descriptor = descriptor != 0 ? descriptor : export_physical_memory();
    return descriptor;
}

void *sample_mapped_address(void)
{
    static CUdeviceptr address;
    if (address == 0) {
        MUST(DRIVER(cuMemAddressReserve, 10020)(&address, SAMPLE_SIZE, 0, 0, 0));
        MUST(DRIVER(cuMemMap, 10020)(address, SAMPLE_SIZE, 0, physical_memory(), 0));
    }
    return (void *)(uintptr_t)address;
}

const CUDA_ARRAY3D_DESCRIPTOR *sample_array_shape(void)
{
    static const CUDA_ARRAY3D_DESCRIPTOR shape = {
        .Width = 512,
        .Height = 512,
        .Format = CU_AD_FORMAT_SIGNED_INT32,
        .NumChannels = 1,
        .Flags = CUDA_ARRAY3D_SURFACE_LDST,
    };
    return &shape;
}

const CUDA_ARRAY_DESCRIPTOR *sample_flat_array_shape(void)
{
    static const CUDA_ARRAY_DESCRIPTOR shape = {512, 512, CU_AD_FORMAT_SIGNED_INT32, 1};
    return &shape;
}

const CUDA_TEXTURE_DESC *sample_point_sampling(void)
{
    static const CUDA_TEXTURE_DESC sampling = {.flags = CU_TRSF_READ_AS_INTEGER};
    return &sampling;
}

CUDA_RESOURCE_DESC latest_backing;

const CUDA_RESOURCE_DESC *sample_backing(void)
{
    if (latest_backing.res.array.hArray == NULL) {
        device_enter();
        MUST(DRIVER(cuArray3DCreate, 3020)(&latest_backing.res.array.hArray, sample_array_shape()));
    }
    return &latest_backing;
}

/* Exported physical memory can be imported as external memory, so this needs no graphics API. */
const CUDA_EXTERNAL_MEMORY_HANDLE_DESC *sample_external_memory(void)
{
    static CUDA_EXTERNAL_MEMORY_HANDLE_DESC description = {
        .type = CU_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD, .size = SAMPLE_SIZE};
    description.handle.fd = export_physical_memory(); /* an import takes it over */
    return &description;
}

const CUDA_EXTERNAL_MEMORY_BUFFER_DESC *sample_external_buffer(void)
{
    static const CUDA_EXTERNAL_MEMORY_BUFFER_DESC description = {.size = SAMPLE_SIZE};
    return &description;
}

const CUDA_EXTERNAL_MEMORY_MIPMAPPED_ARRAY_DESC *sample_external_array(void)
{
    static CUDA_EXTERNAL_MEMORY_MIPMAPPED_ARRAY_DESC description = {.numLevels = 1};
    description.arrayDesc = *sample_array_shape();
    return &description;
}
