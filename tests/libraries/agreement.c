/* Where a family must make up for what its library does. These hold on the fake and on a GPU. */
#include "recording_host.h"
#include "scenario.h"

#include "fake.h"

#include <pthread.h>
#include <string.h>
#include <unistd.h>

#define CUFFT_C2C 0x29
#define CURAND_DEFAULT 100
#define INDEX_32I 2
#define NCCL_INTERNAL_ERROR 3

static cuh_CufftPlanHandle new_plan(cuh_StreamHandle stream)
{
    cuh_CufftPlanHandle plan;
    MUST(cuh_create_cufft_plan_1d(&plan, primary, stream, 64, CUFFT_C2C, 1, NULL, NULL));
    return plan;
}

/* The driver ends a graph's user objects on a thread of its own. */
static void await_end_of(CUgraph graph, const char *type)
{
    MUST(RAW(cuGraphDestroy)(graph));
    while (count_listed(type, NULL) > 0) {
        cuh_retry_deferred_cleanup();
    }
}

SCENARIO(plan_and_generator_are_refused_on_a_capturing_stream_which_stays_valid)
{
    cuh_StreamHandle stream = new_stream(CU_STREAM_NON_BLOCKING);
    cuh_CufftPlanHandle plan;
    cuh_CurandGeneratorHandle generator;
    begin_capture(stream.raw);
    assert_int_equal(cuh_create_cufft_plan_1d(&plan, primary, stream, 64, CUFFT_C2C, 1, NULL, NULL),
                     CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
    assert_int_equal(
        cuh_create_curand_generator(&generator, primary, stream, CURAND_DEFAULT, NULL, NULL),
        CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
    assert_non_null(end_capture(stream.raw));
}

SCENARIO(objects_that_are_released_in_a_capture_are_the_graphs_until_that_ends)
{
    cuh_StreamHandle stream = new_stream(CU_STREAM_NON_BLOCKING);
    cuh_CufftPlanHandle plan = new_plan(stream);
    cuh_CurandGeneratorHandle generator;
    MUST(cuh_create_curand_generator(&generator, primary, stream, CURAND_DEFAULT, NULL, NULL));
    begin_capture(stream.raw);
    cuh_release(&plan);
    cuh_release(&generator);
    CUgraph graph = end_capture(stream.raw);
    cuh_retry_deferred_cleanup();
    assert_int_equal(count_listed("CufftPlanHandle", "captured work"), 1);
    assert_int_equal(count_listed("CurandGeneratorHandle", "captured work"), 1);
    await_end_of(graph, "CufftPlanHandle");
}

SCENARIO(plan_that_earlier_work_keeps_is_the_graphs_too)
{
    cuh_StreamHandle stream = new_stream(CU_STREAM_NON_BLOCKING);
    cuh_CufftPlanHandle plan = new_plan(stream);
    keep(stream, cuh_as_opaque(plan));
    begin_capture(stream.raw);
    cuh_release(&plan);
    CUgraph graph = end_capture(stream.raw);
    device_finish();
    cuh_retry_deferred_cleanup();
    assert_int_equal(count_listed("CufftPlanHandle", NULL), 1);
    await_end_of(graph, "CufftPlanHandle");
}

SCENARIO(plan_that_is_released_outside_a_capture_ends_at_once)
{
    cuh_CufftPlanHandle plan = new_plan(new_stream(CU_STREAM_NON_BLOCKING));
    cuh_release(&plan);
    assert_int_equal(count_listed("CufftPlanHandle", NULL), 0);
}

SCENARIO(matrix_without_entries_needs_no_arrays)
{
    cuh_DevicePtrHandle offsets, none = {0};
    cuh_CusparseSpMatHandle matrix;
    MUST(cuh_deviceptr_alloc(&offsets, primary, SAMPLE_SIZE, NULL));
    MUST(cuh_create_cusparse_csr(&matrix, 2, 2, 0, offsets, none, none, INDEX_32I, INDEX_32I, 0, 0,
                                 NULL));
    cuh_release(&matrix);
    MUST(cuh_create_cusparse_csr(&matrix, 0, 0, 0, none, none, none, INDEX_32I, INDEX_32I, 0, 0,
                                 NULL));
    cuh_release(&matrix);
}

/* The rest need a library that misbehaves to order, so real_agreement.c has their forms for a GPU.
 */

static void leave_released_memory(void)
{
    cuh_DevicePtrHandle memory = new_staging_buffer();
    keep(new_stream(CU_STREAM_NON_BLOCKING), cuh_as_opaque(memory));
    cuh_release(&memory);
}

FAKE_SCENARIO(internal_error_of_a_create_is_a_reason_to_collect_and_try_again)
{
    cuh_StreamHandle stream = new_stream(CU_STREAM_NON_BLOCKING);
    cuh_CusolverHandle solver;
    cuh_CudnnHandle dnn;
    leave_released_memory();
    FAKE(fake_fail_function)("cufftPlan1d", 5);
    new_plan(stream);
    leave_released_memory();
    FAKE(fake_fail_function)("cusolverDnCreate", 7);
    MUST(cuh_acquire_cusolver_handle(&solver, primary, stream, NULL, NULL));
    leave_released_memory();
    FAKE(fake_fail_function)("cudnnCreate", 4000);
    MUST(cuh_acquire_cudnn_handle(&dnn, primary, stream, NULL, NULL));
}

FAKE_SCENARIO(reused_cusolver_handle_gets_the_settings_of_13_2_back)
{
    cuh_CusolverHandle solver;
    for (int use = 0; use < 2; use++) {
        MUST(cuh_acquire_cusolver_handle(&solver, primary, cuh_get_legacy_stream(), NULL, NULL));
        cuh_release(&solver);
    }
    assert_int_equal(FAKE(fake_call_count)("cusolverDnSetEmulationSpecialValuesSupport"), 1);
    assert_int_equal(FAKE(fake_call_count)("cusolverDnSetFixedPointEmulationMantissaControl"), 1);
    assert_int_equal(FAKE(fake_call_count)("cusolverDnSetFixedPointEmulationMaxMantissaBitCount"),
                     1);
    assert_int_equal(FAKE(fake_call_count)("cusolverDnSetFixedPointEmulationMantissaBitOffset"), 1);
}

static cuh_NcclCommHandle new_communicator(cuh_ContextHandle context)
{
    static const char id[128];
    cuh_NcclCommHandle comm;
    MUST(cuh_create_nccl_comm(&comm, context, 1, (const void *)id, 0, NULL, NULL));
    return comm;
}

static CUresult leave_another_context_current(const FakeCall *call)
{
    if (strncmp(call->name, "nccl", strlen("nccl")) == 0) {
        FAKE(fake_set_current_context)((CUcontext)FAKE(fake_new)("CUcontext"));
    }
    return CUDA_SUCCESS;
}

FAKE_SCENARIO(context_that_a_library_changes_is_put_back)
{
    FAKE(fake_intercept)(NULL, leave_another_context_current);
    for (int has_context = 1; has_context >= 0; has_context--) {
        CUcontext callers = has_context ? primary.raw : NULL;
        device_set_context(callers);
        cuh_NcclCommHandle comm = new_communicator(primary);
        assert_ptr_equal(device_current_context(), callers);
        cuh_release(&comm);
        assert_ptr_equal(device_current_context(), callers);
    }
}

FAKE_SCENARIO(communicator_lives_in_the_primary_context_whichever_was_given)
{
    cuh_ContextHandle own;
    MUST(cuh_create_context_handle(&own, 0, 0));
    size_t uses = cuh_use_count(primary);
    cuh_NcclCommHandle comm = new_communicator(own);
    assert_int_equal(cuh_use_count(primary), uses + 1);
    assert_int_equal(cuh_use_count(own), 1);
    MUST(RAW(cuDevicePrimaryCtxReset)(0));
    cuh_release(&comm);
    assert_int_equal(FAKE(fake_call_count)("ncclCommDestroy"), 0);
}

static CUresult return_at_once_from_a_destroy(const FakeCall *call)
{
    return strcmp(call->name, "ncclCommDestroy") == 0 ? FAKE_SKIP : CUDA_SUCCESS;
}

static void note_that_it_ran(void *has_run)
{
    *(atomic_bool *)has_run = true;
}

FAKE_SCENARIO(release_of_a_communicator_waits_although_its_destroy_does_not)
{
    static atomic_bool has_run;
    cuh_NcclCommHandle comm = new_communicator(primary);
    FAKE(fake_intercept)(return_at_once_from_a_destroy, NULL);
    device_keep_busy(device_stream());
    MUST(RAW(cuLaunchHostFunc)(device_stream(), note_that_it_ran, &has_run));
    assert_false(has_run);
    cuh_release(&comm);
    assert_true(has_run);
}

static atomic_bool graph_has_gone;
static CUresult result_of_the_abort;

static CUresult abort_only_after_the_graph(const FakeCall *call)
{
    while (strcmp(call->name, "ncclCommAbort") == 0 && !graph_has_gone) {
        usleep(1000);
    }
    return strcmp(call->name, "ncclCommAbort") == 0 ? result_of_the_abort : CUDA_SUCCESS;
}

/* Gives whether the communicator is alive once the abort has finished. */
static bool abort_behind_a_graph(void)
{
    cuh_NcclCommHandle comm = new_communicator(primary);
    uintptr_t raw = (uintptr_t)comm.raw;
    FAKE(fake_intercept)(abort_only_after_the_graph, NULL);
    MUST(cuh_abort_nccl_comm(comm, NULL));
    cuh_release(&comm);
    assert_true(FAKE(fake_is_alive)(raw));
    graph_has_gone = true;
    while (count_listed("NcclCommHandle", NULL) > 0) {
        usleep(1000);
    }
    return FAKE(fake_is_alive)(raw);
}

FAKE_SCENARIO(abort_returns_while_a_graph_holds_it_up_and_finishes_later)
{
    assert_false(abort_behind_a_graph());
}

FAKE_SCENARIO(abort_that_fails_after_its_caller_has_gone_on_is_reported)
{
    result_of_the_abort = (CUresult)NCCL_INTERNAL_ERROR;
    assert_true(abort_behind_a_graph());
    assert_non_null(strstr(recording.reports[0].text, "an early end"));
    recording = (Recording){0};
}

static void assert_abort_gives_the_librarys_status(void)
{
    int status = 0;
    cuh_NcclCommHandle comm = new_communicator(primary);
    FAKE(fake_fail_function)("ncclCommAbort", (CUresult)NCCL_INTERNAL_ERROR);
    assert_int_not_equal(cuh_abort_nccl_comm(comm, &status), CUDA_SUCCESS);
    assert_int_equal(status, NCCL_INTERNAL_ERROR);
    cuh_release(&comm);
    assert_int_equal(count_listed("NcclCommHandle", NULL), 0);
}

FAKE_SCENARIO(abort_that_returns_soon_gives_its_status_even_where_no_thread_can_start)
{
    pthread_attr_t too_large;
    assert_abort_gives_the_librarys_status();
    assert_int_equal(pthread_attr_init(&too_large), 0);
    assert_int_equal(pthread_attr_setstacksize(&too_large, (size_t)1 << 60), 0);
    assert_int_equal(pthread_setattr_default_np(&too_large), 0);
    assert_abort_gives_the_librarys_status();
}
