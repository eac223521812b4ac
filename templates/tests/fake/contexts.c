/* Each thread's stack of contexts, and primary and green contexts. */
#include "functions.h"

#define MAX_DEPTH 64

static _Thread_local CUcontext stack[MAX_DEPTH];
static _Thread_local size_t depth;

static struct Primary {
    FakeObject *context;
    size_t retains;
} primaries[FAKE_DEVICE_COUNT];

CUcontext fake_current_context(void)
{
    return depth > 0 ? stack[depth - 1] : NULL;
}

/* It replaces the top of the stack, and null pops that. */
void fake_set_current_context(CUcontext context)
{
    depth -= depth > 0;
    if (context != NULL) {
        fake_push_context(context);
    }
}

void fake_push_context(CUcontext context)
{
    if (depth == MAX_DEPTH) {
        fake_violation("more than %d contexts are pushed", MAX_DEPTH);
    } else {
        stack[depth++] = context;
    }
}

/* A destroyed context leaves the stack of the thread that destroys it. A primary one stays. */
void fake_forget_context(CUcontext context)
{
    if (((FakeObject *)context)->resource == &resource_context &&
        fake_current_context() == context) {
        depth--;
    }
}

void fake_reset_contexts(void)
{
    depth = 0;
}

void fake_need_context(void)
{
    if (fake_current_context() == NULL) {
        fake_refuse(CUDA_ERROR_INVALID_CONTEXT);
    } else if (((FakeObject *)fake_current_context())->is_reset) {
        fake_refuse(CUDA_ERROR_CONTEXT_IS_DESTROYED);
    }
}

CUresult builtin_cuCtxGetCurrent(CUcontext *context)
{
    FAKE_GIVE(context, fake_current_context());
    return CUDA_SUCCESS;
}

CUresult builtin_cuCtxSetCurrent(CUcontext context)
{
    fake_set_current_context(context);
    return CUDA_SUCCESS;
}

CUresult builtin_cuCtxPushCurrent(CUcontext context)
{
    if (context == NULL) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    fake_push_context(context);
    return CUDA_SUCCESS;
}

CUresult builtin_cuCtxPopCurrent(CUcontext *context)
{
    fake_need_context();
    FAKE_GIVE(context, fake_current_context());
    fake_set_current_context(NULL);
    return CUDA_SUCCESS;
}

CUresult builtin_cuCtxGetDevice(CUdevice *device)
{
    const FakeObject *context = fake_use("CUcontext", (uintptr_t)fake_current_context());
    FAKE_GIVE(device, context->resource == &resource_primary_context ? (CUdevice)context->key : 0);
    return CUDA_SUCCESS;
}

static void forget_primary(FakeObject *context)
{
    primaries[context->key] = (struct Primary){0};
}

CUresult builtin_cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device)
{
    if (fake_check_device(device) != CUDA_SUCCESS) {
        return CUDA_ERROR_INVALID_DEVICE;
    }
    struct Primary *primary = &primaries[device];
    if (primary->retains++ == 0) {
        primary->context = (FakeObject *)fake_create("CUcontext", false, 0, 0);
        primary->context->resource = &resource_primary_context;
        primary->context->key = (uintptr_t)device;
        primary->context->on_destroy = forget_primary;
    }
    if (primary->context->is_reset) {
        primary->context->is_reset = false;
        primary->context->serial = fake_next_serial();
    }
    *context = (CUcontext)primary->context;
    return CUDA_SUCCESS;
}

CUresult builtin_cuDevicePrimaryCtxRelease(CUdevice device)
{
    if (fake_check_device(device) != CUDA_SUCCESS || primaries[device].retains == 0) {
        fake_violation("the primary context of device %d is not retained", device);
        return CUDA_SUCCESS;
    }
    if (primaries[device].retains == 1) {
        fake_finish_work_in(primaries[device].context);
    }
    if (--primaries[device].retains == 0) {
        fake_free(primaries[device].context);
    }
    return CUDA_SUCCESS;
}

/* The context keeps its address and its count of retains. */
CUresult builtin_cuDevicePrimaryCtxReset(CUdevice device)
{
    FakeObject *context =
        fake_check_device(device) == CUDA_SUCCESS ? primaries[device].context : NULL;
    if (context != NULL) {
        fake_finish_work_in(context);
        fake_empty_context(context);
        context->is_reset = true;
    }
    return fake_check_device(device);
}

CUresult builtin_cuDevicePrimaryCtxGetState(CUdevice device, unsigned int *flags, int *is_active)
{
    fake_refuse(fake_check_device(device));
    FAKE_GIVE(flags, 0);
    FAKE_GIVE(is_active, primaries[device].context != NULL && !primaries[device].context->is_reset);
    return CUDA_SUCCESS;
}

/* This is the one call that may be given a context that has gone. */
CUresult builtin_cuCtxGetId(CUcontext context, unsigned long long *id)
{
    context = context != NULL ? context : fake_current_context();
    const FakeObject *object = fake_find((uintptr_t)context);
    if (object == NULL || object->is_reset ||
        (strcmp(object->type, "CUcontext") != 0 && strcmp(object->type, "CUgreenCtx") != 0)) {
        return context != NULL ? CUDA_ERROR_CONTEXT_IS_DESTROYED : CUDA_ERROR_INVALID_CONTEXT;
    }
    *id = object->serial;
    return CUDA_SUCCESS;
}

CUresult builtin_cuCtxFromGreenCtx(CUcontext *context, struct CUgreenCtx_st *green)
{
    *context = (CUcontext)fake_use("CUgreenCtx", (uintptr_t)green);
    return *context != NULL ? CUDA_SUCCESS : CUDA_ERROR_INVALID_CONTEXT;
}

/*
 * A stream that a test made with fake_new is in a context of its own. A green context's stream is
 * refused, as the headers of 12.6 and 12.9 say that it is.
 */
CUresult builtin_cuStreamGetCtx(CUstream stream, CUcontext *context)
{
    const FakeObject *object = fake_use("CUstream", (uintptr_t)stream);
    if (object == NULL) {
        *context = fake_current_context();
        return *context != NULL ? CUDA_SUCCESS : CUDA_ERROR_INVALID_CONTEXT;
    }
    if (object->parents[0] != NULL) {
        return CUDA_ERROR_NOT_SUPPORTED;
    }
    *context = object->context != NULL ? (CUcontext)object->context
                                       : (CUcontext)fake_view("CUcontext", 0, 0);
    return CUDA_SUCCESS;
}
