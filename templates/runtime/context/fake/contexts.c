/* Primary and green contexts. */
#include "functions.h"

static struct Primary {
    FakeObject *context;
    size_t retains;
} primaries[FAKE_DEVICE_COUNT];

static void forget_primary(FakeObject *context)
{
    primaries[context->key] = (struct Primary){0};
}

CUresult fake_cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device)
{
    if (device < 0 || device >= FAKE_DEVICE_COUNT) {
        return CUDA_ERROR_INVALID_DEVICE;
    }
    struct Primary *primary = &primaries[device];
    if (primary->retains++ == 0) {
        primary->context = (FakeObject *)fake_create("CUcontext", false, 0, 0);
        primary->context->key = (uintptr_t)device;
        primary->context->on_destroy = forget_primary;
    }
    *context = (CUcontext)primary->context;
    return CUDA_SUCCESS;
}

CUresult fake_cuDevicePrimaryCtxRelease(CUdevice device)
{
    if (device < 0 || device >= FAKE_DEVICE_COUNT || primaries[device].retains == 0) {
        fake_violation("the primary context of device %d is not retained", device);
    } else if (--primaries[device].retains == 0) {
        fake_free(primaries[device].context);
    }
    return CUDA_SUCCESS;
}

CUresult fake_cuDeviceGetCount(int *count)
{
    *count = FAKE_DEVICE_COUNT;
    return CUDA_SUCCESS;
}

CUresult fake_cuCtxFromGreenCtx(CUcontext *context, CUgreenCtx green)
{
    *context = (CUcontext)fake_use("CUgreenCtx", (uintptr_t)green);
    return *context != NULL ? CUDA_SUCCESS : CUDA_ERROR_INVALID_CONTEXT;
}

CUresult fake_cuGreenCtxStreamCreate(CUstream *stream, CUgreenCtx green, unsigned int flags,
                                     int priority)
{
    (void)priority;
    if (fake_use("CUgreenCtx", (uintptr_t)green) == NULL || flags != CU_STREAM_NON_BLOCKING) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    *stream = (CUstream)fake_create("CUstream", false, (uintptr_t)green, 0);
    return CUDA_SUCCESS;
}

/* A stream that a test made with fake_new is in a context of its own. */
CUresult fake_cuStreamGetCtx(CUstream stream, CUcontext *context)
{
    const FakeObject *object = fake_use("CUstream", (uintptr_t)stream);
    if (object == NULL) {
        *context = fake_current_context();
        return *context != NULL ? CUDA_SUCCESS : CUDA_ERROR_INVALID_CONTEXT;
    }
    FakeObject *owner = object->context != NULL ? object->context : object->parents[0];
    *context = owner != NULL ? (CUcontext)owner : (CUcontext)fake_view("CUcontext", 0, 0);
    return CUDA_SUCCESS;
}
