/* The one policy for a release that calls the driver: go where it must run, call, then report. */
#ifndef CUH_CLEANUP_H
#define CUH_CLEANUP_H

#include "capture.h"
#include "life.h"
#include "scope.h"

CUH_BEGIN_HIDDEN

/* One call in one context. */
typedef struct cuh_CleanupStep {
    cuh_CaptureGuard guard;
    CUresult entered;
    CUresult called;
    CUresult marked; /* of marking the free for its pool */
    CUresult restored;
} cuh_CleanupStep;

typedef struct cuh_Cleanup {
    cuh_Place place;
    cuh_CleanupStep wait;
    cuh_CleanupStep call;
    cuh_Outcome outcome;
} cuh_Cleanup;

/* The usual `attempt` of a kind. */
cuh_Outcome cuh_cleanup_attempt(cuh_Box *box);

/* An attempt's two halves, for a release that must leave a table before any hook runs. */
void cuh_cleanup_run(cuh_Box *box, cuh_Cleanup *cleanup);
void cuh_cleanup_report(const cuh_Box *box, const cuh_Cleanup *cleanup);

/* For a kind's `place`. A collector stays out of a green context that its maker may be in. */
cuh_Place cuh_cleanup_place(CUcontext context, const cuh_Box *context_box, uint64_t maker);

/*
 * The same for work on a default stream. Any use of the legacy stream spoils a capture that begins
 * at that moment, so the layer's own thread stays away from it.
 */
cuh_Place cuh_cleanup_place_on(CUstream token, CUcontext context, const cuh_Box *context_box,
                               uint64_t maker);

/*
 * For a kind's `make_call`: the call under the guard, and the same unless its stream is capturing.
 * The second is true if the call became a node.
 */
void cuh_cleanup_call(cuh_Box *box, cuh_CleanupStep *step);
bool cuh_cleanup_call_on_stream(cuh_Box *box, cuh_CleanupStep *step);

/* Destroys a resource just made that cannot be delivered. It switches no context. */
void cuh_cleanup_undo(cuh_Box *box);

/* Reverses one earlier call of a function that has failed, and reports it if that fails too. */
#define CUH_UNDO(name, raw, call)                                                                  \
    do {                                                                                           \
        uintptr_t cuh_undone_raw = (uintptr_t)(raw);                                               \
        cuh_report_status(name, &cuh_undone_raw, call, NULL);                                      \
    } while (0)

/* The same, for a call that would invalidate a stream capture. */
#define CUH_UNDO_GUARDED(name, raw, call)                                                          \
    do {                                                                                           \
        uintptr_t cuh_undone_raw = (uintptr_t)(raw);                                               \
        cuh_CaptureGuard cuh_guard = cuh_capture_relax();                                          \
        CUresult cuh_undone = (call);                                                              \
        cuh_capture_restore(&cuh_guard);                                                           \
        cuh_report_status(name, &cuh_undone_raw, cuh_undone, NULL);                                \
        cuh_capture_report(&cuh_guard, name, &cuh_undone_raw);                                     \
    } while (0)

/* Leaves the scope in which `status` made the resource, and undoes it if that fails. */
static inline CUresult cuh_cleanup_leave_scope(cuh_Box *box, const cuh_Scope *scope,
                                               CUresult status, CUresult *restore_status)
{
    CUresult restored = cuh_scope_leave(scope);
    if (status == CUDA_SUCCESS && restored != CUDA_SUCCESS) {
        cuh_cleanup_undo(box);
    }
    return cuh_scope_conclude(scope, status, restored, restore_status);
}

CUH_END_HIDDEN

#endif
