/* Allocations that are not in stream order, and what can be asked about a pointer. */
#include "regions.h"

#define PITCH_ALIGNMENT 512
#define NO_DEVICE (-2)

/* A real one spoils a capture, as its free does. */
static CUresult go_on_outside_captures(bool has_good_arguments)
{
    if (fake_machine.stands_in && has_good_arguments) {
        fake_refuse_during_capture();
    }
    return fake_go_on_if(has_good_arguments);
}

CUresult builtin_cuMemAlloc(CUdeviceptr *out, size_t size)
{
    return go_on_outside_captures(out != NULL && size > 0);
}

CUresult builtin_cuMemHostAlloc(void **out, size_t size, unsigned int flags)
{
    (void)flags;
    return size == 0 && fake_machine.stands_in ? FAKE_ANSWER(out, NULL)
                                               : go_on_outside_captures(out != NULL);
}

CUresult builtin_cuMemAllocHost(void **out, size_t size)
{
    return builtin_cuMemHostAlloc(out, size, 0);
}

CUresult builtin_cuMemHostRegister(void *memory, size_t size, unsigned int flags)
{
    (void)flags;
    return fake_go_on_if(memory != NULL && size > 0 && fake_memory_at((uintptr_t)memory) == NULL);
}

static CUresult allocate_on_device(CUdeviceptr *out, size_t size, FakeSide side, bool is_allowed)
{
    if (out == NULL || go_on_outside_captures(size > 0 && is_allowed) != FAKE_GO_ON) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    *out = fake_make((FakeMaking){&resource_device_memory, .in_context = true, .size = size,
                                  .memory = &(FakeMemory){.side = side}});
    return CUDA_SUCCESS;
}

CUresult builtin_cuMemAllocManaged(CUdeviceptr *out, size_t size, unsigned int flags)
{
    return allocate_on_device(out, size, FAKE_MANAGED_MEMORY,
                              flags == CU_MEM_ATTACH_GLOBAL || flags == CU_MEM_ATTACH_HOST);
}

CUresult builtin_cuMemAllocPitch(CUdeviceptr *out, size_t *pitch, size_t width, size_t height,
                                 unsigned int element)
{
    FAKE_GIVE(pitch, fake_round_up(width, PITCH_ALIGNMENT));
    return allocate_on_device(out, fake_round_up(width, PITCH_ALIGNMENT) * height,
                              FAKE_DEVICE_MEMORY,
                              pitch != NULL && (element == 4 || element == 8 || element == 16));
}

/* Null unless the program may use the address. That of a graph's allocation is fixed beforehand. */
static const FakeRegion *live_region_at(uintptr_t address)
{
    const FakeRegion *region = fake_region_at(address);
    bool is_live = region != NULL && (region->object != NULL || region->pages->graph_nodes > 0);
    return is_live && region->side != FAKE_NO_MEMORY && address < region->start + region->size
               ? region
               : NULL;
}

CUresult builtin_cuMemGetAddressRange(CUdeviceptr *start, size_t *size, CUdeviceptr address)
{
    const FakeRegion *region = live_region_at(address);
    if (region == NULL) {
        return CUDA_ERROR_NOT_FOUND;
    }
    FAKE_GIVE(start, region->start);
    FAKE_GIVE(size, region->size);
    return CUDA_SUCCESS;
}

CUresult builtin_cuMemHostGetDevicePointer(CUdeviceptr *out, void *memory, unsigned int flags)
{
    const FakeRegion *region = live_region_at((uintptr_t)memory);
    return region != NULL && region->side != FAKE_DEVICE_MEMORY && flags == 0
               ? FAKE_ANSWER(out, (uintptr_t)memory)
               : fake_go_on_if(false);
}

CUresult builtin_cuMemHostGetFlags(unsigned int *flags, void *memory)
{
    const FakeRegion *region = live_region_at((uintptr_t)memory);
    return region != NULL && region->side == FAKE_HOST_MEMORY
               ? FAKE_ANSWER(flags, region->object->flags | CU_MEMHOSTALLOC_DEVICEMAP)
               : CUDA_ERROR_INVALID_VALUE;
}

