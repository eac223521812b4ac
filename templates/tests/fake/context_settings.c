/* What a context lets a program set and read back. None of it changes how the fake behaves. */
#include "functions.h"

#include <stdlib.h>

#define API_VERSION 3020
#define LIMIT_COUNT 9

typedef struct ContextSettings {
    size_t limits[LIMIT_COUNT];
    CUfunc_cache cache;
} ContextSettings;

/* By CUlimit, from an H100 with driver 580. */
static const ContextSettings first_settings = {
    .limits = {1024, 8650752, 8388608, 0, 2048, 64, 9830400, 232448, 0}};

static FakeObject *current_context(void)
{
    fake_need_context();
    return fake_call_failed() ? NULL : fake_use("CUcontext", (uintptr_t)fake_current_context());
}

/* After a failure, what it gives belongs to no context. */
static ContextSettings *current_settings(void)
{
    static ContextSettings of_nobody;
    FakeObject *context = current_context();
    if (context != NULL && context->description == NULL) {
        context->description = fake_copy(&first_settings, sizeof first_settings);
    }
    return context != NULL ? context->description : &of_nobody;
}

static bool has_limit(CUlimit limit)
{
    return (unsigned)limit < LIMIT_COUNT && limit != CU_LIMIT_DEV_RUNTIME_SYNC_DEPTH;
}

CUresult builtin_cuCtxGetLimit(size_t *value, CUlimit limit)
{
    return has_limit(limit) ? FAKE_ANSWER(value, current_settings()->limits[limit])
                            : CUDA_ERROR_UNSUPPORTED_LIMIT;
}

CUresult builtin_cuCtxSetLimit(CUlimit limit, size_t value)
{
    return has_limit(limit) ? FAKE_ANSWER(&current_settings()->limits[limit], value)
                            : CUDA_ERROR_UNSUPPORTED_LIMIT;
}

CUresult builtin_cuCtxGetCacheConfig(CUfunc_cache *cache)
{
    return FAKE_ANSWER(cache, current_settings()->cache);
}

CUresult builtin_cuCtxSetCacheConfig(CUfunc_cache cache)
{
    current_settings()->cache = cache;
    return CUDA_SUCCESS;
}

CUresult builtin_cuCtxGetFlags(unsigned int *flags)
{
    const FakeObject *context = current_context();
    return context != NULL ? FAKE_ANSWER(flags, context->flags) : CUDA_ERROR_INVALID_CONTEXT;
}

CUresult builtin_cuCtxSetFlags(unsigned int flags)
{
    FakeObject *context = current_context();
    return context != NULL ? FAKE_ANSWER(&context->flags, flags) : CUDA_ERROR_INVALID_CONTEXT;
}

CUresult builtin_cuCtxGetApiVersion(CUcontext context, unsigned int *version)
{
    (void)(context != NULL || current_context());
    return FAKE_ANSWER(version, API_VERSION);
}
