#include "cleanup.h"

#include "host.h"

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

void cuh_cleanup_call(cuh_Box *box, cuh_CleanupStep *step)
{
    call_guarded(box, cuh_box_kind(box)->call, step);
}

/* Only what a capture made itself may end in it, as a node of its graph. */
static inline CUresult check_capture(const cuh_Box *box, CUstream stream, cuh_Capture *capture)
{
    const cuh_Kind *kind = cuh_box_kind(box);
    CUresult status = cuh_capture_find(capture, stream);
    if (status != CUDA_SUCCESS || !capture->is_open) {
        return status;
    }
    const cuh_MadeIn *made = CUH_MEMBER_AT(cuh_MadeIn, box, kind->capture_offset);
    if (capture->id == 0 || kind->capture_offset == 0 || capture->id != made->id) {
        return CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
    }
    for (size_t i = 0; i < made->use_count && status == CUDA_SUCCESS; i++) {
        status = cuh_fixed_driver.StreamUpdateCaptureDependencies(
            stream, &made->uses[i].node, 1, CU_STREAM_ADD_CAPTURE_DEPENDENCIES);
    }
    return status;
}

bool cuh_cleanup_call_on_stream(cuh_Box *box, cuh_CleanupStep *step)
{
    CUstream stream = cuh_box_kind(box)->stream(box);
    cuh_Capture capture;
    step->called = check_capture(box, stream, &capture);
    if (step->called == CUDA_SUCCESS) {
        cuh_cleanup_call(box, step);
    }
    /* Another thread may have begun a capture since the check. */
    if (step->called == CUDA_ERROR_INVALID_VALUE &&
        cuh_capture_is_why(cuh_capture_refuse(stream))) {
        step->called = CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
    }
    return capture.is_open;
}

cuh_Place cuh_cleanup_place(CUcontext context, const cuh_Box *context_box, uint64_t maker)
{
    CUcontext current = NULL;
    bool may_be_in_use = cuh_box_is_counted(context_box) && cuh_box_kind(context_box)->is_green &&
                         !cuh_box_is_abandoned(context_box);
    bool is_barred = may_be_in_use && (cuh_thread.limits & CUH_WHILE_COLLECTING) &&
                     maker != cuh_thread_number() &&
                     (cuh_driver.CtxGetCurrent(&current) != CUDA_SUCCESS || current != context);
    return (cuh_Place){.context = context, .is_barred = is_barred};
}

cuh_Place cuh_cleanup_place_on(CUstream token, CUcontext context, const cuh_Box *context_box,
                               uint64_t maker)
{
    cuh_Place place = cuh_cleanup_place(context, context_box, maker);
    place.is_barred =
        place.is_barred || (token != CU_STREAM_PER_THREAD && (cuh_thread.limits & CUH_UNATTENDED));
    return place;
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
    if (kind->make_call != NULL) {
        kind->make_call(box, &cleanup->call);
    } else if (kind->stream != NULL) {
        (void)cuh_cleanup_call_on_stream(box, &cleanup->call);
    } else {
        cuh_cleanup_call(box, &cleanup->call);
    }
    leave_step(&scope, &cleanup->call);
}

CUH_NEVER_INLINE static cuh_Outcome outcome_of_failure(const cuh_Box *box, CUresult status)
{
    const cuh_Kind *kind = cuh_box_kind(box);
    bool has_stream = kind->stream != NULL || kind->waits_for_stream || kind->marks_stream;
    if (status == CUDA_ERROR_NOT_PERMITTED) {
        return CUH_DRIVER_FORBIDS_CALLS;
    }
    if (has_stream && cuh_capture_is_why(status)) {
        return CUH_STREAM_IS_CAPTURING;
    }
    /* A deallocation callback that was skipped leaves the device with no hold on its owner. */
    bool holds_nothing = kind->keeps_host_lock && kind->runs_user_code;
    return holds_nothing || cuh_report_is_moot(status) ? CUH_ENDED : CUH_LEAKED;
}

static inline const cuh_CleanupStep *last_step(const cuh_Cleanup *cleanup)
{
    return status_of(&cleanup->wait) != CUDA_SUCCESS ? &cleanup->wait : &cleanup->call;
}

static inline bool has_lost_its_context(const cuh_Box *box)
{
    size_t offset = cuh_box_kind(box)->life_offset;
    return offset != 0 && cuh_life_is_over(CUH_MEMBER_AT(cuh_Life, box, offset));
}

void cuh_cleanup_run(cuh_Box *box, cuh_Cleanup *cleanup)
{
    const cuh_Kind *kind = cuh_box_kind(box);
    /* gcc would clear the whole with a string instruction, which is slow to start. */
    cleanup->wait = cleanup->call = (cuh_CleanupStep){0};
    cleanup->outcome = CUH_ENDED;
    if (has_lost_its_context(box)) {
        return;
    }
    cleanup->place = kind->place != NULL ? kind->place(box) : (cuh_Place){0};
    if (cleanup->place.is_barred) {
        cleanup->outcome = CUH_NEEDS_ANOTHER_THREAD;
        return;
    }
    /* Even bookkeeping calls the driver where it has to switch to a context first. */
    bool must_pause = kind->keeps_host_lock && cleanup->place.context != NULL;
    cuh_HostPause pause = must_pause ? cuh_host_pause() : (cuh_HostPause){NULL};
    run_steps(box, cleanup);
    cuh_host_resume(pause);
    CUresult status = status_of(last_step(cleanup));
    if (status != CUDA_SUCCESS) {
        cleanup->outcome = outcome_of_failure(box, status);
    }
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
    if (!cuh_outcome_is_pending(cleanup->outcome)) {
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
CUH_NEVER_INLINE static cuh_Outcome report_call(const cuh_Box *box, CUresult status)
{
    cuh_Cleanup cleanup = {.call.called = status, .outcome = outcome_of_failure(box, status)};
    cuh_cleanup_report(box, &cleanup);
    return cleanup.outcome;
}

cuh_Outcome cuh_cleanup_attempt(cuh_Box *box)
{
    const cuh_Kind *kind = cuh_box_kind(box);
    if (kind->place != NULL || kind->breaks_capture || kind->stream != NULL) {
        return run_and_report(box);
    }
    /* Events and streams need none of those steps. */
    CUresult status = has_lost_its_context(box) ? CUDA_SUCCESS : kind->call(box);
    return status == CUDA_SUCCESS ? CUH_ENDED : report_call(box, status);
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
    if (status != CUDA_SUCCESS && !cuh_report_is_moot(status)) {
        CUH_STORE(&box->references, CUH_UNDO_FAILED, CUH_RELAXED);
    }
}
