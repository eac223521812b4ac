/* What comes of a library's statuses. */
#include "api.h"

#include "driver.h"
#include "report.h"
#include "steps.h"

#include <inttypes.h>

CUresult cuh_api_context(CUcontext *context)
{
    *context = NULL;
    bool can_ask = cuh_driver_load() == CUDA_SUCCESS && cuh_driver.CtxGetCurrent != NULL;
    CUresult status = can_ask ? cuh_driver.CtxGetCurrent(context) : CUDA_SUCCESS;
    return status == CUDA_ERROR_NOT_INITIALIZED ? CUDA_SUCCESS : status;
}

CUresult cuh_api_result(const cuh_Api *api, int *library_status, int status)
{
    if (library_status != NULL) {
        *library_status = status;
    }
    if (status == api->success) {
        return CUDA_SUCCESS;
    }
    for (const cuh_ApiStatus *known = api->statuses; known->nearest != CUDA_SUCCESS; known++) {
        if (known->value == status) {
            return known->nearest;
        }
    }
    return CUDA_ERROR_UNKNOWN;
}

static const char *name_of_status(const cuh_Api *api, int status)
{
    bool can_ask = CUH_LOAD(&api->is_loaded, CUH_ACQUIRE) && api->name_status != NULL;
    return can_ask ? ((const char *(*)(int))api->name_status)(status) : NULL;
}

CUH_NEVER_INLINE CUresult cuh_api_report(const cuh_Api *api, const char *function, uintptr_t raw,
                                         int status)
{
    if (status == api->success) {
        return CUDA_SUCCESS;
    }
    const char *name = name_of_status(api, status);
    cuh_report_formatted("%s(0x%" PRIxPTR ") failed with status %d%s%s", function, raw, status,
                         name != NULL ? ": " : "", name != NULL ? name : "");
    return CUH_REPORTED;
}

CUH_NEVER_INLINE CUresult cuh_api_report_no_maker(cuh_LibraryCopy copy, const char *function,
                                                  uintptr_t raw)
{
    cuh_report_formatted(
        "%s(0x%" PRIxPTR ") was skipped and the object leaked, as %s", function, raw,
        copy.has_rivals ? "several copies of its library are loaded and nobody said which "
                          "one made it"
                        : "no copy of its library was found in the process");
    return CUH_REPORTED;
}
