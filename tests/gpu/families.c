/* Every family, really used. */
#include "compilers.h"
#include "graphics.h"
#include "kernels.h"

#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static CUcontext current(void)
{
    CUcontext context = NULL;
    MUST(RAW(cuCtxGetCurrent)(&context));
    return context;
}

static int fetch(const char *kernel, cuh_TexObjectHandle texture)
{
    cuh_DevicePtrHandle result = new_int();
    gpu_run(kernel, cuh_as_cu(result), cuh_as_cu(texture));
    int value = gpu_read(cuh_as_cu(result));
    cuh_release(&result);
    return value;
}

static void store_on(cuh_StreamHandle stream, CUdeviceptr pointer, int value)
{
    cuh_KernelHandle kernel = gpu_kernel("store");
    MUST(gpu_launch(kernel, cuh_as_cu(stream), (void *[]){&pointer, &value}));
    MUST(RAW(cuStreamSynchronize)(cuh_as_cu(stream)));
    cuh_release(&kernel);
}

GPU_SCENARIO(context_queries_leave_no_context_current)
{
    int least = 1;
    int greatest = 1;
    CUdevice device = -1;
    cuh_ContextHandle found;
    MUST(cuh_get_current_context(&found));
    assert_ptr_equal(found.box, primary.box);
    cuh_release(&found);

    MUST(RAW(cuCtxSetCurrent)(NULL));
    MUST(cuh_context_get_stream_priority_range(primary, &least, &greatest, NULL));
    MUST(cuh_context_get_device(primary, &device, NULL));
    MUST(cuh_get_current_context(&found));
    assert_true(least == 0 && greatest < 0 && device == 0 && cuh_is_empty(found));
    assert_null(current());
}

GPU_SCENARIO(green_context_runs_a_kernel_after_its_handles_are_gone)
{
    cuh_GreenCtxHandle green = gpu_green_context();
    cuh_ContextHandle context;
    cuh_StreamHandle stream;
    cuh_EventHandle event;
    MUST(cuh_create_context_handle_from_green_ctx(&context, green));
    assert_int_equal(cuh_as_intptr(context), cuh_as_intptr(green));
    MUST(cuh_create_stream_handle(&stream, context, CU_STREAM_NON_BLOCKING, 0, NULL));
    MUST(cuh_create_event_handle_for_stream(&event, cuh_as_cu(stream), 0, NULL));
    cuh_release(&green);
    cuh_release(&context);

    cuh_DevicePtrHandle result = new_int();
    store_on(stream, cuh_as_cu(result), 7);
    MUST(RAW(cuEventRecord)(cuh_as_cu(event), cuh_as_cu(stream)));
    MUST(RAW(cuEventSynchronize)(cuh_as_cu(event)));
    assert_int_equal(gpu_read(cuh_as_cu(result)), 7);
    cuh_release(&event);
    cuh_release(&stream);
    cuh_release(&result);
}

static cuh_TexObjectHandle texture_of(cuh_ContextHandle context, int value)
{
    cuh_OpaqueArrayHandle array;
    cuh_TexObjectHandle texture;
    MUST(cuh_create_array_handle(&array, context, &gpu_array_shape, NULL));
    CUDA_RESOURCE_DESC resource = gpu_array_resource(array);
    MUST(cuh_create_tex_object_handle_array(&texture, context, &resource, &gpu_point_sampling,
                                            array, NULL));
    MUST(RAW(cuCtxPushCurrent)(cuh_as_cu(context)));
    gpu_fill_array(array, value);
    MUST(RAW(cuCtxPopCurrent)(NULL));
    cuh_release(&array);
    return texture;
}

GPU_SCENARIO(two_contexts_on_one_device_keep_their_own_textures)
{
    CUcontext raw = NULL;
    CUresult (*create)(CUcontext *, unsigned int, CUdevice) = (CUresult(*)(
        CUcontext *, unsigned int, CUdevice))(uintptr_t)device_symbol("cuCtxCreate_v2");
    assert_int_equal(create(&raw, 0, 0), 0);
    MUST(RAW(cuCtxPopCurrent)(NULL));
    cuh_ContextHandle second = cuh_create_context_handle_ref(raw);
    cuh_TexObjectHandle here = texture_of(primary, 1);
    cuh_TexObjectHandle there = texture_of(second, 2);

    cuh_StreamHandle stream;
    CUcontext of_stream = NULL;
    MUST(cuh_create_stream_handle(&stream, second, 0, 0, NULL));
    MUST(RAW(cuStreamGetCtx)(cuh_as_cu(stream), &of_stream));
    assert_ptr_equal(of_stream, raw);
    cuh_release(&stream);
    cuh_release(&there);

    assert_ptr_equal(current(), cuh_as_cu(primary));
    assert_int_equal(fetch("fetch_2d", here), 1);
    cuh_release(&here);
    MUST(RAW(cuCtxDestroy)(raw));
}

