/* What the contract says must come of the faults in a trial so far. */
#ifndef EXPECTED_H
#define EXPECTED_H

#include "trial.h"

typedef struct Expected {
    CUresult status;
    CUresult restore_status;
    int64_t library_status;
    CUresult reports[MAX_FAULTS];
    size_t report_count;
    bool context_is_lost;
    bool capture_is_lost;
    bool may_leak;
} Expected;

/* An event that was made to fail. */
typedef struct Fault {
    const Event *event;
    CUresult status;
    bool is_librarys;
} Fault;

static inline bool is_among(const char *name, const char *const *names)
{
    while (names != NULL && *names != NULL && strcmp(*names, name) != 0) {
        names++;
    }
    return names != NULL && *names != NULL;
}

static inline void expect_report(Expected *expected, const Fault *fault)
{
    expected->reports[expected->report_count++] = fault->is_librarys ? CUDA_SUCCESS : fault->status;
}

static inline void expect_failed_restoration(Expected *expected, const Fault *fault,
                                             const Subject *subject, const Plan *plan)
{
    expected->context_is_lost = true;
    if (fault->event->in_release || plan->null_restore_status) {
        expect_report(expected, fault);
    } else {
        expected->restore_status = fault->status;
    }
    if (!fault->event->in_release && !subject->irreversible && expected->status == CUDA_SUCCESS) {
        expected->status = fault->status;
    }
}

static inline void expect_failed_call(Expected *expected, const Fault *fault,
                                      const Subject *subject)
{
    if (is_among(fault->event->name, subject->reasonless)) {
        expected->status = subject->null_result;
    } else if (fault->is_librarys) {
        expected->status = CUDA_ERROR_UNKNOWN;
        expected->library_status = (int)fault->status;
    } else {
        expected->status = fault->status;
    }
    if (subject->ends_early) {
        expected->may_leak = true;
        fake_tolerate_orphans();
    }
}

/* The call's first failure is returned. One in an undo or a release is reported, and may leak. */
static inline void expect_fault(Expected *expected, const Fault *fault, const Subject *subject,
                                const Plan *plan)
{
    const Event *event = fault->event;
    bool is_own = is_among(event->name, subject->calls) ||
                  is_among(event->name, NAMES(ALLOCATION, "cuCtxGetCurrent", "cuCtxSetCurrent"));
    if (event->is_restoration) {
        expect_failed_restoration(expected, fault, subject, plan);
    } else if (is_own && !event->in_release && expected->status == CUDA_SUCCESS) {
        expect_failed_call(expected, fault, subject);
    } else if (strcmp(event->name, "cuThreadExchangeStreamCaptureMode") == 0) {
        expect_report(expected, fault);
        expected->capture_is_lost = true;
    } else if (!is_among(event->name, best_effort_calls) ||
               is_among(event->name, subject->reported)) {
        expect_report(expected, fault);
        expected->may_leak = true;
        fake_tolerate_orphans();
    }
}

#endif
/* Template revision 0.4.0 */
