/* Pools, their attributes, and who has access to them. */
#include "pools.h"

#include <stdlib.h>
#include <unistd.h>

/* A pool reserves memory in steps of this size. */
#define POOL_STEP ((size_t)32 << 20)

/* Older toolkits lack these names. */
enum {
    HOST_LOCATION = 2,
    MANAGED_ALLOCATION = 2
};

static void free_pool(FakeObject *object)
{
    const FakePool *pool = object->detail;
    if (pool->file >= 0) {
        close(pool->file);
    }
    fake_free_detail(object);
}

FakePool *fake_pool_of(FakeObject *object)
{
    bool is_new = object->detail == NULL;
    FakePool *pool = fake_detail(object, sizeof *pool, free_pool);
    if (is_new) {
        CUmemPoolProps plainest = {.allocType = CU_MEM_ALLOCATION_TYPE_PINNED,
                                   .location.type = CU_MEM_LOCATION_TYPE_DEVICE};
        pool->properties =
            object->description != NULL ? *(CUmemPoolProps *)object->description : plainest;
        pool->values[CU_MEMPOOL_ATTR_REUSE_FOLLOW_EVENT_DEPENDENCIES] = 1;
        pool->values[CU_MEMPOOL_ATTR_REUSE_ALLOW_OPPORTUNISTIC] = 1;
        pool->values[CU_MEMPOOL_ATTR_REUSE_ALLOW_INTERNAL_DEPENDENCIES] = 1;
        pool->file = -1;
    }
    return pool;
}

FakeSide fake_side_of_pool(const FakePool *pool)
{
    return (int)pool->properties.allocType == MANAGED_ALLOCATION  ? FAKE_MANAGED_MEMORY
           : (int)pool->properties.location.type >= HOST_LOCATION ? FAKE_HOST_MEMORY
                                                                  : FAKE_DEVICE_MEMORY;
}

size_t fake_limit_of_pool(const FakePool *pool)
{
#if CUDA_VERSION >= 12020
    size_t asked = pool->properties.maxSize;
#else
    size_t asked = 0;
    (void)pool;
#endif
    return asked > 0 && asked < SIZE_MAX - POOL_STEP ? fake_round_up(asked, POOL_STEP) : SIZE_MAX;
}

static CUresult check_location(CUmemLocation location)
{
    return location.type == CU_MEM_LOCATION_TYPE_DEVICE ? fake_check_device(location.id)
                                                        : CUDA_SUCCESS;
}

CUresult builtin_cuMemPoolCreate(CUmemoryPool *out, const CUmemPoolProps *properties)
{
    bool is_pinned = properties != NULL && properties->allocType == CU_MEM_ALLOCATION_TYPE_PINNED;
    return fake_go_on_if(out != NULL && properties != NULL &&
                         check_location(properties->location) == CUDA_SUCCESS &&
                         (is_pinned ? properties->location.type != 0
                                    : (int)properties->allocType == MANAGED_ALLOCATION));
}

/* It remembers in `draws_on` which pool is current in its place. */
static FakeObject *default_pool(CUmemLocation location, CUmemAllocationType type)
{
    bool is_device = location.type == CU_MEM_LOCATION_TYPE_DEVICE;
    uintptr_t key = (uintptr_t)type << 16 | (uintptr_t)location.type << 8 |
                    (is_device ? (uint8_t)location.id : 0);
    FakeObject *pool = (FakeObject *)fake_view("CUmemoryPool", 0, key);
    if (pool != NULL) {
        fake_pool_of(pool)->properties = (CUmemPoolProps){.allocType = type, .location = location};
    }
    return pool;
}

static FakeObject *current_pool(CUmemLocation location, CUmemAllocationType type)
{
    FakeObject *own = default_pool(location, type);
    FakeObject *chosen = own != NULL ? fake_find(own->draws_on) : NULL;
    return chosen != NULL && chosen->serial == own->size ? chosen : own;
}

static CUmemLocation on_device(CUdevice device)
{
    CUmemLocation location = {.type = CU_MEM_LOCATION_TYPE_DEVICE};
    location.id = device;
    return location;
}

FakeObject *fake_current_pool(CUdevice device)
{
    return current_pool(on_device(device), CU_MEM_ALLOCATION_TYPE_PINNED);
}

static bool is_place_of_pools(const CUmemLocation *location)
{
    fake_refuse(location != NULL ? check_location(*location) : CUDA_SUCCESS);
    return location != NULL && !fake_call_failed();
}

CUresult builtin_cuMemGetDefaultMemPool(CUmemoryPool *out, CUmemLocation *location,
                                        CUmemAllocationType type)
{
    return is_place_of_pools(location)
               ? FAKE_ANSWER(out, (CUmemoryPool)default_pool(*location, type))
               : CUDA_ERROR_INVALID_VALUE;
}

CUresult builtin_cuMemGetMemPool(CUmemoryPool *out, CUmemLocation *location,
                                 CUmemAllocationType type)
{
    return is_place_of_pools(location)
               ? FAKE_ANSWER(out, (CUmemoryPool)current_pool(*location, type))
               : CUDA_ERROR_INVALID_VALUE;
}

CUresult builtin_cuMemSetMemPool(CUmemLocation *location, CUmemAllocationType type,
                                 CUmemoryPool pool)
{
    if (pool == NULL || !is_place_of_pools(location)) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    FakeObject *own = default_pool(*location, type);
    own->draws_on = (uintptr_t)pool;
    own->size = ((FakeObject *)pool)->serial; /* Its address may become another pool's. */
    return CUDA_SUCCESS;
}