#define GIVE_AS(type, value) FAKE_ANSWER((type *)data, (type)(value))

static CUresult give_pointer_attribute(void *data, CUpointer_attribute attribute, uintptr_t address)
{
    static const FakeObject no_object;
    static const FakeRegion no_region = {.side = FAKE_NO_MEMORY};
    bool is_known = live_region_at(address) != NULL;
    const FakeRegion *region = is_known ? live_region_at(address) : &no_region;
    const FakeObject *object = region->object != NULL ? region->object : &no_object;
    switch (attribute) {
    case CU_POINTER_ATTRIBUTE_CONTEXT:
        return GIVE_AS(uintptr_t, object->context);
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
        return GIVE_AS(unsigned, !is_known                          ? 0
                                 : region->side == FAKE_HOST_MEMORY ? CU_MEMORYTYPE_HOST
                                                                    : CU_MEMORYTYPE_DEVICE);
    case CU_POINTER_ATTRIBUTE_DEVICE_POINTER:
        return GIVE_AS(uintptr_t, is_known ? address : 0);
    case CU_POINTER_ATTRIBUTE_HOST_POINTER:
        return GIVE_AS(uintptr_t, region->side != FAKE_DEVICE_MEMORY ? address : 0);
    case CU_POINTER_ATTRIBUTE_SYNC_MEMOPS:
        return GIVE_AS(unsigned, is_known && region->side != FAKE_HOST_MEMORY);
    case CU_POINTER_ATTRIBUTE_BUFFER_ID:
    case CU_POINTER_ATTRIBUTE_MEMORY_BLOCK_ID:
        return GIVE_AS(unsigned long long, object->serial);
    case CU_POINTER_ATTRIBUTE_IS_MANAGED:
        return GIVE_AS(unsigned, region->side == FAKE_MANAGED_MEMORY);
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
        return GIVE_AS(int, is_known ? object->device : NO_DEVICE);
    case CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE:
    case CU_POINTER_ATTRIBUTE_IS_GPU_DIRECT_RDMA_CAPABLE:
        return GIVE_AS(unsigned, object->resource == &resource_device_memory &&
                                     region->side == FAKE_DEVICE_MEMORY);
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
    case CU_POINTER_ATTRIBUTE_MAPPING_BASE_ADDR:
        return GIVE_AS(uintptr_t, region->start);
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE:
    case CU_POINTER_ATTRIBUTE_MAPPING_SIZE:
        return GIVE_AS(size_t, region->size);
    case CU_POINTER_ATTRIBUTE_MAPPED:
        return GIVE_AS(unsigned, is_known);
    case CU_POINTER_ATTRIBUTE_ALLOWED_HANDLE_TYPES:
        return GIVE_AS(unsigned, 0);
    case CU_POINTER_ATTRIBUTE_ACCESS_FLAGS:
        return GIVE_AS(unsigned, is_known ? CU_POINTER_ATTRIBUTE_ACCESS_FLAG_READWRITE : 0);
    case CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE:
        return GIVE_AS(uintptr_t, object->resource == &resource_pool_memory ? region->pool : 0);
    default:
        return CUDA_ERROR_INVALID_VALUE;
    }
}

CUresult builtin_cuPointerGetAttribute(void *data, CUpointer_attribute attribute,
                                       CUdeviceptr address)
{
    const FakeRegion *region = live_region_at(address);
    if (region == NULL ||
        (attribute == CU_POINTER_ATTRIBUTE_HOST_POINTER && region->side == FAKE_DEVICE_MEMORY)) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    return give_pointer_attribute(data, attribute, address);
}

/* Unlike the call for one attribute, this answers for any pointer. */
CUresult builtin_cuPointerGetAttributes(unsigned int count, CUpointer_attribute *attributes,
                                        void **data, CUdeviceptr address)
{
    CUresult status = attributes != NULL && data != NULL ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
    for (size_t i = 0; i < count && status == CUDA_SUCCESS; i++) {
        status = give_pointer_attribute(data[i], attributes[i], address);
    }
    return status;
}
