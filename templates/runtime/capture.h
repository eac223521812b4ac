/* Keeps a release from invalidating a stream capture in progress on any thread. */
#ifndef CUH_CAPTURE_H
#define CUH_CAPTURE_H

#include <cuhandle.h>

#pragma GCC visibility push(hidden)

typedef struct cuh_CaptureGuard {
    CUstreamCaptureMode previous;
    bool relaxed;
    CUresult status;
} cuh_CaptureGuard;

cuh_CaptureGuard cuh_capture_relax(void);
void cuh_capture_restore(cuh_CaptureGuard *guard);

/* Apart from the two above, because a report must wait until every lock is dropped. */
void cuh_capture_report(const cuh_CaptureGuard *guard);

#pragma GCC visibility pop

#endif
