/* The main families together. */
#include "kernels.h"

GPU_SCENARIO(captured_kernel_reads_a_texture_into_pool_memory)
{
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
    MUST(RAW(cuCtxSetCurrent)(cuh_as_cu(context)));
    gpu_fill_array(array, 42);
    MUST(cuh_context_synchronize(context, NULL));

    cuh_KernelHandle kernel = gpu_kernel("fetch_2d");
    cuh_LibraryHandle library = cuh_get_kernel_library(kernel);
    CUgraph captured = NULL;
    MUST(RAW(cuStreamBeginCapture)(cuh_as_cu(stream), CU_STREAM_CAPTURE_MODE_GLOBAL));
    MUST(gpu_launch(kernel, cuh_as_cu(stream), (void *[]){&memory.raw, &texture.raw}));
    MUST(RAW(cuStreamEndCapture)(cuh_as_cu(stream), &captured));

    cuh_GraphHandle graph;
    cuh_GraphExecHandle exec;
    CUDA_GRAPH_INSTANTIATE_PARAMS params = {0};
    MUST(cuh_create_graph_handle(&graph, captured));
    MUST(cuh_create_graph_exec_handle(&exec, graph, &params));
    MUST(RAW(cuGraphLaunch)(cuh_as_cu(exec), cuh_as_cu(stream)));
    MUST(RAW(cuEventRecord)(cuh_as_cu(event), cuh_as_cu(stream)));
    MUST(RAW(cuEventSynchronize)(cuh_as_cu(event)));
    int value = gpu_read(cuh_as_cu(memory));

    cuh_release(&context);
    cuh_release(&stream);
    cuh_release(&event);
    cuh_release(&pool);
    cuh_release(&memory);
    cuh_release(&library);
    cuh_release(&kernel);
    cuh_release(&graph);
    cuh_release(&exec);
    cuh_release(&array);
    cuh_release(&texture);
    assert_int_equal(value, 42);
}
