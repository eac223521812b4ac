#include "zoo.h"

#include "compilers.h"
#include "graphics.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

#define KEEP(h)                                                                                    \
    (zoo->names[zoo->count] = #h, zoo->handles[zoo->count++] = cuh_as_opaque(h), cuh_release(&(h)))

static void add_memory(Zoo *zoo, cuh_ContextHandle context)
{
    cuh_StreamHandle stream;
    cuh_EventHandle event;
    cuh_MemoryPoolHandle pool;
    cuh_DevicePtrHandle pooled, asynchronous, on_legacy_stream, pinned;
    CUmemPoolProps props = gpu_pool_props(CU_MEM_HANDLE_TYPE_NONE);
    MUST(cuh_create_stream_handle(&stream, context, CU_STREAM_NON_BLOCKING, 0, NULL));
    MUST(cuh_create_event_handle(&event, context, 0, true, false, false, 0, NULL));
    MUST(cuh_create_mempool_handle(&pool, &props));
    MUST(cuh_deviceptr_alloc_from_pool(&pooled, 64, pool, stream));
    MUST(cuh_deviceptr_alloc_async(&asynchronous, 64, stream));
    MUST(cuh_deviceptr_alloc_async(&on_legacy_stream, 64, cuh_get_legacy_stream()));
    MUST(cuh_deviceptr_alloc_host(&pinned, 64));
    KEEP(pooled);
    KEEP(asynchronous);
    KEEP(on_legacy_stream);
    KEEP(pinned);
    KEEP(pool);
    KEEP(event);
    KEEP(stream);
}

static void add_arrays(Zoo *zoo, cuh_ContextHandle context)
{
    cuh_OpaqueArrayHandle array;
    cuh_MipmappedArrayHandle mipmap;
    cuh_TexObjectHandle texture;
    cuh_SurfObjectHandle surface;
    MUST(cuh_create_array_handle(&array, context, &gpu_array_shape, NULL));
    MUST(cuh_create_mipmapped_array_handle(&mipmap, context, &gpu_array_shape, 2, NULL));
    CUDA_RESOURCE_DESC resource = gpu_array_resource(array);
    MUST(cuh_create_tex_object_handle_array(&texture, context, &resource, &gpu_point_sampling,
                                            array, NULL));
    MUST(cuh_create_surf_object_handle(&surface, context, &resource, array, NULL));
    KEEP(texture);
    KEEP(surface);
    KEEP(array);
    KEEP(mipmap);
}

static void add_code(Zoo *zoo)
{
    CUgraph raw_graph = NULL;
    CUgraphNode raw_node = NULL;
    cuh_GraphHandle graph;
    cuh_GraphNodeHandle node;
    cuh_GraphExecHandle exec;
    CUDA_GRAPH_INSTANTIATE_PARAMS params = {0};
    MUST(RAW(cuGraphCreate)(&raw_graph, 0));
    MUST(RAW(cuGraphAddEmptyNode)(&raw_node, raw_graph, NULL, 0));
    MUST(cuh_create_graph_handle(&graph, raw_graph));
    MUST(cuh_create_graph_node_handle(&node, raw_node, graph));
    MUST(cuh_create_graph_exec_handle(&exec, graph, &params));

    CUlinkState raw_link = NULL;
    cuh_CuLinkHandle link;
    void *image = NULL;
    size_t size = 0;
    MUST(RAW(cuLinkCreate)(0, NULL, NULL, &raw_link));
    MUST(cuh_create_culink_handle(&link, raw_link));
    MUST(RAW(cuLinkAddData)(raw_link, CU_JIT_INPUT_PTX, (void *)gpu_kernels,
                            strlen(gpu_kernels) + 1, "kernels", 0, NULL, NULL));
    MUST(RAW(cuLinkComplete)(raw_link, &image, &size));

    cuh_LibraryHandle library;
    cuh_KernelHandle kernel;
    MUST(cuh_create_library_handle_from_data(&library, gpu_kernels));
    MUST(cuh_create_kernel_handle(&kernel, library, "store"));
    KEEP(exec);
    KEEP(node);
    KEEP(graph);
    KEEP(link);
    KEEP(kernel);
    KEEP(library);
}

void zoo_fill(Zoo *zoo, cuh_ContextHandle context)
{
    cuh_FileDescriptorHandle descriptor;
    cuh_OpaqueHandle buffer;
    cuh_GreenCtxHandle green = gpu_green_context();
    add_memory(zoo, context);
    add_arrays(zoo, context);
    add_code(zoo);
    MUST(cuh_create_fd_handle(&descriptor, open("/dev/null", O_RDONLY)));
    MUST(cuh_make_opaque_malloc(&buffer, malloc(1)));
    KEEP(green);
    KEEP(descriptor);
    KEEP(buffer);
    MUST(cuh_context_synchronize(context, NULL));
}

void zoo_add_compiler_objects(Zoo *zoo, cuh_ContextHandle context)
{
    (void)context;
    cuh_NvrtcProgramHandle nvrtc_program = new_nvrtc_program();
    cuh_NvvmProgramHandle nvvm_program = new_nvvm_program();
    cuh_NvJitLinkHandle jit_linker = new_jit_linker();
    KEEP(nvrtc_program);
    KEEP(nvvm_program);
    KEEP(jit_linker);
}

void zoo_add_graphics(Zoo *zoo, cuh_ContextHandle context)
{
    cuh_GraphicsResourceHandle resource = graphics_register(graphics_new_buffer());
    cuh_StreamHandle stream;
    MUST(cuh_create_stream_handle(&stream, context, CU_STREAM_NON_BLOCKING, 0, NULL));
    cuh_DevicePtrHandle mapping = graphics_map(resource, stream);
    cuh_release(&stream);
    KEEP(mapping);
    KEEP(resource);
}