GPU_SCENARIO(every_kind_of_memory_holds_a_value)
{
    cuh_StreamHandle stream;
    cuh_MemoryPoolHandle pools[2];
    cuh_DevicePtrHandle pointers[5];
    CUmemPoolProps props = gpu_pool_props(CU_MEM_HANDLE_TYPE_NONE);
    MUST(cuh_create_stream_handle(&stream, primary, 0, 0, NULL));
    MUST(cuh_create_mempool_handle(&pools[0], &props));
    MUST(cuh_get_device_mempool(&pools[1], 0));
    MUST(cuh_deviceptr_alloc_from_pool(&pointers[0], 4, pools[0], stream));
    MUST(cuh_deviceptr_alloc_from_pool(&pointers[1], 4, pools[1], stream));
    MUST(cuh_deviceptr_alloc_async(&pointers[2], 4, stream));
    MUST(cuh_deviceptr_alloc_async(&pointers[3], 4, cuh_get_per_thread_stream()));
    MUST(cuh_deviceptr_alloc_host(&pointers[4], 4));
    CUdeviceptr bare = 0;
    MUST(cuh_deviceptr_alloc_raw(&bare, 4, primary, NULL));
    MUST(cuh_context_synchronize(primary, NULL));
    cuh_release(&pools[0]);

    store_on(stream, bare, 9);
    assert_int_equal(gpu_read(bare), 9);
    MUST(RAW(cuMemFree)(bare));
    for (int i = 0; i < 5; i++) {
        store_on(stream, cuh_as_cu(pointers[i]), i + 1);
        assert_int_equal(gpu_read(cuh_as_cu(pointers[i])), i + 1);
    }
    MUST(RAW(cuCtxSetCurrent)(NULL));
    cuh_release(&stream);
    for (int i = 0; i < 5; i++) {
        cuh_release(&pointers[i]);
    }
    assert_null(current());
}

GPU_SCENARIO(surface_writes_what_a_texture_reads)
{
    CUarray raw = NULL;
    cuh_OpaqueArrayHandle array;
    cuh_SurfObjectHandle surface;
    cuh_TexObjectHandle texture;
    MUST(RAW(cuArray3DCreate)(&raw, &gpu_array_shape));
    MUST(cuh_create_array_handle_owning(&array, raw));
    CUDA_RESOURCE_DESC resource = gpu_array_resource(array);
    MUST(cuh_create_surf_object_handle(&surface, primary, &resource, array, NULL));
    MUST(cuh_create_tex_object_handle_array(&texture, primary, &resource, &gpu_point_sampling,
                                            array, NULL));
    cuh_release(&array);
    gpu_run("paint", cuh_as_cu(surface), 11);
    assert_int_equal(fetch("fetch_2d", texture), 11);
    cuh_release(&surface);
    cuh_release(&texture);
}

