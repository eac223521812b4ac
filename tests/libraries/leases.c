/* When a library's handle is handed out again. These hold on the fake driver and on a GPU. */
#include "recording_host.h"
#include "scenario.h"

#include <pthread.h>

#define THREADS 8
#define ROUNDS 200

static cuh_CublasHandle acquire(cuh_StreamHandle stream)
{
    cuh_CublasHandle blas;
    MUST(cuh_acquire_cublas_handle(&blas, primary, stream, NULL, NULL));
    return blas;
}

/* Acquires and releases one, and tells which it was. */
static void *next_on(cuh_StreamHandle stream)
{
    cuh_CublasHandle blas = acquire(stream);
    void *raw = blas.raw;
    cuh_release(&blas);
    return raw;
}

/* Making a handle can wait for the device, so any that a closed gate will meet must exist before.
 */
static void make_two_spares(cuh_StreamHandle stream)
{
    cuh_CublasHandle first = acquire(stream), second = acquire(stream);
    cuh_release(&first);
    cuh_release(&second);
    device_finish();
}

/* The driver ends a graph's user objects on a thread of its own. */
static void await_end_of(CUgraph graph, cuh_StreamHandle stream, size_t uses_of_stream)
{
    MUST(RAW(cuGraphDestroy)(graph));
    while (cuh_use_count(stream) > uses_of_stream) {
        cuh_retry_deferred_cleanup();
    }
    device_finish();
}

SCENARIO(spare_goes_to_its_own_stream_at_once_and_to_another_after_its_work)
{
    cuh_StreamHandle busy = new_stream(CU_STREAM_NON_BLOCKING),
                     other = new_stream(CU_STREAM_NON_BLOCKING);
    make_two_spares(other);
    Gate *gate = close_gate(busy.raw);
    void *first = next_on(busy);
    assert_ptr_equal(next_on(busy), first);
    cuh_CublasHandle second = acquire(other);
    assert_ptr_not_equal(second.raw, first);
    open_gate(gate);
    device_finish();
    assert_ptr_equal(next_on(other), first);
}

SCENARIO(handle_that_is_acquired_in_a_capture_is_the_graphs_until_that_ends)
{
    cuh_StreamHandle stream = new_stream(CU_STREAM_NON_BLOCKING);
    begin_capture(stream.raw);
    cuh_CublasHandle blas = acquire(stream);
    void *captured = blas.raw;
    CUgraph graph = end_capture(stream.raw);
    cuh_release(&blas);
    device_finish();
    blas = acquire(stream);
    assert_ptr_not_equal(blas.raw, captured);
    await_end_of(graph, stream, 2);
    assert_ptr_equal(next_on(stream), captured);
}

SCENARIO(handle_that_is_released_in_a_capture_is_the_graphs_until_that_ends)
{
    cuh_StreamHandle stream = new_stream(CU_STREAM_NON_BLOCKING),
                     other = new_stream(CU_STREAM_NON_BLOCKING);
    cuh_CublasHandle blas = acquire(stream);
    void *captured = blas.raw;
    begin_capture(stream.raw);
    cuh_release(&blas);
    CUgraph graph = end_capture(stream.raw);
    blas = acquire(stream);
    assert_ptr_not_equal(blas.raw, captured);
    await_end_of(graph, stream, 2);
    assert_ptr_equal(next_on(other), captured);
}

SCENARIO(one_capture_needs_one_handle_however_often_it_acquires)
{
    cuh_StreamHandle stream = new_stream(CU_STREAM_NON_BLOCKING);
    begin_capture(stream.raw);
    void *first = next_on(stream);
    for (int i = 0; i < 10; i++) {
        assert_ptr_equal(next_on(stream), first);
    }
    await_end_of(end_capture(stream.raw), stream, 1);
    assert_ptr_equal(next_on(stream), first);
}

