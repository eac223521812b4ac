#include "cleanup.h"

#include "report.h"

#include <inttypes.h>
#include <stdio.h>

static inline void call_guarded(cuh_Box *box, cuh_Cleanup *cleanup)
{
    const cuh_Kind *kind = cuh_box_kind(box);
    if (kind->breaks_capture) {
        cleanup->guard = cuh_capture_relax();
    }
    cleanup->destroyed = kind->call(box);
    cuh_capture_restore(&cleanup->guard);
}

/* No thread can wait for another thread's per-thread stream. */
static bool cannot_wait(const cuh_Box *box, const cuh_Cleanup *cleanup)
{
    return cleanup->place.ordering_lost && cuh_box_kind(box)->waits_for_stream;
}

void cuh_cleanup_run(cuh_Box *box, cuh_Cleanup *cleanup)
{
    const cuh_Kind *kind = cuh_box_kind(box);
    *cleanup = (cuh_Cleanup){0};
    if (!cuh_os_may_call_driver()) {
        return;
    }
    if (kind->place != NULL) {
        cleanup->place = kind->place(box);
    }
    if (cannot_wait(box, cleanup)) {
        return;
    }
    cleanup->entered = cuh_scope_enter(&cleanup->scope, cleanup->place.context);
    if (cleanup->entered == CUDA_SUCCESS) {
        call_guarded(box, cleanup);
        cleanup->restored = cuh_scope_leave(&cleanup->scope);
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

void cuh_cleanup_report(const cuh_Box *box, const cuh_Cleanup *cleanup)
{
    const char *call_name = cuh_box_kind(box)->call_name;
    const uintptr_t *raw = &box->entry.key;
    if (cannot_wait(box, cleanup)) {
        cuh_report_status(call_name, raw, CUDA_ERROR_ILLEGAL_STATE,
                          "was skipped and the resource leaked, as it must wait for another "
                          "thread's per-thread stream");
        return;
    }
    if (cleanup->entered != CUDA_SUCCESS) {
        cuh_report_status(call_name, raw, cleanup->entered,
                          "was skipped and the resource leaked, as its context was out of reach");
        return;
    }
    if (cleanup->destroyed != CUDA_SUCCESS) {
        cuh_report_status(call_name, raw, cleanup->destroyed, NULL);
    } else if (cleanup->place.ordering_lost) {
        report_lost_ordering(call_name, *raw);
    }
    cuh_capture_report(&cleanup->guard, call_name, raw);
    if (cleanup->restored != CUDA_SUCCESS) {
        cuh_report_status(call_name, raw, cleanup->restored,
                          "ran, but cuCtxSetCurrent failed, so the thread's context was not "
                          "restored");
    }
}

/* Flattened, so that the steps that a kind does not need cost a test each and no call. */
CUH_NEVER_INLINE CUH_FLATTEN static void run_and_report(cuh_Box *box)
{
    cuh_Cleanup cleanup;
    cuh_cleanup_run(box, &cleanup);
    cuh_cleanup_report(box, &cleanup);
}

void cuh_cleanup(cuh_Box *box)
{
    const cuh_Kind *kind = cuh_box_kind(box);
    if (kind->place != NULL || kind->breaks_capture || !cuh_os_may_call_driver()) {
        run_and_report(box);
        return;
    }
    /* Events and streams need none of those steps. */
    CUresult status = kind->call(box);
    if (status != CUDA_SUCCESS) {
        cuh_report_status(kind->call_name, &box->entry.key, status, NULL);
    }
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
        cleanup.entered = confirm_current(context);
    }
    if (cleanup.entered == CUDA_SUCCESS) {
        call_guarded(box, &cleanup);
    }
    cuh_cleanup_report(box, &cleanup);
}
