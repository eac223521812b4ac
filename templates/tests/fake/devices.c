/* What the fake says about its devices, each of which answers as an H100 does. */
#include "functions.h"

#include <stdio.h>
#include <stdlib.h>

/* In a linked fake each live object seems to take this much, so that free memory shows any leak. */
#define MEMORY_PER_OBJECT ((size_t)2 << 20)

/* By CUdevice_attribute, from an H100 80GB HBM3 with driver 580, which lacks only the last. */
// clang-format off
static const int device_attributes[] = {
    /*   0 */ 0, 1024, 1024, 1024, 64,
    /*   5 */ 2147483647, 65535, 65535, 49152, 65536,
    /*  10 */ 32, 2147483647, 65536, 1980000, 512,
    /*  15 */ 1, 132, 0, 0, 1,
    /*  20 */ 0, 131072, 131072, 65536, 16384,
    /*  25 */ 16384, 16384, 32768, 32768, 2048,
    /*  30 */ 512, 1, 1, 0, 6,
    /*  35 */ 0, 2619000, 5120, 52428800, 2048,
    /*  40 */ 3, 1, 32768, 2048, 1,
    /*  45 */ 32768, 32768, 8192, 8192, 32768,
    /*  50 */ 0, 32, 32768, 32768, 2046,
    /*  55 */ 32768, 131072, 65536, 16384, 16384,
    /*  60 */ 16384, 32768, 2048, 32768, 32768,
    /*  65 */ 2048, 32768, 32768, 2046, 268435456,
    /*  70 */ 131072, 65000, 2097120, 32768, 32768,
    /*  75 */ 9, 0, 32768, 1, 1,
    /*  80 */ 1, 233472, 65536, 1, 0,
    /*  85 */ 0, 0, 2, 0, 1,
    /*  90 */ 1, 1, 0, 0, 0,
    /*  95 */ 1, 1, 232448, 0, 1,
    /* 100 */ 0, 0, 1, 1, 0,
    /* 105 */ 0, 32, 1, 32768000, 134217728,
    /* 110 */ 1, 1024, 1, 1, 1,
    /* 115 */ 1, 1, 1, 100, 9,
    /* 120 */ 1, 1, 1, 1, 1,
    /* 125 */ 1, 4, 1, 1, 1,
    /* 130 */ 0, -1, 0, 0, 0,
    /* 135 */ 0, 0, 0, 0, 590352606,
    /* 140 */ 381751518, 1, 1, 0, 1,
    /* 145 */ 1, 0, 0, 1,
};
// clang-format on

static size_t used_memory[FAKE_MOST_DEVICES];

CUresult fake_check_device(CUdevice device)
{
    return device >= 0 && device < fake_machine.device_count ? CUDA_SUCCESS
                                                             : CUDA_ERROR_INVALID_DEVICE;
}

#define ANSWER_FOR(device, out, value)                                                             \
    (fake_check_device(device) != CUDA_SUCCESS ? CUDA_ERROR_INVALID_DEVICE                         \
                                               : FAKE_ANSWER(out, value))

static size_t *used_memory_of(const FakeObject *object)
{
    return &used_memory[(unsigned)object->device % FAKE_MOST_DEVICES];
}

bool fake_charge(FakeObject *object, size_t size)
{
    size_t *used = used_memory_of(object);
    if (size > fake_machine.memory || *used > fake_machine.memory - size) {
        fake_refuse(CUDA_ERROR_OUT_OF_MEMORY);
        return false;
    }
    *used += size;
    object->charged += size;
    return true;
}

void fake_refund(FakeObject *object)
{
    *used_memory_of(object) -= object->charged;
    object->charged = 0;
}

CUresult builtin_cuMemGetInfo(size_t *available, size_t *total)
{
    size_t used = used_memory[(unsigned)fake_current_device() % FAKE_MOST_DEVICES];
    used += fake_machine.stands_in ? 0 : fake_counted_objects() * MEMORY_PER_OBJECT;
    FAKE_GIVE(available, used < fake_machine.memory ? fake_machine.memory - used : 0);
    FAKE_GIVE(total, fake_machine.memory);
    return CUDA_SUCCESS;
}