GPU_SCENARIO(textures_read_a_mipmap_and_linear_memory)
{
    cuh_MipmappedArrayHandle mipmap;
    cuh_OpaqueArrayHandle level;
    cuh_TexObjectHandle texture;
    CUDA_RESOURCE_DESC resource = {.resType = CU_RESOURCE_TYPE_MIPMAPPED_ARRAY};
    CUDA_TEXTURE_DESC sampling = gpu_point_sampling;
    sampling.flags |= CU_TRSF_NORMALIZED_COORDINATES;
    sampling.addressMode[0] = sampling.addressMode[1] = CU_TR_ADDRESS_MODE_CLAMP;
    MUST(cuh_create_mipmapped_array_handle(&mipmap, primary, &gpu_array_shape, 2, NULL));
    MUST(cuh_create_array_level_handle(&level, mipmap, 0));
    resource.res.mipmap.hMipmappedArray = cuh_as_cu(mipmap);
    MUST(
        cuh_create_tex_object_handle_mipmap(&texture, primary, &resource, &sampling, mipmap, NULL));
    cuh_release(&mipmap);
    gpu_fill_array(level, 12);
    cuh_release(&level);
    assert_int_equal(fetch("fetch_2d", texture), 12);
    cuh_release(&texture);

    cuh_DevicePtrHandle memory = new_int();
    gpu_run("store", cuh_as_cu(memory), 13);
    resource = (CUDA_RESOURCE_DESC){.resType = CU_RESOURCE_TYPE_LINEAR};
    resource.res.linear.devPtr = cuh_as_cu(memory);
    resource.res.linear.format = CU_AD_FORMAT_SIGNED_INT32;
    resource.res.linear.numChannels = 1;
    resource.res.linear.sizeInBytes = sizeof(int);
    MUST(cuh_create_tex_object_handle_linear(&texture, primary, &resource, &gpu_point_sampling,
                                             memory, NULL));
    cuh_release(&memory);
    assert_int_equal(fetch("fetch_1d", texture), 13);
    cuh_release(&texture);
}

GPU_SCENARIO(linked_code_loads_from_a_file_and_runs)
{
    CUlinkState raw = NULL;
    cuh_CuLinkHandle link;
    void *image = NULL;
    size_t size = 0;
    MUST(RAW(cuLinkCreate)(0, NULL, NULL, &raw));
    MUST(cuh_create_culink_handle(&link, raw));
    MUST(RAW(cuLinkAddData)(raw, CU_JIT_INPUT_PTX, (void *)gpu_kernels, strlen(gpu_kernels) + 1,
                            "kernels", 0, NULL, NULL));
    MUST(RAW(cuLinkComplete)(raw, &image, &size));

    char path[] = "/tmp/cuhandle-XXXXXX";
    cuh_FileDescriptorHandle file;
    MUST(cuh_create_fd_handle(&file, mkstemp(path)));
    assert_int_equal(write((int)cuh_as_intptr(file), image, size), size);
    cuh_release(&file);
    cuh_release(&link);

    cuh_LibraryHandle library;
    cuh_KernelHandle kernel;
    MUST(cuh_create_library_handle_from_file(&library, path));
    MUST(cuh_create_kernel_handle(&kernel, library, "store"));
    cuh_release(&library);
    cuh_DevicePtrHandle result = new_int();
    MUST(gpu_launch(kernel, NULL, (void *[]){&result.raw, &(int){14}}));
    assert_int_equal(gpu_read(cuh_as_cu(result)), 14);
    unlink(path);
    cuh_release(&kernel);
    cuh_release(&result);
}

GPU_SCENARIO(opengl_reads_what_a_kernel_wrote_to_its_mapping)
{
    unsigned buffer = graphics_new_buffer();
    cuh_GraphicsResourceHandle resource = graphics_register(buffer);
    cuh_DevicePtrHandle mapping = graphics_map(resource, cuh_get_legacy_stream());
    cuh_release(&resource);
    gpu_run("store", cuh_as_cu(mapping), 15);
    cuh_release(&mapping);
    assert_int_equal(graphics_read(buffer), 15);
}

/* A destroy that is not found is silent, so see that more than the handles' own memory returns. */
#define RELEASE_ALL(handles)                                                                       \
    do {                                                                                           \
        size_t before = mallinfo2().uordblks;                                                      \
        for (int i = 0; i < COUNT; i++) {                                                          \
            cuh_release(&(handles)[i]);                                                            \
        }                                                                                          \
        assert_true(before - mallinfo2().uordblks > (size_t)COUNT * 64);                           \
    } while (0)

GPU_SCENARIO(compiler_objects_are_destroyed_by_their_own_libraries)
{
    enum {
        COUNT = 200
    };
    cuh_NvrtcProgramHandle programs[COUNT];
    cuh_NvvmProgramHandle modules[COUNT];
    cuh_NvJitLinkHandle linkers[COUNT];
    for (int i = 0; i < COUNT; i++) {
        programs[i] = new_nvrtc_program();
        modules[i] = new_nvvm_program();
        linkers[i] = new_jit_linker();
    }
    RELEASE_ALL(programs);
    RELEASE_ALL(modules);
    RELEASE_ALL(linkers);
}
