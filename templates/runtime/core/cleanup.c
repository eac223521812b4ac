#include "cleanup.h"

#include "layer.h"

#ifdef CUH_HAS_USER_OBJECT
#include "user_object.h"
#endif

#include <inttypes.h>
#include <stdio.h>

static inline CUresult status_of(const cuh_CleanupStep *step)
{
    return step->entered != CUDA_SUCCESS ? step->entered : step->called;
}

static inline void call_guarded(cuh_Box *box, CUresult (*call)(cuh_Box *), cuh_CleanupStep *step)
{
    if (cuh_box_kind(box)->breaks_capture) {
        step->guard = cuh_capture_relax();
    }
    step->called = call(box);
    cuh_capture_restore(&step->guard);
}

static inline bool is_about_a_capture(CUresult status)
{
    return status == CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED ||
           status == CUDA_ERROR_STREAM_CAPTURE_IMPLICIT;
}

/* Only what a capture made itself may end in it, as a node of its graph. */
static inline CUresult check_capture(const cuh_Box *box, CUstream stream, cuh_Capture *capture)
{
    const cuh_Kind *kind = cuh_box_kind(box);
    CUresult status = cuh_capture_find(capture, stream);
    if (status != CUDA_SUCCESS || !capture->is_open) {
        return status;
    }
    bool is_its_own = capture->id != 0 && kind->capture_offset != 0 &&
                      capture->id == *CUH_MEMBER_AT(cuuint64_t, box, kind->capture_offset);
    return is_its_own ? CUDA_SUCCESS : CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
}

static inline void call_on_stream(cuh_Box *box, cuh_CleanupStep *step, bool is_captured)
{
    const cuh_Kind *kind = cuh_box_kind(box);
    call_guarded(box, kind->call, step);
    /* Another thread may have begun a capture since the check. */
    if (step->called == CUDA_ERROR_INVALID_VALUE &&
        is_about_a_capture(check_capture(box, kind->stream(box), &(cuh_Capture){0}))) {
        step->called = CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
    }
#ifdef CUH_HAS_POOL_FREES
    if (step->called == CUDA_SUCCESS && kind->pool_offset != 0 && !is_captured) {
        cuh_Box *pool = *CUH_MEMBER_AT(cuh_Box *, box, kind->pool_offset);
        CUresult restored = CUDA_SUCCESS;
        step->marked = cuh_pool_mark_free(pool, kind->stream(box), &restored);
        step->restored = restored != CUDA_SUCCESS ? restored : step->restored;
    }
#else
    (void)is_captured;
#endif
}

/*
 * Driver 580 crashes if one thread frees on a stream while another launches a graph there that
 * holds a user object. So another thread's memory is freed on a side stream, if one can be had.
 */
static inline bool free_on_a_side_stream(cuh_Box *box, cuh_CleanupStep *step)
{
#if defined(CUH_HAS_USER_OBJECT) && defined(CUH_HAS_DEVICEPTR)
    size_t offset = cuh_box_kind(box)->free_stream_offset;
    cuh_DeallocationStream *recorded = CUH_MEMBER_AT(cuh_DeallocationStream, box, offset);
    if (CUH_LOAD(&cuh_user_object_count, CUH_RELAXED) == 0 || offset == 0 ||
        recorded->recorder == cuh_os_thread()) {
        return false;
    }
    CUstream stream = recorded->handle.raw;
    CUresult restored = CUDA_SUCCESS;
    CUstream side = cuh_side_stream_for(stream, &restored);
    step->restored = restored;
    if (side != NULL) {
        recorded->handle.raw = side;
        call_on_stream(box, step, false);
        recorded->handle.raw = stream;
        (void)cuh_driver.StreamDestroy(side);
    }
    return side != NULL;
#else
    (void)box, (void)step;
    return false;
#endif
}

static inline void call_in_stream_order(cuh_Box *box, CUstream stream, cuh_CleanupStep *step)
{
    cuh_Capture capture;
    step->called = check_capture(box, stream, &capture);
    if (step->called == CUDA_SUCCESS && (capture.is_open || !free_on_a_side_stream(box, step))) {
        call_on_stream(box, step, capture.is_open);
    }
}

/* In a callback the driver lets a thread wait for a stream, for ever, but refuses this question. */
static inline CUresult enter_step(cuh_Scope *scope, const cuh_Kind *kind, CUcontext context)
{
    CUresult status = cuh_scope_enter(scope, context);
    bool must_ask = context == NULL && kind->waits_for_stream && cuh_driver.CtxGetCurrent != NULL;
    return must_ask ? cuh_driver.CtxGetCurrent(&context) : status;
}

