/* Listing the handles that are alive, to find a leak. cuhandle.h includes this. */
#ifndef CUH_TRACKING_API_H
#define CUH_TRACKING_API_H

#include "cuhandle_compiler.h"

#include <cuda.h>

#ifdef __cplusplus
extern "C" {
#endif

/** It lasts only for the visit, and may gain members at its end. Its strings last for good. */
typedef struct cuh_LiveHandle {
    size_t size;          /**< sizeof(cuh_LiveHandle) */
    const char *type;     /**< such as "StreamHandle" */
    const char *function; /**< the one that made it, without the prefix */
    uintptr_t raw;
    size_t bytes; /**< zero where it has no size */
    bool is_root; /**< something other than a listed handle holds a reference to it */
    const struct cuh_LiveHandle *const *keepers; /**< the handles that keep it alive */
    size_t keeper_count;
    const char *stack; /**< where it was made, a line for each caller; or else null */
    const char
        *pending; /**< why it is there, if its release is pending or work keeps it; or null */
} cuh_LiveHandle;

/** Tracks each handle that is made from now on. CUHANDLE_TRACK does so from the start. */
CUH_API void cuh_track_handles(bool with_stacks);

/**
 * Calls `visit`, with no lock held, for each tracked handle that is alive. Roots come first.
 * Without tracking it gives CUDA_ERROR_NOT_PERMITTED, so that no test passes by mistake.
 */
CUH_API CUH_CHECK_RESULT CUresult cuh_visit_live_handles(void (*visit)(const cuh_LiveHandle *handle,
                                                                       void *data),
                                                         void *data);

/** Writes the same list to stderr, with repeats counted. */
CUH_API CUH_CHECK_RESULT CUresult cuh_print_live_handles(void);

#ifdef __cplusplus
}
#endif

#endif
/* Template revision 0.4.0 */
