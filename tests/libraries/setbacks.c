/* What leases and plans do when a call fails, and where they make their own calls. */
#include "recording_host.h"
#include "scenario.h"

#include "fake.h"

#include <string.h>

#define CUFFT_C2C 0x29

static void take_report(CUresult status, const char *words)
{
    assert_int_equal(recording.report_count, 1);
    assert_int_equal(recording.reports[0].status, status);
    assert_non_null(strstr(recording.reports[0].text, words));
    recording = (Recording){0};
}

static cuh_CublasHandle acquire(cuh_ContextHandle context, cuh_StreamHandle stream)
{
    cuh_CublasHandle blas;
    MUST(cuh_acquire_cublas_handle(&blas, context, stream, NULL, NULL));
    return blas;
}

static cuh_CufftPlanHandle new_plan(cuh_ContextHandle context, cuh_StreamHandle stream)
{
    cuh_CufftPlanHandle plan;
    MUST(cuh_create_cufft_plan_1d(&plan, context, stream, 64, CUFFT_C2C, 1, NULL, NULL));
    return plan;
}

FAKE_SCENARIO(handle_that_its_graph_cannot_take_is_not_lent)
{
    cuh_StreamHandle stream = new_stream(CU_STREAM_NON_BLOCKING);
    cuh_CublasHandle blas;
    begin_capture(stream.raw);
    FAKE(fake_fail_function)("cuUserObjectCreate", CUDA_ERROR_UNKNOWN);
    assert_int_equal(cuh_acquire_cublas_handle(&blas, primary, stream, NULL, NULL),
                     CUDA_ERROR_UNKNOWN);
    assert_non_null(end_capture(stream.raw));
}

FAKE_SCENARIO(graph_takes_a_handle_once_however_often_its_capture_acquires)
{
    cuh_StreamHandle stream = new_stream(CU_STREAM_NON_BLOCKING);
    begin_capture(stream.raw);
    for (int use = 0; use < 3; use++) {
        cuh_CublasHandle blas = acquire(primary, stream);
        cuh_release(&blas);
    }
    assert_non_null(end_capture(stream.raw));
    assert_int_equal(FAKE(fake_call_count)("cuUserObjectCreate"), 1);
}

FAKE_SCENARIO(handle_whose_work_cannot_be_followed_is_never_lent_again)
{
    cuh_StreamHandle stream = new_stream(CU_STREAM_NON_BLOCKING);
    cuh_CublasHandle blas = acquire(primary, stream);
    void *raw = blas.raw;
    FAKE(fake_fail_function)("cuEventRecord", CUDA_ERROR_UNKNOWN);
    cuh_release(&blas);
    take_report(CUDA_ERROR_UNKNOWN, "failed");
    cuh_retry_deferred_cleanup();
    assert_ptr_not_equal(acquire(primary, stream).raw, raw);
}

FAKE_SCENARIO(plan_that_its_graph_cannot_take_leaks_with_a_report)
{
    cuh_StreamHandle stream = new_stream(CU_STREAM_NON_BLOCKING);
    cuh_CufftPlanHandle plan = new_plan(primary, stream);
    begin_capture(stream.raw);
    FAKE(fake_fail_function)("cuUserObjectCreate", CUDA_ERROR_UNKNOWN);
    host_lock_is_held = true;
    cuh_release(&plan);
    assert_true(host_lock_is_held);
    take_report(CUDA_ERROR_UNKNOWN, "its graph could not take it");
    assert_non_null(end_capture(stream.raw));
    cuh_retry_deferred_cleanup();
    assert_int_equal(FAKE(fake_call_count)("cufftDestroy"), 0);
}

static const char *watched_call;
static FakeCall last_watched;
static CUcontext context_of_watched;

static CUresult note_watched(const FakeCall *call)
{
    if (strcmp(call->name, watched_call) == 0) {
        last_watched = *call;
        context_of_watched = FAKE(fake_current_context)();
    }
    return CUDA_SUCCESS;
}

static void watch(const char *call)
{
    watched_call = call;
    FAKE(fake_intercept)(note_watched, NULL);
}

FAKE_SCENARIO(thread_follows_a_handles_work_on_its_own_per_thread_stream)
{
    cuh_CublasHandle blas = acquire(primary, cuh_get_per_thread_stream());
    watch("cuEventRecord");
    cuh_release(&blas);
    assert_ptr_equal(last_watched.arguments[1], CU_STREAM_PER_THREAD);
}

FAKE_SCENARIO(spare_is_destroyed_in_its_context)
{
    cuh_CublasHandle blas = acquire(primary, cuh_get_legacy_stream());
    cuh_release(&blas);
    device_set_context(NULL);
    watch("cublasDestroy_v2");
    cuh_destroy_library_spares(primary);
    assert_ptr_equal(context_of_watched, primary.raw);
}

/* Only work holds it after this, so its release has to go to the context for its stream. */
static cuh_CublasHandle kept_by_work_on_the_legacy_stream(void)
{
    device_set_context(primary.raw);
    cuh_CublasHandle blas = acquire(primary, cuh_get_legacy_stream());
    keep(cuh_get_legacy_stream(), cuh_as_opaque(blas));
    device_set_context(NULL);
    return blas;
}

FAKE_SCENARIO(release_of_a_kept_handle_leaves_the_thread_as_it_was_or_reports_that_it_could_not)
{
    cuh_CublasHandle blas = kept_by_work_on_the_legacy_stream();
    host_lock_is_held = true;
    cuh_release(&blas);
    assert_true(host_lock_is_held && device_current_context() == NULL);

    blas = kept_by_work_on_the_legacy_stream();
    FAKE(fake_fail_nth)("cuCtxSetCurrent", 2, CUDA_ERROR_UNKNOWN);
    cuh_release(&blas);
    take_report(CUDA_ERROR_UNKNOWN, "context was not restored");
}

static cuh_StreamHandle stream_of_a_new_context(cuh_ContextHandle *own)
{
    cuh_StreamHandle stream;
    MUST(cuh_create_context_handle(own, 0, 0));
    MUST(cuh_create_stream_handle(&stream, *own, CU_STREAM_NON_BLOCKING, 0, NULL));
    return stream;
}

static void assert_ends_at_its_release(cuh_ContextHandle own)
{
    uintptr_t raw = (uintptr_t)own.raw;
    cuh_release(&own);
    assert_false(FAKE(fake_is_alive)(raw));
}

FAKE_SCENARIO(owned_context_ends_at_its_release_although_work_keeps_a_handle_of_it)
{
    cuh_ContextHandle own;
    cuh_StreamHandle stream = stream_of_a_new_context(&own);
    cuh_CublasHandle blas = acquire(own, stream);
    keep(stream, cuh_as_opaque(blas));
    cuh_release(&blas);
    cuh_release(&stream);
    assert_ends_at_its_release(own);
}

FAKE_SCENARIO(owned_context_ends_at_its_release_after_the_graph_that_took_a_plan_of_it)
{
    cuh_ContextHandle own;
    cuh_StreamHandle stream = stream_of_a_new_context(&own);
    cuh_CufftPlanHandle plan = new_plan(own, stream);
    begin_capture(stream.raw);
    cuh_release(&plan);
    FAKE(fake_hold_callbacks)(true);
    MUST(RAW(cuGraphDestroy)(end_capture(stream.raw)));
    FAKE(fake_run_callbacks)();
    cuh_release(&stream);
    assert_ends_at_its_release(own);
}
