/* Addresses and physical memory, which a program maps by hand. */
#include "regions.h"

#include <unistd.h>

static bool is_granular(size_t size)
{
    return size % FAKE_GRANULARITY == 0;
}

CUresult builtin_cuMemGetAllocationGranularity(size_t *granularity,
                                               const CUmemAllocationProp *properties,
                                               CUmemAllocationGranularity_flags option)
{
    (void)option;
    return properties != NULL ? FAKE_ANSWER(granularity, FAKE_GRANULARITY)
                              : CUDA_ERROR_INVALID_VALUE;
}

CUresult builtin_cuMemAddressReserve(CUdeviceptr *out, size_t size, size_t alignment,
                                     CUdeviceptr hint, unsigned long long flags)
{
    bool is_good = out != NULL && size > 0 && is_granular(size) &&
                   (alignment & (alignment - 1)) == 0 && flags == 0;
    if (!is_good) {
        return fake_go_on_if(false);
    }
    FakeMemory how = {.alignment = alignment > FAKE_GRANULARITY ? alignment : FAKE_GRANULARITY,
                      .hint = hint};
    *out = fake_make(
        (FakeMaking){&resource_address_range, .size = size, .repeated = {size}, .memory = &how});
    return CUDA_SUCCESS;
}

CUresult builtin_cuMemCreate(CUmemGenericAllocationHandle *out, size_t size,
                             const CUmemAllocationProp *properties, unsigned long long flags)
{
    if (out == NULL || properties == NULL || size == 0 || !is_granular(size) || flags != 0) {
        return fake_go_on_if(false);
    }
    bool is_on_device = properties->location.type == CU_MEM_LOCATION_TYPE_DEVICE;
    *out =
        fake_make((FakeMaking){&resource_physical_memory, .size = size,
                               .device = is_on_device ? &properties->location.id : NULL,
                               .description = properties, .description_size = sizeof *properties});
    return CUDA_SUCCESS;
}

/* The detail of physical memory and of a mapping, which keeps its bytes after the handle has gone.
 */
typedef struct Backing {
    size_t references;
    int file;
    CUmemAllocationProp properties;
    size_t size;
    FakeObject *handle; /* null while the program has none */
    FakeObject account; /* is charged for the memory */
} Backing;

static void leave_backing(FakeObject *object)
{
    Backing *backing = object->detail;
    backing->handle = backing->handle == object ? NULL : backing->handle;
    if (--backing->references == 0) {
        if (backing->file >= 0) {
            close(backing->file);
        }
        fake_refund(&backing->account);
        fake_free_detail(object);
    }
}

static void join_backing(FakeObject *object, Backing *backing)
{
    backing->references++;
    object->detail = backing;
    object->on_destroy = leave_backing;
}

/* With a `file` of -1, the memory gets a new one. */
static Backing *backing_of(FakeObject *memory, int file)
{
    if (memory->detail == NULL) {
        CUmemAllocationProp plainest = {.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                        .location.type = CU_MEM_LOCATION_TYPE_DEVICE};
        Backing backing = {
            .file = file >= 0 || memory->size == 0 ? file : fake_system_new_file(memory->size),
            .properties = memory->description != NULL ? *(CUmemAllocationProp *)memory->description
                                                      : plainest,
            .size = memory->size,
            .handle = memory,
            .account = {.device = memory->device, .charged = memory->charged},
        };
        memory->charged = 0;
        join_backing(memory, fake_copy(&backing, sizeof backing));
    }
    return memory->detail;
}

static FakeObject *mapping_at(uintptr_t address)
{
    const FakeRegion *region = fake_region_at(address);
    FakeObject *object = region != NULL ? region->object : NULL;
    return object != NULL && object->resource == &resource_mapping ? object : NULL;
}

static bool is_reserved(uintptr_t address)
{
    const FakeObject *range = fake_memory_at(address);
    return range != NULL && range->resource == &resource_address_range &&
           mapping_at(address) == NULL;
}