static inline void leave_step(const cuh_Scope *scope, cuh_CleanupStep *step)
{
    CUresult restored = cuh_scope_leave(scope);
    step->restored = scope->switched ? restored : step->restored;
}

static inline void run_steps(cuh_Box *box, cuh_Cleanup *cleanup)
{
    const cuh_Kind *kind = cuh_box_kind(box);
    cuh_Scope scope;
    if (kind->wait != NULL) {
        cleanup->wait.entered = enter_step(&scope, kind, cleanup->place.context_of_wait);
        if (cleanup->wait.entered == CUDA_SUCCESS) {
            call_guarded(box, kind->wait, &cleanup->wait);
            leave_step(&scope, &cleanup->wait);
        }
        if (status_of(&cleanup->wait) != CUDA_SUCCESS) {
            return;
        }
    }
    cleanup->call.entered = enter_step(&scope, kind, cleanup->place.context);
    if (cleanup->call.entered != CUDA_SUCCESS) {
        return;
    }
    if (kind->stream != NULL) {
        call_in_stream_order(box, kind->stream(box), &cleanup->call);
    } else {
        call_guarded(box, kind->call, &cleanup->call);
    }
    leave_step(&scope, &cleanup->call);
}

CUH_NEVER_INLINE static cuh_Outcome outcome_of_failure(const cuh_Box *box, CUcontext context,
                                                       CUresult status)
{
    const cuh_Kind *kind = cuh_box_kind(box);
    bool has_stream = kind->stream != NULL || kind->waits_for_stream || kind->marks_stream;
    if (status == CUDA_ERROR_NOT_PERMITTED) {
        return CUH_DRIVER_FORBIDS_CALLS;
    }
    if (has_stream && is_about_a_capture(status)) {
        return CUH_STREAM_IS_CAPTURING;
    }
    if (has_stream && context == NULL && status == CUDA_ERROR_INVALID_CONTEXT &&
        (cuh_ending_limits() & CUH_WHILE_COLLECTING)) {
        return CUH_NO_CONTEXT_IS_CURRENT;
    }
    /* A deallocation callback that was skipped leaves the device with no hold on its owner. */
    bool holds_nothing = kind->keeps_host_lock && kind->runs_user_code;
    return holds_nothing || cuh_ending_is_moot_after(status) ? CUH_ENDED : CUH_LEAKED;
}

/* No thread can wait for another thread's per-thread stream. */
static inline bool cannot_wait(const cuh_Box *box, const cuh_Cleanup *cleanup)
{
    return cleanup->place.ordering_lost && cuh_box_kind(box)->waits_for_stream;
}

static inline const cuh_CleanupStep *last_step(const cuh_Cleanup *cleanup)
{
    return status_of(&cleanup->wait) != CUDA_SUCCESS ? &cleanup->wait : &cleanup->call;
}

void cuh_cleanup_run(cuh_Box *box, cuh_Cleanup *cleanup)
{
    const cuh_Kind *kind = cuh_box_kind(box);
    /* gcc would clear the whole with a string instruction, which is slow to start. */
    cleanup->wait = cleanup->call = (cuh_CleanupStep){0};
    cleanup->outcome = CUH_ENDED;
    cleanup->place = kind->place != NULL ? kind->place(box) : (cuh_Place){0};
    if (cannot_wait(box, cleanup)) {
        cleanup->outcome = CUH_LEAKED;
        return;
    }
    run_steps(box, cleanup);
    CUresult status = status_of(last_step(cleanup));
    if (status != CUDA_SUCCESS) {
        cleanup->outcome = outcome_of_failure(box, cleanup->place.context, status);
    }
}

CUH_NEVER_INLINE static void report_lost_ordering(const char *call_name, uintptr_t raw)
{
    char text[CUH_REPORT_SIZE];
    snprintf(text, sizeof text,
             "%s(0x%" PRIxPTR ") ran on another thread than the one whose per-thread stream was "
             "recorded, so its ordering is lost",
             call_name, raw);
    cuh_report_text(text);
}

static inline void report_result(const char *call_name, const uintptr_t *raw,
                                 const cuh_Cleanup *cleanup)
{
    const cuh_CleanupStep *step = last_step(cleanup);
    if (step->entered != CUDA_SUCCESS) {
        cuh_report_status(call_name, raw, step->entered,
                          "was skipped and the resource leaked, as its context was out of reach");
    } else if (step->called != CUDA_SUCCESS) {
        cuh_report_status(call_name, raw, step->called, NULL);
    } else if (step->marked != CUDA_SUCCESS) {
        cuh_report_status(call_name, raw, step->marked,
                          "was queued, but its pool will leak, as no event could be put behind it");
    } else if (cleanup->place.ordering_lost) {
        report_lost_ordering(call_name, *raw);
    }
}

