/* The calls that tell what an object was made with, or that take a description apart. */
#include "functions.h"

#include <unistd.h>

#define SM_COUNT 132

/* A level of a mipmapped array has its parent's. Null for what a test made with fake_new. */
static const void *description_of(const char *type, uintptr_t value)
{
    const FakeObject *object = fake_use(type, value);
    object = object != NULL && object->is_view ? fake_find(object->draws_on) : object;
    return object != NULL ? object->description : NULL;
}

CUresult builtin_cuArrayCreate(CUarray *out, const CUDA_ARRAY_DESCRIPTOR *flat)
{
    CUDA_ARRAY3D_DESCRIPTOR shape = {flat->Width,  flat->Height,      0,
                                     flat->Format, flat->NumChannels, 0};
    *out =
        (CUarray)fake_make((FakeMaking){&resource_array, .in_context = true, .description = &shape,
                                        .description_size = sizeof shape});
    return CUDA_SUCCESS;
}

CUresult builtin_cuArray3DGetDescriptor(CUDA_ARRAY3D_DESCRIPTOR *shape, CUarray array)
{
    const CUDA_ARRAY3D_DESCRIPTOR *known = description_of("CUarray", (uintptr_t)array);
    static const CUDA_ARRAY3D_DESCRIPTOR smallest = {1, 1, 0, CU_AD_FORMAT_UNSIGNED_INT8, 1, 0};
    FAKE_GIVE(shape, known != NULL ? *known : smallest);
    return array != NULL ? CUDA_SUCCESS : CUDA_ERROR_INVALID_HANDLE;
}

CUresult builtin_cuMemGetAllocationPropertiesFromHandle(CUmemAllocationProp *properties,
                                                        CUmemGenericAllocationHandle memory)
{
    const CUmemAllocationProp *known = description_of("CUmemGenericAllocationHandle", memory);
    CUmemAllocationProp plainest = {.type = CU_MEM_ALLOCATION_TYPE_PINNED};
    plainest.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
    FAKE_GIVE(properties, known != NULL ? *known : plainest);
    return memory != 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult builtin_cuIpcGetEventHandle(CUipcEventHandle *handle, CUevent event)
{
    const FakeObject *object = fake_use("CUevent", (uintptr_t)event);
    if (object == NULL || !(object->flags & CU_EVENT_INTERPROCESS)) {
        return CUDA_ERROR_INVALID_HANDLE;
    }
    *handle = (CUipcEventHandle){0};
    memcpy(handle, &object->serial, sizeof object->serial);
    return CUDA_SUCCESS;
}

CUresult builtin_cuIpcGetMemHandle(CUipcMemHandle *handle, CUdeviceptr address)
{
    const FakeObject *memory = fake_memory_at(address);
    if (memory == NULL) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    *handle = (CUipcMemHandle){0};
    memcpy(handle, &memory->serial, sizeof memory->serial);
    return CUDA_SUCCESS;
}

/* The driver takes the descriptor over, and closes it at once. */
static uintptr_t import_external(const FakeResource *resource, bool is_descriptor, int descriptor)
{
    if (is_descriptor && close(descriptor) != 0) {
        fake_refuse(CUDA_ERROR_INVALID_VALUE);
    }
    return fake_make((FakeMaking){.resource = resource, .in_context = true});
}

CUresult builtin_cuImportExternalMemory(CUexternalMemory *out,
                                        const CUDA_EXTERNAL_MEMORY_HANDLE_DESC *description)
{
    bool is_descriptor = description->type == CU_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD;
    *out = (CUexternalMemory)import_external(&resource_external_memory, is_descriptor,
                                             description->handle.fd);
    return CUDA_SUCCESS;
}

CUresult builtin_cuImportExternalSemaphore(CUexternalSemaphore *out,
                                           const CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC *description)
{
    bool is_descriptor =
        description->type == CU_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD ||
        description->type == CU_EXTERNAL_SEMAPHORE_HANDLE_TYPE_TIMELINE_SEMAPHORE_FD;
    *out = (CUexternalSemaphore)import_external(&resource_external_semaphore, is_descriptor,
                                                description->handle.fd);
    return CUDA_SUCCESS;
}

#if CUDA_VERSION >= 12040
CUresult builtin_cuDeviceGetDevResource(CUdevice device, CUdevResource *resource,
                                        CUdevResourceType type)
{
    if (type != CU_DEV_RESOURCE_TYPE_SM) {
        return CUDA_ERROR_INVALID_RESOURCE_TYPE;
    }
    *resource = (CUdevResource){.type = type};
    resource->sm.smCount = SM_COUNT;
    return fake_check_device(device);
}

CUresult builtin_cuDevSmResourceSplitByCount(CUdevResource *groups, unsigned int *count,
                                             const CUdevResource *whole, CUdevResource *remainder,
                                             unsigned int flags, unsigned int smallest)
{
    (void)flags;
    unsigned int size = smallest > 0 ? smallest : 1;
    unsigned int most = whole->sm.smCount / size;
    *count = groups == NULL || *count > most ? most : *count;
    for (unsigned int i = 0; groups != NULL && i < *count; i++) {
        groups[i] = *whole;
        groups[i].sm.smCount = size;
    }
    if (remainder != NULL) {
        *remainder = *whole;
        remainder->sm.smCount -= *count * size;
    }
    return CUDA_SUCCESS;
}
#endif
