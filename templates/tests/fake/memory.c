/* Memory. A device pointer is the address of real memory, so copies and sets have their effect. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#include "functions.h"
#include "system.h"

#include <inttypes.h>
#include <search.h>
#include <string.h>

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
    object->value = (uintptr_t)memory;
    object->size = fake_rounded(size);
    tsearch(object, &allocations, compare_ranges);
}

void fake_take_memory(FakeObject *object)
{
    if (object->value != (uintptr_t)object) {
        tdelete(object, &allocations, compare_ranges);
        fake_system_unmap((void *)object->value, object->size);
    }
}

/* Reserved addresses can be used only where something is mapped. */
static bool is_usable(CUdeviceptr address, size_t size)
{
    const FakeObject *object = fake_memory_at(address);
    bool is_within = object != NULL && address + size <= object->value + object->size;
    if (size == 0 || (is_within && object->resource != &resource_address_range) ||
        fake_attachment_over(address, size) != NULL) {
        return true;
    }
    fake_violation("%zu bytes at 0x%" PRIxPTR " are not live device memory", size,
                   (uintptr_t)address);
    return false;
}

CUresult builtin_cuMemcpyHtoD(CUdeviceptr to, const void *from, size_t size)
{
    if (is_usable(to, size)) {
        memmove((void *)(uintptr_t)to, from, size);
    }
    return CUDA_SUCCESS;
}

CUresult builtin_cuMemcpyDtoH(void *to, CUdeviceptr from, size_t size)
{
    if (is_usable(from, size)) {
        memmove(to, (const void *)(uintptr_t)from, size);
    }
    return CUDA_SUCCESS;
}

CUresult builtin_cuMemcpyDtoD(CUdeviceptr to, CUdeviceptr from, size_t size)
{
    return is_usable(from, size) ? builtin_cuMemcpyHtoD(to, (const void *)(uintptr_t)from, size)
                                 : CUDA_SUCCESS;
}

/* Either side can be ordinary host memory, which the fake knows nothing of. */
CUresult builtin_cuMemcpy(CUdeviceptr to, CUdeviceptr from, size_t size)
{
    if ((fake_memory_at(to) == NULL || is_usable(to, size)) &&
        (fake_memory_at(from) == NULL || is_usable(from, size))) {
        memmove((void *)(uintptr_t)to, (const void *)(uintptr_t)from, size);
    }
    return CUDA_SUCCESS;
}

static CUresult set(CUdeviceptr to, const void *element, size_t element_size, size_t count)
{
    bool can_write = is_usable(to, element_size * count);
    for (size_t i = 0; can_write && i < count; i++) {
        memcpy((char *)(uintptr_t)to + i * element_size, element, element_size);
    }
    return CUDA_SUCCESS;
}

CUresult builtin_cuMemsetD8(CUdeviceptr to, unsigned char value, size_t count)
{
    return set(to, &value, sizeof value, count);
}

CUresult builtin_cuMemsetD32(CUdeviceptr to, unsigned int value, size_t count)
{
    return set(to, &value, sizeof value, count);
}

/* An asynchronous call takes effect at once, and its memory counts as in use until a wait. */
static CUresult queued(CUresult status, CUstream stream, CUdeviceptr first, CUdeviceptr second)
{
    fake_add_work(stream, first);
    fake_add_work(stream, second);
    return status;
}

CUresult builtin_cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t size, CUstream stream)
{
    return queued(builtin_cuMemcpy(to, from, size), stream, to, from);
}

CUresult builtin_cuMemcpyHtoDAsync(CUdeviceptr to, const void *from, size_t size, CUstream stream)
{
    return queued(builtin_cuMemcpyHtoD(to, from, size), stream, to, to);
}

CUresult builtin_cuMemcpyDtoHAsync(void *to, CUdeviceptr from, size_t size, CUstream stream)
{
    return queued(builtin_cuMemcpyDtoH(to, from, size), stream, from, from);
}

CUresult builtin_cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, size_t size, CUstream stream)
{
    return queued(builtin_cuMemcpyDtoD(to, from, size), stream, to, from);
}

CUresult builtin_cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t count, CUstream stream)
{
    return queued(builtin_cuMemsetD8(to, value, count), stream, to, to);
}

CUresult builtin_cuMemsetD32Async(CUdeviceptr to, unsigned int value, size_t count, CUstream stream)
{
    return queued(builtin_cuMemsetD32(to, value, count), stream, to, to);
}