static inline void report_surroundings(const char *call_name, const uintptr_t *raw,
                                       const cuh_CleanupStep *step)
{
    cuh_capture_report(&step->guard, call_name, raw);
    if (step->restored != CUDA_SUCCESS) {
        cuh_report_status(call_name, raw, step->restored,
                          "ran, but cuCtxSetCurrent failed, so the thread's context was not "
                          "restored");
    }
}

void cuh_cleanup_report(const cuh_Box *box, const cuh_Cleanup *cleanup)
{
    const char *call_name = cuh_box_kind(box)->call_name;
    const uintptr_t *raw = &box->entry.key;
    if (cannot_wait(box, cleanup)) {
        cuh_report_status(call_name, raw, CUDA_ERROR_ILLEGAL_STATE,
                          "was skipped and the resource leaked, as it must wait for another "
                          "thread's per-thread stream");
    } else if (!cuh_outcome_is_postponed(cleanup->outcome)) {
        report_result(call_name, raw, cleanup);
    }
    report_surroundings(call_name, raw, &cleanup->wait);
    report_surroundings(call_name, raw, &cleanup->call);
}

/* Flattened, so that the steps that a kind does not need cost a test each and no call. */
CUH_NEVER_INLINE CUH_FLATTEN static cuh_Outcome run_and_report(cuh_Box *box)
{
    cuh_Cleanup cleanup;
    cuh_cleanup_run(box, &cleanup);
    cuh_cleanup_report(box, &cleanup);
    return cleanup.outcome;
}

/* For a release that was only one call, in the caller's context, and met a fault. */
CUH_NEVER_INLINE static cuh_Outcome report_call(const cuh_Box *box, cuh_CleanupStep step)
{
    cuh_Outcome outcome =
        step.called == CUDA_SUCCESS ? CUH_ENDED : outcome_of_failure(box, NULL, step.called);
    cuh_cleanup_report(box, &(cuh_Cleanup){.call = step, .outcome = outcome});
    return outcome;
}

cuh_Outcome cuh_cleanup_attempt(cuh_Box *box)
{
    const cuh_Kind *kind = cuh_box_kind(box);
    if (kind->place != NULL || kind->breaks_capture || kind->stream != NULL) {
        return run_and_report(box);
    }
    /* Events and streams need none of those steps. */
    CUresult status = kind->call(box);
    return status == CUDA_SUCCESS ? CUH_ENDED
                                  : report_call(box, (cuh_CleanupStep){.called = status});
}

CUH_FLATTEN cuh_Outcome cuh_cleanup_attempt_free(cuh_Box *box)
{
    CUstream stream = cuh_box_kind(box)->stream(box);
    if (stream == NULL || stream == CU_STREAM_LEGACY || stream == CU_STREAM_PER_THREAD) {
        return run_and_report(box);
    }
    cuh_CleanupStep step = {0};
    call_in_stream_order(box, stream, &step);
    bool is_clean = step.called == CUDA_SUCCESS && step.marked == CUDA_SUCCESS &&
                    step.restored == CUDA_SUCCESS && step.guard.status == CUDA_SUCCESS;
    return is_clean ? CUH_ENDED : report_call(box, step);
}

void cuh_cleanup(cuh_Box *box)
{
    cuh_Cleanup cleanup;
    cuh_cleanup_run(box, &cleanup);
    cleanup.outcome = CUH_LEAKED;
    cuh_cleanup_report(box, &cleanup);
}

/* A raw value that means something only in its context could name another object elsewhere. */
static CUresult confirm_current(CUcontext context)
{
    CUcontext current = NULL;
    CUresult status = cuh_driver.CtxGetCurrent(&current);
    return status == CUDA_SUCCESS && current != context ? CUDA_ERROR_INVALID_CONTEXT : status;
}

void cuh_cleanup_undo(cuh_Box *box)
{
    const cuh_Kind *kind = cuh_box_kind(box);
    if (kind->call == NULL) {
        if (kind->destroy != NULL) {
            kind->destroy(box);
        }
        return;
    }
    cuh_Cleanup cleanup = {0};
    CUcontext context = kind->place != NULL ? kind->place(box).context : NULL;
    if (context != NULL) {
        cleanup.call.entered = confirm_current(context);
    }
    if (cleanup.call.entered == CUDA_SUCCESS) {
        call_guarded(box, kind->call, &cleanup.call);
    }
    cuh_cleanup_report(box, &cleanup);
    CUresult status = status_of(&cleanup.call);
    if (status != CUDA_SUCCESS && !cuh_ending_is_moot_after(status)) {
        CUH_STORE(&box->references, CUH_UNDO_FAILED, CUH_RELAXED);
    }
}
