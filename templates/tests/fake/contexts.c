/* Each thread's stack of contexts, and primary and green contexts. */
#include "queues.h"

#define MAX_DEPTH 64

static _Thread_local CUcontext stack[MAX_DEPTH];
static _Thread_local size_t depth;

static struct Primary {
    FakeObject *context;
    size_t retains;
    unsigned flags;
} primaries[FAKE_MOST_DEVICES];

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

/* A context that has been reset still knows its device. */
void fake_need_context(void)
{
    if (fake_current_context() == NULL) {
        fake_refuse(CUDA_ERROR_INVALID_CONTEXT);
    } else if (((FakeObject *)fake_current_context())->type == NULL && fake_machine.stands_in) {
        fake_misuse(CUDA_ERROR_CONTEXT_IS_DESTROYED, (FakeObject *)fake_current_context(),
                    "the current context has been destroyed");
    } else if (((FakeObject *)fake_current_context())->is_reset &&
               strcmp(fake_site()->function, "cuCtxGetDevice") != 0) {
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
    fake_refuse(depth > 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_CONTEXT);
    FAKE_GIVE(context, fake_current_context());
    fake_set_current_context(NULL);
    return CUDA_SUCCESS;
}

bool fake_is_green(const FakeObject *context)
{
    return context != NULL && context->type != NULL && strcmp(context->type, "CUgreenCtx") == 0;
}

CUdevice fake_current_device(void)
{
    return depth > 0 ? ((FakeObject *)fake_current_context())->device : 0;
}

/* Null stands for the current one. It gives null if the call has failed. */
static FakeObject *context_or_current(CUcontext context)
{
    if (context == NULL) {
        fake_need_context();
    }
    context = context != NULL ? context : fake_current_context();
    return fake_call_failed() ? NULL : fake_use("CUcontext", (uintptr_t)context);
}

CUresult builtin_cuCtxGetDevice_v13000(CUdevice *device, CUcontext context)
{
    const FakeObject *object = context_or_current(context);
    return object != NULL ? FAKE_ANSWER(device, object->device) : CUDA_ERROR_INVALID_CONTEXT;
}

CUresult builtin_cuCtxGetDevice(CUdevice *device)
{
    return builtin_cuCtxGetDevice_v13000(device, NULL);
}

CUresult builtin_cuCtxSynchronize_v13000(CUcontext context)
{
    const FakeObject *object = context_or_current(context);
    if (object != NULL && fake_check_no_capture_in(object)) {
        fake_finish_work_in(object);
    }
    return fake_device_fault();
}

CUresult builtin_cuCtxSynchronize(void)
{
    return builtin_cuCtxSynchronize_v13000(NULL);
}

static void forget_primary(FakeObject *context)
{
    primaries[context->device] = (struct Primary){0};
}

/* A primary context keeps its address for good. Only the program's retains make it count. */
FakeObject *fake_primary_context(CUdevice device)
{
    FakeObject *context = primaries[device].context;
    if (context == NULL) {
        context = primaries[device].context = (FakeObject *)fake_create("CUcontext", false, 0, 0);
        context->resource = &resource_primary_context;
        context->device = device;
        context->on_destroy = forget_primary;
        fake_set_counted(context, false);
    }
    if (context->is_reset) {
        context->is_reset = false;
        context->serial = fake_next_serial();
    }
    context->flags = primaries[device].flags;
    return context;
}

CUresult builtin_cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device)
{
    if (fake_check_device(device) != CUDA_SUCCESS || context == NULL) {
        return context != NULL ? CUDA_ERROR_INVALID_DEVICE : CUDA_ERROR_INVALID_VALUE;
    }
    primaries[device].retains++;
    fake_set_counted(fake_primary_context(device), true);
    return FAKE_ANSWER(context, (CUcontext)primaries[device].context);
}

/* The context keeps its count of retains. */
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

static bool is_green_on(const FakeObject *object, const void *device)
{
    return fake_is_green(object) && object->device == *(const CUdevice *)device;
}

/* A green context keeps its device's primary context. */
CUresult builtin_cuDevicePrimaryCtxRelease(CUdevice device)
{
    if (fake_check_device(device) != CUDA_SUCCESS || primaries[device].retains == 0) {
        fake_misuse(CUDA_ERROR_INVALID_CONTEXT, NULL,
                    "the primary context of device %d is not retained", device);
        return CUDA_SUCCESS;
    }
    struct Primary *primary = &primaries[device];
    if (primary->retains == 1) {
        fake_finish_work_in(primary->context);
    }
    if (--primary->retains == 0) {
        fake_set_counted(primary->context, false);
        if (fake_first_object(is_green_on, &device) == NULL) {
            fake_empty_context(primary->context);
            primary->context->is_reset = true;
        }
    }
    return CUDA_SUCCESS;
}

