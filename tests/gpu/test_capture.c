/* A release never invalidates a capture in progress, on whichever thread it happens. */
#include "gpu_test.h"
#include "zoo.h"

#include <pthread.h>

static void *release(void *handle)
{
    cuh_release((cuh_OpaqueHandle *)handle);
    return NULL;
}

/* Its exit also drops a primary context of its own. */
static void *release_with_own_context(void *handle)
{
    cuh_ContextHandle context;
    MUST(cuh_get_primary_context(&context, 0));
    cuh_release(&context);
    return release(handle);
}

static void drop_every_family_during_a_capture(bool on_another_thread)
{
    Zoo zoo = {0};
    cuh_StreamHandle stream;
    cuh_DevicePtrHandle result = new_int();
    cuh_KernelHandle kernel = gpu_kernel("store");
    zoo_fill(&zoo, primary);
    OK(cuh_create_stream_handle(&stream, primary, CU_STREAM_NON_BLOCKING, 0, NULL));

    OK(DRIVER(cuStreamBeginCapture)(cuh_as_cu(stream), CU_STREAM_CAPTURE_MODE_GLOBAL));
    for (size_t i = 0; i < zoo.count; i++) {
        if (on_another_thread) {
            pthread_t thread;
            OK(pthread_create(&thread, NULL, release_with_own_context, &zoo.handles[i]));
            OK(pthread_join(thread, NULL));
        } else {
            release(&zoo.handles[i]);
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

static void on_the_capturing_thread(void **state)
{
    (void)state;
    drop_every_family_during_a_capture(false);
}

static void on_another_thread(void **state)
{
    (void)state;
    drop_every_family_during_a_capture(true);
}

int main(void)
{
    gpu_require();
    const struct CMUnitTest tests[] = {
        GPU_TEST(on_the_capturing_thread),
        GPU_TEST(on_another_thread),
    };
    return cmocka_run_group_tests_name("capture", tests, gpu_set_up, NULL) != 0;
}
