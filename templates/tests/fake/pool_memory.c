/* Memory in stream order. A pool hands a freed block out again as soon as one stream allows it. */
#include "queues.h"
#include "system.h"

#include <stdlib.h>

#define MOST_IDLE_BLOCKS 64

typedef struct Block {
    uintptr_t address;
    size_t size;
    size_t pool; /* its serial, or zero for a device's own */
    FakeMoment freed;
    bool is_a_graphs; /* any launch may use it, so it is never handed out or unmapped */
    struct Block *next;
} Block;

/* By CUmemPool_attribute. */
typedef struct Pool {
    cuuint64_t values[CU_MEMPOOL_ATTR_USED_MEM_HIGH + 1];
} Pool;

static const Pool new_pool = {{
    [CU_MEMPOOL_ATTR_REUSE_FOLLOW_EVENT_DEPENDENCIES] = 1,
    [CU_MEMPOOL_ATTR_REUSE_ALLOW_OPPORTUNISTIC] = 1,
    [CU_MEMPOOL_ATTR_REUSE_ALLOW_INTERNAL_DEPENDENCIES] = 1,
}};

static Block *freed_blocks; /* the newest first */
static Pool *default_pool;

/* Null stands for a device's own pool, which the fake's devices share. */
static FakeObject *created_pool(uintptr_t value)
{
    FakeObject *pool = fake_find(value);
    return pool != NULL && !pool->is_view && strcmp(pool->type, "CUmemoryPool") == 0 ? pool : NULL;
}

static Pool *values_of(FakeObject *pool)
{
    Pool **values = pool != NULL ? (Pool **)&pool->description : &default_pool;
    if (*values == NULL) {
        *values = malloc(sizeof **values);
        **values = new_pool;
    }
    return *values;
}

static void count_use(FakeObject *pool, size_t change)
{
    cuuint64_t *values = values_of(pool)->values;
    cuuint64_t used = values[CU_MEMPOOL_ATTR_USED_MEM_CURRENT] += change;
    values[CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT] = used;
    if (used > values[CU_MEMPOOL_ATTR_USED_MEM_HIGH]) {
        values[CU_MEMPOOL_ATTR_USED_MEM_HIGH] = values[CU_MEMPOOL_ATTR_RESERVED_MEM_HIGH] = used;
    }
}

static void unmap_block(Block **link)
{
    Block *block = *link;
    *link = block->next;
    fake_system_unmap((void *)block->address, block->size);
    free(block);
}

void fake_pool_take_back(const FakeObject *memory)
{
    FakeObject *pool = created_pool(memory->draws_on);
    if (memory->key == (pool != NULL ? pool->serial : 0)) {
        count_use(pool, -memory->size);
    }
    Block *block = malloc(sizeof *block);
    *block = (Block){memory->value,           memory->size, memory->key, memory->moment,
                     memory->capture_id != 0, freed_blocks};
    freed_blocks = block;
    size_t idle = 0;
    for (Block **link = &freed_blocks; *link != NULL;) {
        if (fake_is_passed((*link)->freed) && !(*link)->is_a_graphs && ++idle > MOST_IDLE_BLOCKS) {
            unmap_block(link);
        } else {
            link = &(*link)->next;
        }
    }
}

bool fake_is_freed_block(uintptr_t address)
{
    const Block *block = freed_blocks;
    while (block != NULL && (address < block->address || address >= block->address + block->size)) {
        block = block->next;
    }
    return block != NULL;
}

void fake_reset_pools(void)
{
    while (freed_blocks != NULL) {
        unmap_block(&freed_blocks);
    }
    free(default_pool);
    default_pool = NULL;
}

/* Zero where there is none. */
static uintptr_t take_block(size_t pool, size_t size, const FakeQueue *queue)
{
    for (Block **link = &freed_blocks; *link != NULL && queue->capture == NULL;
         link = &(*link)->next) {
        Block *block = *link;
        if (block->pool == pool && block->size == fake_rounded(size) && !block->is_a_graphs &&
            (block->freed.queue == queue || fake_is_passed(block->freed))) {
            uintptr_t address = block->address;
            *link = block->next;
            free(block);
            return address;
        }
    }
    return 0;
}

CUresult builtin_cuMemAllocFromPoolAsync(CUdeviceptr *out, size_t size, CUmemoryPool from,
                                         CUstream stream)
{
    FakeQueue *queue = fake_queue_for_work(stream);
    if (queue != NULL) {
        fake_submit(queue, (FakeWork){.node_type = CU_GRAPH_NODE_TYPE_MEM_ALLOC});
    }
    if (queue == NULL || fake_call_failed()) {
        return CUDA_ERROR_INVALID_HANDLE;
    }
    FakeObject *pool = created_pool((uintptr_t)from);
    size_t serial = pool != NULL ? pool->serial : 0;
    *out = fake_make((FakeMaking){
        .resource = &resource_pool_memory,
        .size = size,
        .draws_on = (uintptr_t)from,
        .address = take_block(serial, size, queue),
    });
    FakeObject *memory = fake_memory_at(*out);
    if (memory != NULL) {
        memory->is_from_pool = true;
        memory->key = serial;
        memory->capture_id = fake_capture_id(queue);
        count_use(pool, memory->size);
    }
    return CUDA_SUCCESS;
}

CUresult builtin_cuMemAllocAsync(CUdeviceptr *out, size_t size, CUstream stream)
{
    return builtin_cuMemAllocFromPoolAsync(out, size, NULL, stream);
}

CUresult builtin_cuMemFreeAsync(CUdeviceptr address, CUstream stream)
{
    FakeQueue *queue = fake_queue_for_work(stream);
    FakeObject *memory = fake_memory_at(address);
    if (queue == NULL || (queue->capture != NULL && (memory == NULL || memory->capture_id == 0))) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    FakeMoment moment = fake_submit(queue, (FakeWork){.node_type = CU_GRAPH_NODE_TYPE_MEM_FREE});
    if (memory != NULL) {
        memory->moment = moment;
        /* Work that is still queued may use imported memory too, which no pool hands out. */
        memory->key = memory->is_from_pool ? memory->key : SIZE_MAX;
        memory->is_from_pool = true;
    }
    fake_end(address,
             (const FakeEnding[]){
                 {.resource = &resource_imported_pool_memory, .running_work = FAKE_ORDERED},
                 {.resource = &resource_pool_memory, .running_work = FAKE_ORDERED},
                 {0},
             });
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
    memcpy(value, &values_of(created_pool((uintptr_t)pool))->values[attribute],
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
    memcpy(&values_of(created_pool((uintptr_t)pool))->values[attribute], value,
           size_of_attribute(attribute));
    return CUDA_SUCCESS;
}
