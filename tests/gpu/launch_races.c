/*
 * Releases beside another thread's launches of an exec. Driver 580 fails such a launch, or crashes
 * in it, if the releasing thread synchronizes the same stream or frees on it.
 */
#include "scenario.h"

#include "runtime/steps.h"

#include <pthread.h>
#include <stdlib.h>

#define LAUNCHES 50000
#define BATCH 16
#define LONGEST_SPIN 40000

static cuh_StreamHandle launching;
static cuh_MemoryPoolHandle pool;
static atomic_bool must_stop;

static cuh_GraphExecHandle new_exec_of_a_kernel(void)
{
    cuh_LibraryHandle library;
    cuh_KernelHandle kernel;
    cuh_GraphHandle graph;
    cuh_GraphExecHandle exec;
    void *arguments[] = {&(uint64_t){0}};
    MUST(cuh_load_library_from_data(&library, sample_ptx));
    MUST(cuh_create_kernel_handle(&kernel, library, "pause"));
    begin_capture(launching.raw);
    MUST(RAW(cuLaunchKernel)((CUfunction)kernel.raw, 1, 1, 1, 1, 1, 1, 0, launching.raw, arguments,
                             NULL));
    MUST(cuh_create_graph_handle(&graph, end_capture(launching.raw)));
    MUST(cuh_create_graph_exec_handle(&exec, graph, &(CUDA_GRAPH_INSTANTIATE_PARAMS){0}));
    return exec;
}

static void launch_beside(void *(*other)(void *))
{
    launching = new_stream(CU_STREAM_NON_BLOCKING);
    cuh_GraphExecHandle exec = new_exec_of_a_kernel();
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, other, NULL), 0);
    unsigned seed = 0;
    for (int launch = 0; launch < LAUNCHES; launch++) {
        MUST(RAW(cuGraphLaunch)(exec.raw, launching.raw));
        /* The race needs a stream that has run dry without this thread waiting for it. */
        for (volatile int spin = rand_r(&seed) % LONGEST_SPIN; spin > 0; spin--) {
        }
    }
    must_stop = true;
    assert_int_equal(pthread_join(thread, NULL), 0);
}

/* A mapping's release waits like this, but is too slow to meet a launch often. */
static void *wait_over_and_over(void *unused)
{
    while (!must_stop) {
        MUST(cuh_wait_for_stream(launching.raw));
    }
    return unused;
}

GPU_SCENARIO(wait_of_a_release_spares_another_threads_launch)
{
    launch_beside(wait_over_and_over);
}

static void *release_all(void *memory)
{
    for (size_t i = 0; i < BATCH; i++) {
        cuh_release((cuh_DevicePtrHandle *)memory + i);
    }
    return NULL;
}

static void *free_over_and_over(void *unused)
{
    device_set_context(primary.raw);
    while (!must_stop) {
        cuh_DevicePtrHandle memory[BATCH];
        for (size_t i = 0; i < BATCH; i++) {
            memory[i] = new_pool_memory(pool, launching);
        }
        on_another_thread(release_all, memory);
    }
    return unused;
}

GPU_SCENARIO(free_of_a_release_spares_another_threads_launch)
{
    launch_beside(free_over_and_over);
}

GPU_SCENARIO(free_into_an_owned_pool_spares_another_threads_launch)
{
    pool = new_pool();
    launch_beside(free_over_and_over);
}