CUresult builtin_cuDeviceGetDefaultMemPool(CUmemoryPool *out, CUdevice device)
{
    CUmemLocation location = on_device(device);
    return builtin_cuMemGetDefaultMemPool(out, &location, CU_MEM_ALLOCATION_TYPE_PINNED);
}

CUresult builtin_cuDeviceGetMemPool(CUmemoryPool *out, CUdevice device)
{
    CUmemLocation location = on_device(device);
    return builtin_cuMemGetMemPool(out, &location, CU_MEM_ALLOCATION_TYPE_PINNED);
}

CUresult builtin_cuDeviceSetMemPool(CUdevice device, CUmemoryPool pool)
{
    CUmemLocation location = on_device(device);
    return builtin_cuMemSetMemPool(&location, CU_MEM_ALLOCATION_TYPE_PINNED, pool);
}

static void raise_to(cuuint64_t *value, cuuint64_t least)
{
    *value = *value > least ? *value : least;
}

/* A real pool gives back what is above its threshold at the next wait, and the fake's at once. */
void fake_pool_count_use(FakeObject *pool, size_t change)
{
    cuuint64_t *values = fake_pool_of(pool)->values;
    cuuint64_t *reserved = &values[CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT];
    cuuint64_t used = values[CU_MEMPOOL_ATTR_USED_MEM_CURRENT] += change;
    *reserved = *reserved > values[CU_MEMPOOL_ATTR_RELEASE_THRESHOLD] ? 0 : *reserved;
    raise_to(reserved, fake_round_up(used, POOL_STEP));
    raise_to(&values[CU_MEMPOOL_ATTR_RESERVED_MEM_HIGH], *reserved);
    raise_to(&values[CU_MEMPOOL_ATTR_USED_MEM_HIGH], used);
}

CUresult builtin_cuMemPoolTrimTo(CUmemoryPool pool, size_t kept)
{
    if (pool == NULL) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    cuuint64_t *values = fake_pool_of((FakeObject *)pool)->values;
    cuuint64_t needed = values[CU_MEMPOOL_ATTR_USED_MEM_CURRENT];
    raise_to(&needed, kept);
    if (needed < values[CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT]) {
        values[CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT] = fake_round_up(needed, POOL_STEP);
    }
    return CUDA_SUCCESS;
}

static size_t size_of_attribute(CUmemPool_attribute attribute)
{
    if (attribute < CU_MEMPOOL_ATTR_REUSE_FOLLOW_EVENT_DEPENDENCIES ||
        attribute > CU_MEMPOOL_ATTR_USED_MEM_HIGH) {
        return 0;
    }
    return attribute < CU_MEMPOOL_ATTR_RELEASE_THRESHOLD ? sizeof(int) : sizeof(cuuint64_t);
}

CUresult builtin_cuMemPoolGetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute,
                                       void *value)
{
    if (pool == NULL || value == NULL || size_of_attribute(attribute) == 0) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    memcpy(value, &fake_pool_of((FakeObject *)pool)->values[attribute],
           size_of_attribute(attribute));
    return CUDA_SUCCESS;
}

CUresult builtin_cuMemPoolSetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute,
                                       void *value)
{
    if (pool == NULL || value == NULL || size_of_attribute(attribute) == 0 ||
        attribute == CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT ||
        attribute == CU_MEMPOOL_ATTR_USED_MEM_CURRENT) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    memcpy(&fake_pool_of((FakeObject *)pool)->values[attribute], value,
           size_of_attribute(attribute));
    return CUDA_SUCCESS;
}

static bool is_home_of(FakeObject *object, CUmemLocation location)
{
    const FakePool *pool = fake_pool_of(object);
    bool is_on_device = fake_side_of_pool(pool) == FAKE_DEVICE_MEMORY;
    return fake_machine.stands_in &&
           (location.type == CU_MEM_LOCATION_TYPE_DEVICE
                ? is_on_device && pool->properties.location.id == location.id
                : !is_on_device);
}

/* Taking access away faults any work that still uses the pool's memory, even memory that is freed.
 */
CUresult builtin_cuMemPoolSetAccess(CUmemoryPool pool, const CUmemAccessDesc *access, size_t count)
{
    FakeObject *object = (FakeObject *)pool;
    if (object == NULL || (access == NULL && count > 0)) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    for (size_t i = 0; i < count; i++) {
        bool is_granted = access[i].flags != CU_MEM_ACCESS_FLAGS_PROT_NONE;
        if (fake_check_device(access[i].location.id) != CUDA_SUCCESS ||
            (!is_granted && is_home_of(object, access[i].location))) {
            return CUDA_ERROR_INVALID_DEVICE;
        }
        unsigned bit = 1U << access[i].location.id;
        if (!is_granted && (object->pool_access & bit) != 0 &&
            fake_work_draws_on((uintptr_t)pool)) {
            fake_fault_device();
        }
        object->pool_access = is_granted ? object->pool_access | bit : object->pool_access & ~bit;
    }
    return CUDA_SUCCESS;
}

CUresult builtin_cuMemPoolGetAccess(CUmemAccess_flags *flags, CUmemoryPool pool,
                                    CUmemLocation *location)
{
    FakeObject *object = (FakeObject *)pool;
    if (object == NULL || location == NULL || fake_check_device(location->id) != CUDA_SUCCESS) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    bool has_access = is_home_of(object, *location) || (object->pool_access & (1U << location->id));
    return FAKE_ANSWER(flags, has_access ? CU_MEM_ACCESS_FLAGS_PROT_READWRITE
                                         : CU_MEM_ACCESS_FLAGS_PROT_NONE);
}
/* Template revision 0.4.0 */
