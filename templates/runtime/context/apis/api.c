/* What comes of a library's statuses. */
#include "api.h"

#include "report.h"
#include "scope.h"
#include "steps.h"

#include <inttypes.h>

CUresult cuh_api_context(CUcontext *context)
{
    *context = NULL;
    bool can_ask = cuh_driver_load() == CUDA_SUCCESS && cuh_driver.CtxGetCurrent != NULL;
    CUresult status = can_ask ? cuh_driver.CtxGetCurrent(context) : CUDA_SUCCESS;
    return status == CUDA_ERROR_NOT_INITIALIZED ? CUDA_SUCCESS : status;
}

void cuh_api_restore_context(CUcontext noted)
{
    if (cuh_context_now() != noted) {
        cuh_scope_report(&(cuh_Scope){.previous = noted}, cuh_driver.CtxSetCurrent(noted));
    }
}

static bool has_failed(const cuh_Api *api, int64_t status)
{
    return api->fails_if_negative ? status < 0 : status != api->success;
}

CUresult cuh_api_wide_result(const cuh_Api *api, int64_t *library_status, int64_t status)
{
    bool is_null = status == CUH_API_GAVE_NULL && api->null_result != CUDA_SUCCESS;
    if (library_status != NULL) {
        *library_status = is_null ? api->success : status;
    }
    if (is_null || !has_failed(api, status)) {
        return is_null ? api->null_result : CUDA_SUCCESS;
    }
    for (const cuh_ApiStatus *known = api->statuses; known->nearest != CUDA_SUCCESS; known++) {
        if (known->value == status) {
            return known->nearest;
        }
    }
    return CUDA_ERROR_UNKNOWN;
}

CUresult cuh_api_result(const cuh_Api *api, int *library_status, int64_t status)
{
    int64_t code = 0;
    CUresult result = cuh_api_wide_result(api, &code, status);
    if (library_status != NULL) {
        *library_status = (int)code;
    }
    return result;
}

static const char *name_of_status(const cuh_Api *api, int64_t status)
{
    cuh_Function name = CUH_LOAD(&api->is_loaded, CUH_ACQUIRE) ? api->name_status : NULL;
    return name == NULL           ? NULL
           : api->has_wide_status ? ((const char *(*)(int64_t))name)(status)
                                  : ((const char *(*)(int))name)((int)status);
}

CUH_NEVER_INLINE CUresult cuh_api_report(const cuh_Api *api, const char *function, uintptr_t raw,
                                         int64_t status)
{
    if (!has_failed(api, status)) {
        return CUDA_SUCCESS;
    }
    const char *name = name_of_status(api, status);
    cuh_report_formatted("%s(0x%" PRIxPTR ") failed with status %" PRId64 "%s%s", function, raw,
                         status, name != NULL ? ": " : "", name != NULL ? name : "");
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