SCENARIO(capture_does_not_get_a_spare_whose_work_is_still_running)
{
    cuh_StreamHandle stream = new_stream(CU_STREAM_NON_BLOCKING),
                     other = new_stream(CU_STREAM_NON_BLOCKING);
    make_two_spares(other);
    Gate *gate = close_gate(stream.raw);
    void *running = next_on(stream);
    begin_capture(stream.raw);
    assert_ptr_not_equal(next_on(stream), running);
    end_capture(stream.raw);
    open_gate(gate);
}

SCENARIO(release_neither_waits_nor_breaks_another_streams_capture)
{
    cuh_StreamHandle stream = new_stream(CU_STREAM_NON_BLOCKING);
    cuh_CublasHandle blas = acquire(stream);
    cuh_CublasLtHandle light;
    cuh_CusolverHandle solver;
    cuh_CusparseHandle sparse;
    cuh_CudnnHandle dnn;
    MUST(cuh_acquire_cublaslt_handle(&light, primary, stream, NULL, NULL));
    MUST(cuh_acquire_cusolver_handle(&solver, primary, stream, NULL, NULL));
    MUST(cuh_acquire_cusparse_handle(&sparse, primary, stream, NULL, NULL));
    MUST(cuh_acquire_cudnn_handle(&dnn, primary, stream, NULL, NULL));
    device_begin_capture();
    Gate *gate = close_gate(stream.raw);
    cuh_release(&blas);
    cuh_release(&light);
    cuh_release(&solver);
    cuh_release(&sparse);
    cuh_release(&dnn);
    open_gate(gate);
    assert_true(device_end_capture());
    assert_int_equal(cuh_use_count(stream), 1);
}

SCENARIO(workspace_lives_until_the_work_of_its_handle_is_done)
{
    cuh_StreamHandle stream = new_stream(CU_STREAM_NON_BLOCKING);
    cuh_DevicePtrHandle workspace;
    cuh_CublasHandle blas;
    MUST(cuh_deviceptr_alloc(&workspace, primary, SAMPLE_SIZE, NULL));
    MUST(cuh_acquire_cublas_handle_with_workspace(&blas, primary, stream, workspace, SAMPLE_SIZE,
                                                  NULL, NULL));
    Gate *gate = close_gate(stream.raw);
    cuh_release(&workspace);
    cuh_release(&blas);
    cuh_retry_deferred_cleanup();
    assert_int_equal(count_listed("DevicePtrHandle", NULL), 1);
    open_gate(gate);
    device_finish();
    cuh_retry_deferred_cleanup();
    assert_int_equal(count_listed("DevicePtrHandle", NULL), 0);
}

static size_t calls_of(const char *function)
{
    return ((size_t(*)(const char *))(uintptr_t)device_symbol("fake_call_count"))(function);
}

static size_t free_memory(void)
{
    size_t available = 0;
    MUST(RAW(cuMemGetInfo)(&available, &(size_t){0}));
    return available;
}

SCENARIO(spares_go_by_a_call_and_before_their_context)
{
    cuh_ContextHandle own;
    cuh_CublasHandle blas;
    next_on(cuh_get_legacy_stream());
    size_t with_a_spare = free_memory();
    cuh_destroy_library_spares(primary);
    assert_true(free_memory() > with_a_spare);

    MUST(cuh_create_context_handle(&own, 0, 0));
    MUST(cuh_acquire_cublas_handle(&blas, own, cuh_get_legacy_stream(), NULL, NULL));
    cuh_release(&own);
    assert_int_equal(count_listed("ContextHandle", NULL), 2);
    cuh_release(&blas);
    assert_int_equal(count_listed("ContextHandle", NULL), 1);
    assert_true(!device_is_fake() || calls_of("cublasDestroy_v2") == 2);
}