CUresult builtin_cuDeviceGetCount(int *count)
{
    return FAKE_ANSWER(count, fake_machine.device_count);
}

CUresult builtin_cuDeviceGet(CUdevice *device, int ordinal)
{
    return ANSWER_FOR(ordinal, device, ordinal);
}

CUresult builtin_cuDeviceGetName(char *name, int size, CUdevice device)
{
    if (name == NULL || size <= 0) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    snprintf(name, (size_t)size, "NVIDIA H100 80GB HBM3");
    return fake_check_device(device);
}

CUresult builtin_cuDeviceTotalMem(size_t *bytes, CUdevice device)
{
    return ANSWER_FOR(device, bytes, fake_machine.memory);
}

int fake_device_attribute(CUdevice_attribute attribute)
{
    return device_attributes[attribute];
}

static int bus_of(CUdevice device)
{
    return device + 1;
}

CUresult builtin_cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device)
{
    if (attribute < 1 || attribute >= sizeof device_attributes / sizeof device_attributes[0]) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    enum {
        MULTICAST_SUPPORTED = 132
    }; /* cuda.h has it from 12.1 on */
    if ((int)attribute == MULTICAST_SUPPORTED) {
        return ANSWER_FOR(device, value, fake_machine.device_count > 1);
    }
    return ANSWER_FOR(device, value,
                      attribute == CU_DEVICE_ATTRIBUTE_PCI_BUS_ID ? bus_of(device)
                      : attribute == CU_DEVICE_ATTRIBUTE_MULTI_GPU_BOARD_GROUP_ID
                          ? device
                          : device_attributes[attribute]);
}

CUresult builtin_cuDeviceComputeCapability(int *major, int *minor, CUdevice device)
{
    FAKE_GIVE(minor, device_attributes[CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR]);
    return ANSWER_FOR(device, major,
                      device_attributes[CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR]);
}

CUresult builtin_cuDeviceGetUuid(CUuuid *uuid, CUdevice device)
{
    CUuuid own = {"handlegen fake "};
    own.bytes[sizeof own.bytes - 1] = (char)device;
    return ANSWER_FOR(device, uuid, own);
}

CUresult builtin_cuDeviceGetPCIBusId(char *id, int size, CUdevice device)
{
    if (id == NULL || size <= 0) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    snprintf(id, (size_t)size, "0000:%02X:%02X.0", (unsigned)bus_of(device),
             (unsigned)device_attributes[CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID]);
    return fake_check_device(device);
}

/* The domain before the bus is optional. */
CUresult builtin_cuDeviceGetByPCIBusId(CUdevice *device, const char *id)
{
    const char *colon = id != NULL ? strchr(id, ':') : NULL;
    if (colon == NULL) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    int ordinal =
        (int)strtol(strchr(colon + 1, ':') != NULL ? colon + 1 : id, NULL, 16) - bus_of(0);
    return ANSWER_FOR(ordinal, device, ordinal);
}

CUresult builtin_cuDeviceCanAccessPeer(int *can, CUdevice device, CUdevice peer)
{
    fake_refuse(fake_check_device(peer));
    return ANSWER_FOR(device, can, device != peer);
}

CUresult builtin_cuDeviceGetP2PAttribute(int *value, CUdevice_P2PAttribute attribute, CUdevice from,
                                         CUdevice to)
{
    fake_refuse(from != to ? fake_check_device(to) : CUDA_ERROR_INVALID_DEVICE);
    return ANSWER_FOR(from, value, attribute != CU_DEVICE_P2P_ATTRIBUTE_PERFORMANCE_RANK);
}

CUresult builtin_cuDeviceGetTexture1DLinearMaxWidth(size_t *width, CUarray_format format,
                                                    unsigned channels, CUdevice device)
{
    (void)format, (void)channels;
    return ANSWER_FOR(
        device, width,
        (size_t)device_attributes[CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_LINEAR_WIDTH]);
}
/* Template revision 0.4.0 */
