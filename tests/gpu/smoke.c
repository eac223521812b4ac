/* The main families on a real GPU, from a program that links only libcuhandle. */
#include "gpu.h"

#include <stdio.h>

#define SHOW(h) printf("%-8s 0x%llx\n", #h, (unsigned long long)cuh_as_intptr(h))

int main(void)
{
    gpu_require();
    cuh_DriverInfo info = {.size = sizeof info};
    MUST(cuh_driver_info(&info));
    printf("driver %s, version %d, %zu functions missing\n", info.path, info.version,
           info.missing_count);

    cuh_ContextHandle context;
    cuh_StreamHandle stream;
    cuh_EventHandle event;
    cuh_MemoryPoolHandle pool;
    cuh_DevicePtrHandle memory;
    CUmemPoolProps props = gpu_pool_props(CU_MEM_HANDLE_TYPE_NONE);
    MUST(cuh_get_primary_context(&context, 0));
    MUST(cuh_create_stream_handle(&stream, context, CU_STREAM_NON_BLOCKING, 0, NULL));
    MUST(cuh_create_event_handle(&event, context, 0, true, false, false, 0, NULL));
    MUST(cuh_create_mempool_handle(&pool, &props));
    MUST(cuh_deviceptr_alloc_from_pool(&memory, sizeof(int), pool, stream));

    cuh_OpaqueArrayHandle array;
    cuh_TexObjectHandle texture;
    MUST(cuh_create_array_handle(&array, context, &gpu_array_shape, NULL));
    CUDA_RESOURCE_DESC resource = gpu_array_resource(array);
    MUST(cuh_create_tex_object_handle_array(&texture, context, &resource, &gpu_point_sampling,
                                            array, NULL));
    MUST(DRIVER(cuCtxSetCurrent)(cuh_as_cu(context)));
    gpu_fill_array(array, 42);
    MUST(cuh_context_synchronize(context, NULL));

    cuh_KernelHandle kernel = gpu_kernel("fetch_2d");
    cuh_LibraryHandle library = cuh_get_kernel_library(kernel);
    CUgraph captured = NULL;
    MUST(DRIVER(cuStreamBeginCapture)(cuh_as_cu(stream), CU_STREAM_CAPTURE_MODE_GLOBAL));
    MUST(gpu_launch(kernel, cuh_as_cu(stream), (void *[]){&memory.raw, &texture.raw}));
    MUST(DRIVER(cuStreamEndCapture)(cuh_as_cu(stream), &captured));

    cuh_GraphHandle graph;
    cuh_GraphExecHandle exec;
    CUDA_GRAPH_INSTANTIATE_PARAMS params = {0};
    MUST(cuh_create_graph_handle(&graph, captured));
    MUST(cuh_create_graph_exec_handle(&exec, graph, &params));
    MUST(DRIVER(cuGraphLaunch)(cuh_as_cu(exec), cuh_as_cu(stream)));
    MUST(DRIVER(cuEventRecord)(cuh_as_cu(event), cuh_as_cu(stream)));
    MUST(DRIVER(cuEventSynchronize)(cuh_as_cu(event)));
    int value = gpu_read(cuh_as_cu(memory));

#define SHOW_AND_RELEASE(h) (SHOW(h), cuh_release(&(h)))
    SHOW_AND_RELEASE(context);
    SHOW_AND_RELEASE(stream);
    SHOW_AND_RELEASE(event);
    SHOW_AND_RELEASE(pool);
    SHOW_AND_RELEASE(memory);
    SHOW_AND_RELEASE(library);
    SHOW_AND_RELEASE(kernel);
    SHOW_AND_RELEASE(graph);
    SHOW_AND_RELEASE(exec);
    SHOW_AND_RELEASE(array);
    SHOW_AND_RELEASE(texture);
    printf("the graph's kernel read %d from the texture, which holds 42\n", value);
    return value != 42;
}