CUresult builtin_cuDevicePrimaryCtxGetState(CUdevice device, unsigned int *flags, int *is_active)
{
    fake_refuse(fake_check_device(device));
    FAKE_GIVE(flags, primaries[device].flags);
    FAKE_GIVE(is_active, primaries[device].context != NULL && !primaries[device].context->is_reset);
    return CUDA_SUCCESS;
}

CUresult builtin_cuDevicePrimaryCtxSetFlags(CUdevice device, unsigned int flags)
{
    if (fake_check_device(device) == CUDA_SUCCESS) {
        primaries[device].flags = flags;
    }
    return fake_check_device(device);
}

/* This is the one call that may be given a context that has gone. */
CUresult builtin_cuCtxGetId(CUcontext context, unsigned long long *id)
{
    context = context != NULL ? context : fake_current_context();
    const FakeObject *object = fake_find((uintptr_t)context);
    if (object == NULL || object->is_reset ||
        (strcmp(object->type, "CUcontext") != 0 && !fake_is_green(object))) {
        return context != NULL ? CUDA_ERROR_CONTEXT_IS_DESTROYED : CUDA_ERROR_INVALID_CONTEXT;
    }
    return FAKE_ANSWER(id, object->serial);
}

CUresult builtin_cuGreenCtxGetId(struct CUgreenCtx_st *green, unsigned long long *id)
{
    return builtin_cuCtxGetId((CUcontext)green, id);
}

CUresult builtin_cuCtxFromGreenCtx(CUcontext *context, struct CUgreenCtx_st *green)
{
    return green != NULL ? FAKE_ANSWER(context, (CUcontext)green) : CUDA_ERROR_INVALID_CONTEXT;
}

/* A stream that a test made with fake_new is in a context of its own. */
static FakeObject *context_of_stream(CUstream stream)
{
    const FakeObject *object = fake_use("CUstream", (uintptr_t)stream);
    if (object == NULL) {
        return context_or_current(NULL);
    }
    FakeObject *context = object->parents[0] != NULL ? object->parents[0] : object->context;
    return context != NULL ? context : (FakeObject *)fake_view("CUcontext", 0, 0);
}

/* A linked fake refuses a green context's stream, as the headers of 12.6 and 12.9 say. */
/* Beside a blocking capture, asking about the legacy stream counts as a use of it. */
static FakeObject *asked_context_of(CUstream stream)
{
    bool is_legacy = stream == NULL || stream == CU_STREAM_LEGACY;
    return is_legacy && context_of_stream(stream) != NULL && fake_queue_for_work(stream) == NULL
               ? NULL
               : context_of_stream(stream);
}

CUresult builtin_cuStreamGetCtx(CUstream stream, CUcontext *out)
{
    FakeObject *context = asked_context_of(stream);
    bool is_refused = !fake_machine.stands_in && fake_is_green(context) &&
                      (uintptr_t)stream > (uintptr_t)CU_STREAM_PER_THREAD;
    return is_refused ? CUDA_ERROR_NOT_SUPPORTED : FAKE_ANSWER(out, (CUcontext)context);
}

CUresult builtin_cuStreamGetCtx_v12050(CUstream stream, CUcontext *out,
                                       struct CUgreenCtx_st **green)
{
    FakeObject *context = asked_context_of(stream);
    bool is_green = fake_is_green(context);
    FAKE_GIVE(green, is_green ? (struct CUgreenCtx_st *)context : NULL);
    FAKE_GIVE(out, (CUcontext)(is_green ? fake_primary_context(context->device) : context));
    return CUDA_SUCCESS;
}

CUresult builtin_cuStreamGetGreenCtx(CUstream stream, struct CUgreenCtx_st **green)
{
    return builtin_cuStreamGetCtx_v12050(stream, NULL, green);
}

CUresult builtin_cuStreamGetDevice(CUstream stream, CUdevice *device)
{
    const FakeObject *context = context_of_stream(stream);
    return context != NULL ? FAKE_ANSWER(device, context->device) : CUDA_ERROR_INVALID_CONTEXT;
}
/* Template revision 0.4.0 */