SCENARIO(program_can_start_again_after_a_reset)
{
    next_on(cuh_get_legacy_stream());
    cuh_release(&primary);
    cuh_prepare_for_reset();
    MUST(RAW(cuDevicePrimaryCtxReset)(0));
    MUST(cuh_get_primary_context(&primary, 0));
    next_on(cuh_get_legacy_stream());
    cuh_destroy_library_spares(primary);
}

SCENARIO(borrowed_context_and_foreign_stream_are_refused)
{
    cuh_ContextHandle own;
    cuh_StreamHandle foreign;
    cuh_CublasHandle blas;
    CUcontext raw = NULL;
    MUST(DRIVER(cuCtxCreate, 12050)(&raw, NULL, 0, 0));
    assert_int_equal(cuh_acquire_cublas_handle(&blas, cuh_create_context_handle_ref(raw),
                                               cuh_get_legacy_stream(), NULL, NULL),
                     CUDA_ERROR_INVALID_CONTEXT);
    MUST(cuh_create_context_handle(&own, 0, 0));
    MUST(cuh_create_stream_handle(&foreign, own, 0, 0, NULL));
    assert_int_equal(cuh_acquire_cublas_handle(&blas, primary, foreign, NULL, NULL),
                     CUDA_ERROR_INVALID_CONTEXT);
}

SCENARIO(status_of_a_library_comes_beside_the_nearest_result)
{
    cuh_CufftPlanHandle plan;
    int status = 0;
    if (device_is_fake()) {
        void (*fail_next)(const char *, int) =
            (void (*)(const char *, int))(uintptr_t)device_symbol("fake_fail_function");
        fail_next("cufftPlan1d", 8);
    }
    assert_int_equal(cuh_create_cufft_plan_1d(&plan, primary, cuh_get_legacy_stream(), 0, 0x29, 1,
                                              &status, NULL),
                     CUDA_ERROR_INVALID_VALUE);
    assert_int_equal(status, 8); /* CUFFT_INVALID_SIZE, for a CUFFT_C2C of no length */
}

static _Atomic(void *) in_use[THREADS];

static void *acquire_again_and_again(void *slot)
{
    cuh_ContextHandle context;
    cuh_StreamHandle stream = new_stream(CU_STREAM_NON_BLOCKING);
    MUST(cuh_get_primary_context(&context, 0));
    for (int round = 0; round < ROUNDS; round++) {
        cuh_CublasHandle blas;
        MUST(cuh_acquire_cublas_handle(&blas, context, stream, NULL, NULL));
        *(_Atomic(void *) *)slot = blas.raw;
        for (int i = 0; i < THREADS; i++) {
            assert_true((void *)&in_use[i] == slot || in_use[i] != blas.raw);
        }
        *(_Atomic(void *) *)slot = NULL;
        cuh_release(&blas);
    }
    cuh_release(&stream);
    cuh_release(&context);
    return NULL;
}

SCENARIO(no_two_threads_hold_one_handle)
{
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        assert_int_equal(
            pthread_create(&threads[i], NULL, acquire_again_and_again, (void *)&in_use[i]), 0);
    }
    for (int i = 0; i < THREADS; i++) {
        assert_int_equal(pthread_join(threads[i], NULL), 0);
    }
}

SCENARIO(captures_own_workspace_gets_its_free_node)
{
    cuh_StreamHandle stream = new_stream(CU_STREAM_NON_BLOCKING);
    cuh_CublasHandle blas;
    CUgraphExec exec = NULL;
    next_on(stream);
    device_finish();
    begin_capture(stream.raw);
    cuh_DevicePtrHandle workspace = new_pool_memory((cuh_MemoryPoolHandle){0}, stream);
    MUST(cuh_acquire_cublas_handle_with_workspace(&blas, primary, stream, workspace, SAMPLE_SIZE,
                                                  NULL, NULL));
    MUST(RAW(cuMemsetD8Async)(workspace.raw, 0, SAMPLE_SIZE, stream.raw));
    cuh_release(&workspace);
    cuh_release(&blas);
    MUST(RAW(cuGraphInstantiate)(&exec, end_capture(stream.raw), 0));
    for (int launch = 0; launch < 3; launch++) {
        MUST(RAW(cuGraphLaunch)(exec, stream.raw));
    }
    device_finish();
}

