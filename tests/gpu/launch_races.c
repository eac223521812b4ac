/*
 * Releases beside another thread's launches of an exec. Driver 580 fails such a launch, or crashes
 * in it, if the releasing thread synchronizes the same stream or frees on it.
 */
#include "scenario.h"

#include "runtime/steps.h"

#include <pthread.h>
#include <stdlib.h>

#define LAUNCHES_BESIDE_WAITS 50000
#define LAUNCHES_BESIDE_FREES 10000
#define FREES_FOR_A_LAUNCH 4
#define LONGEST_SPIN_BEFORE_A_LAUNCH 40000
#define LONGEST_SPIN_BEFORE_A_FREE 1000

static cuh_StreamHandle launching;
static atomic_bool must_stop;
static _Atomic(cuh_DevicePtrHandle *) handed_over;

/* With `is_raw` the exec has the keep's user object, as the layer's own execs do not. */
static cuh_GraphExecHandle new_exec_of_a_kernel(bool is_raw)
{
    cuh_LibraryHandle library;
    cuh_KernelHandle kernel;
    cuh_GraphHandle graph;
    cuh_GraphExecHandle exec = {0};
    void *arguments[] = {&(uint64_t){0}};
    MUST(cuh_load_library_from_data(&library, sample_ptx));
    MUST(cuh_create_kernel_handle(&kernel, library, "pause"));
    begin_capture(launching.raw);
    MUST(RAW(cuLaunchKernel)((CUfunction)kernel.raw, 1, 1, 1, 1, 1, 1, 0, launching.raw, arguments,
                             NULL));
    keep(launching, cuh_as_opaque(kernel));
    MUST(cuh_create_graph_handle(&graph, end_capture(launching.raw)));
    MUST(is_raw ? RAW(cuGraphInstantiate)(&exec.raw, graph.raw, 0)
                : cuh_create_graph_exec_handle(&exec, graph, &(CUDA_GRAPH_INSTANTIATE_PARAMS){0}));
    return exec;
}

static void spin(int longest)
{
    static _Thread_local unsigned seed;
    for (volatile int left = rand_r(&seed) % longest; left > 0; left--) {
    }
}

/* The race needs a stream that has run dry without the launching thread waiting for it. */
static void let_the_stream_run_dry(void)
{
    spin(LONGEST_SPIN_BEFORE_A_LAUNCH);
}

static pthread_t start(void *(*function)(void *))
{
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, function, NULL), 0);
    return thread;
}

static void stop(pthread_t thread)
{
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

static void *synchronize_over_and_over(void *unused)
{
    while (!must_stop) {
        MUST(RAW(cuStreamSynchronize)(launching.raw));
    }
    return unused;
}

static void launch_beside(void *(*waiting)(void *), bool is_raw)
{
    launching = new_stream(CU_STREAM_NON_BLOCKING);
    cuh_GraphExecHandle exec = new_exec_of_a_kernel(is_raw);
    pthread_t waiter = start(waiting);
    for (int launch = 0; launch < LAUNCHES_BESIDE_WAITS; launch++) {
        MUST(RAW(cuGraphLaunch)(exec.raw, launching.raw));
        let_the_stream_run_dry();
    }
    stop(waiter);
}

GPU_SCENARIO(wait_of_a_release_spares_another_threads_launch)
{
    launch_beside(wait_over_and_over, true);
}

GPU_SCENARIO(exec_with_owners_launches_beside_the_programs_own_wait)
{
    launch_beside(synchronize_over_and_over, false);
}

static void *release_what_is_handed_over(void *unused)
{
    device_set_context(primary.raw);
    while (!must_stop) {
        cuh_DevicePtrHandle *memory = handed_over;
        if (memory != NULL) {
            for (size_t i = 0; i < FREES_FOR_A_LAUNCH; i++) {
                spin(LONGEST_SPIN_BEFORE_A_FREE);
                cuh_release(&memory[i]);
            }
            handed_over = NULL;
        }
    }
    return unused;
}

/* Frees at random moments seldom meet a launch, so each batch is handed over just before one. */
static void launch_beside_frees(cuh_MemoryPoolHandle pool)
{
    launching = new_stream(CU_STREAM_NON_BLOCKING);
    cuh_GraphExecHandle exec = new_exec_of_a_kernel(true);
    pthread_t releaser = start(release_what_is_handed_over);
    for (int launch = 0; launch < LAUNCHES_BESIDE_FREES; launch++) {
        static cuh_DevicePtrHandle memory[FREES_FOR_A_LAUNCH];
        for (size_t i = 0; i < FREES_FOR_A_LAUNCH; i++) {
            memory[i] = new_pool_memory(pool, launching);
        }
        let_the_stream_run_dry();
        handed_over = memory;
        MUST(RAW(cuGraphLaunch)(exec.raw, launching.raw));
        while (handed_over != NULL) {
        }
    }
    stop(releaser);
}

GPU_SCENARIO(free_of_a_release_spares_another_threads_launch)
{
    launch_beside_frees((cuh_MemoryPoolHandle){0});
}

GPU_SCENARIO(free_into_an_owned_pool_spares_another_threads_launch)
{
    launch_beside_frees(new_pool());
}
