/* Memory. A device pointer is the address of real memory, so copies and sets have their effect. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#include "functions.h"
#include "system.h"

#include <search.h>

#define GRANULARITY 4096

/* A search tree of the objects that have memory. */
static void *allocations;

size_t fake_rounded(size_t size)
{
    return size == 0 ? GRANULARITY : (size + GRANULARITY - 1) / GRANULARITY * GRANULARITY;
}

/* Two that overlap are equal, which makes a lookup by any address within one find it. */
static int compare_ranges(const void *left, const void *right)
{
    const FakeObject *a = left;
    const FakeObject *b = right;
    return (a->value >= b->value + b->size) - (b->value >= a->value + a->size);
}

FakeObject *fake_memory_at(uintptr_t address)
{
    FakeObject **found =
        tfind(&(FakeObject){.value = address, .size = 1}, &allocations, compare_ranges);
    return found != NULL ? *found : NULL;
}

void fake_give_memory(FakeObject *object, size_t size)
{
    void *memory = fake_system_map(fake_rounded(size));
    if (memory == NULL) {
        fake_free(object);
        object->value = 0;
        fake_refuse(CUDA_ERROR_OUT_OF_MEMORY);
        return;
    }
    fake_adopt_memory(object, (uintptr_t)memory, size);
}

void fake_adopt_memory(FakeObject *object, uintptr_t address, size_t size)
{
    object->value = address;
    object->size = fake_rounded(size);
    tsearch(object, &allocations, compare_ranges);
}

void fake_take_memory(FakeObject *object)
{
    if (object->value == (uintptr_t)object) {
        return;
    }
    tdelete(object, &allocations, compare_ranges);
    if (object->is_from_pool) {
        fake_pool_take_back(object);
    } else {
        fake_system_unmap((void *)object->value, object->size);
    }
}

/* Reserved addresses can be used only where something is mapped. */
static FakeObject *mapping_at(uintptr_t address)
{
    FakeObject *attachment = fake_attachment_over(address, 1);
    return attachment != NULL && attachment->resource == &resource_mapping ? attachment : NULL;
}

/* Mappings that touch each other serve as one. */
static bool is_attached(uintptr_t address, size_t size)
{
    for (uintptr_t end = address + size; fake_attachment_over(address, end - address) == NULL;) {
        const FakeObject *mapping = mapping_at(address);
        if (mapping == NULL) {
            return false;
        }
        address = mapping->key + fake_rounded(mapping->size);
    }
    return true;
}

bool fake_is_usable(uintptr_t address, size_t size)
{
    const FakeObject *object = fake_memory_at(address);
    bool is_within = object != NULL && address + size <= object->value + object->size;
    return size == 0 || (is_within && object->resource != &resource_address_range) ||
           is_attached(address, size);
}

CUresult builtin_cuMemRetainAllocationHandle(CUmemGenericAllocationHandle *out, void *address)
{
    if (mapping_at((uintptr_t)address) == NULL && !fake_is_trusting()) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    const FakeObject *mapping = mapping_at((uintptr_t)address);
    FakeObject *memory = mapping != NULL ? fake_find(mapping->draws_on) : NULL;
    if (memory != NULL && memory->resource == &resource_physical_memory &&
        memory->serial < mapping->serial) {
        memory->extra_ends++;
        *out = memory->value;
    } else {
        *out = fake_make((FakeMaking){&resource_physical_memory, .key = (uintptr_t)address,
                                      .is_made_once = true});
    }
    return CUDA_SUCCESS;
}

CUresult builtin_cuMemSetAccess(CUdeviceptr address, size_t size, const CUmemAccessDesc *access,
                                size_t count)
{
    bool is_mapped =
        size > 0 && mapping_at(address) != NULL && mapping_at(address + size - 1) != NULL;
    return is_mapped && access != NULL && count > 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult builtin_cuMemGetAllocationGranularity(size_t *granularity,
                                               const CUmemAllocationProp *properties,
                                               CUmemAllocationGranularity_flags option)
{
    (void)option;
    FAKE_GIVE(granularity, GRANULARITY);
    return properties != NULL ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult builtin_cuPointerGetAttribute(void *data, CUpointer_attribute attribute,
                                       CUdeviceptr address)
{
    const FakeObject *attachment = fake_attachment_over(address, 1);
    const FakeObject *memory = attachment != NULL ? attachment : fake_memory_at(address);
    if (data == NULL || !fake_is_usable(address, 1)) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    bool is_host = memory->resource == &resource_page_locked_memory ||
                   memory->resource == &resource_host_registration;
    switch (attribute) {
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
        *(CUmemorytype *)data = is_host ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
        return CUDA_SUCCESS;
    case CU_POINTER_ATTRIBUTE_CONTEXT:
        *(CUcontext *)data = (CUcontext)memory->context;
        return CUDA_SUCCESS;
    case CU_POINTER_ATTRIBUTE_DEVICE_POINTER:
        *(CUdeviceptr *)data = address;
        return CUDA_SUCCESS;
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
        *(CUdeviceptr *)data = attachment != NULL ? attachment->key : memory->value;
        return CUDA_SUCCESS;
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE:
        *(size_t *)data = memory->size;
        return CUDA_SUCCESS;
    default:
        return CUDA_ERROR_NOT_SUPPORTED;
    }
}