static void *acquire_on_own_stream(void *blas)
{
    device_set_context(primary.raw);
    *(cuh_CublasHandle *)blas = acquire(cuh_get_per_thread_stream());
    return NULL;
}

SCENARIO(short_threads_leave_one_handle_between_them)
{
    void *first = NULL;
    for (int thread = 0; thread < 24; thread++) {
        cuh_CublasHandle blas;
        on_another_thread(acquire_on_own_stream, &blas);
        first = first != NULL ? first : blas.raw;
        assert_ptr_equal(blas.raw, first);
        cuh_release(&blas);
        device_finish();
    }
}

static void *leave_a_spare(void *unused)
{
    MUST(cuh_get_primary_context(&primary, 0));
    next_on(cuh_get_legacy_stream());
    MUST(cuh_context_synchronize(primary, NULL));
    cuh_release(&primary);
    MUST(RAW(cuStreamBeginCapture)(device_stream(), CU_STREAM_CAPTURE_MODE_RELAXED));
    return unused;
}

SCENARIO(exit_of_the_last_thread_with_a_context_spoils_no_capture)
{
    device_enter();
    device_stream();
    cuh_release(&primary);
    cuh_prepare_for_reset();
    on_another_thread(leave_a_spare, NULL);
    end_capture(device_stream());
    assert_int_equal(count_listed("ContextHandle", "spares"), 1);
    cuh_prepare_for_reset();
    assert_int_equal(count_listed("ContextHandle", NULL), 0);
}

SCENARIO(spare_from_before_a_reset_is_neither_lent_nor_destroyed)
{
    next_on(cuh_get_legacy_stream());
    MUST(cuh_context_synchronize(primary, NULL));
    MUST(RAW(cuDevicePrimaryCtxReset)(0));
    cuh_release(&primary);
    MUST(cuh_get_primary_context(&primary, 0));
    next_on(cuh_get_legacy_stream());
    cuh_destroy_library_spares(primary);
    assert_true(!device_is_fake() ||
                (calls_of("cublasCreate_v2") == 2 && calls_of("cublasDestroy_v2") == 1));
}

SCENARIO(factory_that_lacks_memory_takes_that_of_spares)
{
    cuh_DevicePtrHandle memory;
    next_on(cuh_get_legacy_stream());
    size_t with_a_spare = free_memory();
    assert_int_equal(cuh_deviceptr_alloc(&memory, primary, (size_t)1 << 50, NULL),
                     CUDA_ERROR_OUT_OF_MEMORY);
    assert_true(free_memory() > with_a_spare);
}

SCENARIO(acquire_asks_little_beside_many_busy_handles)
{
    size_t busy = device_is_fake() ? 1000 : 0; /* on a GPU they would need most of its memory */
    cuh_StreamHandle first = new_stream(CU_STREAM_NON_BLOCKING);
    cuh_EventHandle blocked;
    next_on(first);
    MUST(cuh_acquire_event_handle(&blocked, primary, NULL));
    Gate *gate = close_gate(first.raw);
    MUST(RAW(cuEventRecord)(blocked.raw, first.raw));
    for (size_t i = 0; i < busy; i++) {
        cuh_StreamHandle stream = new_stream(CU_STREAM_NON_BLOCKING);
        MUST(RAW(cuStreamWaitEvent)(stream.raw, blocked.raw, 0));
        next_on(stream);
    }
    if (busy > 0) {
        cuh_StreamHandle stream = new_stream(CU_STREAM_NON_BLOCKING);
        size_t before = calls_of(NULL);
        next_on(stream);
        assert_in_range(calls_of(NULL) - before, 1, 100);
    }
    open_gate(gate);
}
