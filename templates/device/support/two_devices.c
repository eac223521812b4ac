/* The samples that need a second GPU. */
#include "samples.h"
#include "uses.h"

CUcontext sample_peer_context(void)
{
    int can_access = 0;
    CUcontext peer = NULL;
    MUST(DRIVER(cuDeviceCanAccessPeer, 4000)(&can_access, 0, 1));
    device_need(can_access, "peer access between its first two GPUs");
    MUST(DRIVER(cuDevicePrimaryCtxRetain, 7000)(&peer, 1));
    return peer;
}

#if CUDA_VERSION >= 12010
static void need_attribute(CUdevice_attribute attribute, const char *what)
{
    for (CUdevice device = 0; device < 2; device++) {
        int is_supported = 0;
        MUST(DRIVER(cuDeviceGetAttribute, 2000)(&is_supported, attribute, device));
        device_need(is_supported, what);
    }
}

const void *sample_multicast_properties(void)
{
    static const CUmulticastObjectProp properties = {.numDevices = 2, .size = SAMPLE_SIZE};
    need_attribute(CU_DEVICE_ATTRIBUTE_MULTICAST_SUPPORTED, "multicast between its first two GPUs");
    return &properties;
}

static void add_devices(uintptr_t raw)
{
    MUST(DRIVER(cuMulticastAddDevice, 12010)(raw, 0));
    MUST(DRIVER(cuMulticastAddDevice, 12010)(raw, 1));
}

const Use use_multicast_object = {.prepare = add_devices};
#else
const void *sample_multicast_properties(void)
{
    runner_skip("these tests were built with a toolkit that has no multicast");
}

const Use use_multicast_object = {0};
#endif
