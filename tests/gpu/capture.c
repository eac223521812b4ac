/* A release never invalidates a capture in progress, on whichever thread it happens. */
#include "graphics.h"
#include "kernels.h"
#include "zoo.h"

#include <pthread.h>

/* Its exit also drops a primary context of its own. */
static void *release_with_own_context(void *handle)
{
    cuh_ContextHandle context;
    MUST(cuh_get_primary_context(&context, 0));
    cuh_release(&context);
    graphics_enter();
    cuh_release((cuh_OpaqueHandle *)handle);
    graphics_leave();
    return NULL;
}

typedef void Filler(Zoo *zoo, cuh_ContextHandle context);

static void drop_during_a_capture(Filler *fill, bool on_another_thread)
{
    Zoo zoo = {0};
    fill(&zoo, primary);
    cuh_StreamHandle stream;
    cuh_DevicePtrHandle result = new_int();
    cuh_KernelHandle kernel = gpu_kernel("store");
    MUST(cuh_create_stream_handle(&stream, primary, CU_STREAM_NON_BLOCKING, 0, NULL));

    MUST(RAW(cuStreamBeginCapture)(cuh_as_cu(stream), CU_STREAM_CAPTURE_MODE_GLOBAL));
    for (size_t i = 0; i < zoo.count; i++) {
        if (on_another_thread) {
            pthread_t thread;
            graphics_leave();
            assert_int_equal(
                pthread_create(&thread, NULL, release_with_own_context, &zoo.handles[i]), 0);
            assert_int_equal(pthread_join(thread, NULL), 0);
            graphics_enter();
        } else {
            cuh_release(&zoo.handles[i]);
        }
        CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
        MUST(RAW(cuStreamIsCapturing)(cuh_as_cu(stream), &status));
        if (status != CU_STREAM_CAPTURE_STATUS_ACTIVE) {
            fail_msg("releasing the %s invalidated the capture", zoo.names[i]);
        }
    }
    CUgraph raw = NULL;
    MUST(gpu_launch(kernel, cuh_as_cu(stream), (void *[]){&result.raw, &(int){21}}));
    MUST(RAW(cuStreamEndCapture)(cuh_as_cu(stream), &raw));

    cuh_GraphHandle graph;
    cuh_GraphExecHandle exec;
    CUDA_GRAPH_INSTANTIATE_PARAMS params = {0};
    MUST(cuh_create_graph_handle(&graph, raw));
    MUST(cuh_create_graph_exec_handle(&exec, graph, &params));
    MUST(RAW(cuGraphLaunch)(cuh_as_cu(exec), NULL));
    assert_int_equal(gpu_read(cuh_as_cu(result)), 21);
    print_message("%zu handles dropped\n", zoo.count);
    cuh_release(&exec);
    cuh_release(&graph);
    cuh_release(&stream);
    cuh_release(&kernel);
    cuh_release(&result);
}

static void drop_on_either_thread(Filler *fill)
{
    print_message("on the capturing thread: ");
    drop_during_a_capture(fill, false);
    print_message("on another thread: ");
    drop_during_a_capture(fill, true);
}

GPU_SCENARIO(driver_objects)
{
    drop_on_either_thread(zoo_fill);
}

GPU_SCENARIO(compiler_objects)
{
    drop_on_either_thread(zoo_add_compiler_objects);
}

GPU_SCENARIO(graphics_resource_and_its_mapping)
{
    drop_on_either_thread(zoo_add_graphics);
}
