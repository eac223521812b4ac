/* The one policy for a release that calls the driver: go where it must run, call, then report. */
#ifndef CUH_CLEANUP_H
#define CUH_CLEANUP_H

#include "box.h"
#include "capture.h"
#include "scope.h"

CUH_BEGIN_HIDDEN

typedef struct cuh_Cleanup {
    cuh_Place place;
    cuh_Scope scope;
    cuh_CaptureGuard guard;
    CUresult entered;
    CUresult destroyed;
    CUresult restored;
} cuh_Cleanup;

/* The usual `destroy` of a kind. */
void cuh_cleanup(cuh_Box *box);

/* Its two halves, for a release that holds a lock over the first. */
void cuh_cleanup_run(cuh_Box *box, cuh_Cleanup *cleanup);
void cuh_cleanup_report(const cuh_Box *box, const cuh_Cleanup *cleanup);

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
