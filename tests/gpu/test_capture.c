/* A release never invalidates a capture in progress, on whichever thread it happens. */
#include "gpu_test.h"
#include "graphics.h"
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
    OK(cuh_create_stream_handle(&stream, primary, CU_STREAM_NON_BLOCKING, 0, NULL));

    OK(DRIVER(cuStreamBeginCapture)(cuh_as_cu(stream), CU_STREAM_CAPTURE_MODE_GLOBAL));
    for (size_t i = 0; i < zoo.count; i++) {
        if (on_another_thread) {
            pthread_t thread;
            graphics_leave();
            OK(pthread_create(&thread, NULL, release_with_own_context, &zoo.handles[i]));
            OK(pthread_join(thread, NULL));
            graphics_enter();
        } else {
            cuh_release(&zoo.handles[i]);
        }
        CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
        OK(DRIVER(cuStreamIsCapturing)(cuh_as_cu(stream), &status));
        if (status != CU_STREAM_CAPTURE_STATUS_ACTIVE) {
            fail_msg("releasing the %s invalidated the capture", zoo.names[i]);
        }
    }
    CUgraph raw = NULL;
    OK(gpu_launch(kernel, cuh_as_cu(stream), (void *[]){&result.raw, &(int){21}}));
    OK(DRIVER(cuStreamEndCapture)(cuh_as_cu(stream), &raw));

    cuh_GraphHandle graph;
    cuh_GraphExecHandle exec;
    CUDA_GRAPH_INSTANTIATE_PARAMS params = {0};
    OK(cuh_create_graph_handle(&graph, raw));
    OK(cuh_create_graph_exec_handle(&exec, graph, &params));
    OK(DRIVER(cuGraphLaunch)(cuh_as_cu(exec), NULL));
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

static void driver_objects(void **state)
{
    (void)state;
    drop_on_either_thread(zoo_fill);
}

static void compiler_objects(void **state)
{
    (void)state;
    drop_on_either_thread(zoo_add_compiler_objects);
}

static void graphics_resource_and_its_mapping(void **state)
{
    (void)state;
    drop_on_either_thread(zoo_add_graphics);
}

int main(void)
{
    gpu_require();
    const struct CMUnitTest tests[] = {
        GPU_TEST(driver_objects),
        GPU_TEST(compiler_objects),
        GPU_TEST(graphics_resource_and_its_mapping),
    };
    return cmocka_run_group_tests_name("capture", tests, gpu_set_up, NULL) != 0;
}