CUresult builtin_cuMemMap(CUdeviceptr address, size_t size, size_t offset,
                          CUmemGenericAllocationHandle handle, unsigned long long flags)
{
    FakeObject *memory = fake_find(handle);
    if (memory == NULL || size == 0 || !is_granular(size | address | offset) ||
        offset + size > memory->size || !is_reserved(address) || !is_reserved(address + size - 1) ||
        flags != 0) {
        return fake_go_on_if(false);
    }
    FakeObject *mapping = (FakeObject *)fake_make(
        (FakeMaking){&resource_mapping, .it = address, .size = size, .parents = {address},
                     .draws_on = handle, .device = &memory->device, .repeated = {size}});
    if (mapping != NULL && mapping->region != NULL) {
        Backing *backing = backing_of(memory, -1);
        join_backing(mapping, backing);
        mapping->region->pages->is_shared =
            backing->file >= 0 &&
            fake_system_map_file((void *)address, size, backing->file, offset);
        mapping->region->side = backing->properties.location.type > CU_MEM_LOCATION_TYPE_DEVICE
                                    ? FAKE_HOST_MEMORY
                                    : FAKE_DEVICE_MEMORY;
    }
    return CUDA_SUCCESS;
}

/* One call can take several whole mappings that touch each other. */
CUresult builtin_cuMemUnmap(CUdeviceptr address, size_t size)
{
    const FakeObject *mapping = mapping_at(address);
    if (mapping == NULL || mapping->size >= size) {
        return FAKE_GO_ON;
    }
    for (uintptr_t end = address + size; address < end && !fake_call_failed();) {
        mapping = mapping_at(address);
        size_t part =
            mapping != NULL && mapping->size < end - address ? mapping->size : end - address;
        fake_end(address,
                 (const FakeEnding[]){{&resource_mapping, false, FAKE_PULLS, {part}}, {0}});
        address += part;
    }
    return CUDA_SUCCESS;
}

CUresult builtin_cuMemRetainAllocationHandle(CUmemGenericAllocationHandle *out, void *address)
{
    const FakeObject *mapping = mapping_at((uintptr_t)address);
    if (mapping == NULL || out == NULL) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    Backing *backing = mapping->detail;
    FakeObject *memory = backing != NULL ? backing->handle : fake_find(mapping->draws_on);
    if (memory != NULL && memory->resource == &resource_physical_memory &&
        (backing != NULL || memory->serial < mapping->serial)) {
        memory->extra_ends++;
    } else if (backing != NULL) {
        memory = backing->handle = (FakeObject *)fake_make(
            (FakeMaking){.resource = &resource_physical_memory, .device = &mapping->device});
        memory->size = backing->size;
        join_backing(memory, backing);
    } else {
        return FAKE_GO_ON;
    }
    return FAKE_ANSWER(out, memory->value);
}

CUresult builtin_cuMemGetAllocationPropertiesFromHandle(CUmemAllocationProp *properties,
                                                        CUmemGenericAllocationHandle memory)
{
    return memory != 0 ? FAKE_ANSWER(properties, backing_of(fake_find(memory), -1)->properties)
                       : CUDA_ERROR_INVALID_VALUE;
}

CUresult builtin_cuMemSetAccess(CUdeviceptr address, size_t size, const CUmemAccessDesc *access,
                                size_t count)
{
    if (size == 0 || access == NULL || count == 0) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    for (uintptr_t end = address + size; address < end;) {
        FakeObject *mapping = mapping_at(address);
        if (mapping == NULL) {
            return CUDA_ERROR_INVALID_VALUE;
        }
        mapping->flags = access[count - 1].flags;
        address = mapping->key + mapping->size;
    }
    return CUDA_SUCCESS;
}

CUresult builtin_cuMemGetAccess(unsigned long long *flags, const CUmemLocation *location,
                                CUdeviceptr address)
{
    return location != NULL && mapping_at(address) != NULL
               ? FAKE_ANSWER(flags, mapping_at(address)->flags)
               : CUDA_ERROR_INVALID_VALUE;
}

CUresult builtin_cuMemExportToShareableHandle(void *out, CUmemGenericAllocationHandle memory,
                                              CUmemAllocationHandleType type,
                                              unsigned long long flags)
{
    int file = memory != 0 ? backing_of(fake_find(memory), -1)->file : -1;
    if (file < 0 || type != CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR || flags != 0) {
        return fake_go_on_if(false);
    }
    return FAKE_ANSWER((int *)out, dup(file));
}

CUresult builtin_cuMemImportFromShareableHandle(CUmemGenericAllocationHandle *out, void *handle,
                                                CUmemAllocationHandleType type)
{
    int file = (int)(intptr_t)handle;
    size_t size =
        type == CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR ? fake_system_describe_file(file).size : 0;
    if (size == 0 || out == NULL) {
        return fake_go_on_if(false);
    }
    *out = fake_make((FakeMaking){.resource = &resource_physical_memory});
    fake_find(*out)->size = size;
    (void)backing_of(fake_find(*out), dup(file));
    return CUDA_SUCCESS;
}
