/* Memory in stream order, from a pool or from a graph's allocation node. */
#include "pools.h"

/* By CUgraphMem_attribute. The devices share them. */
static cuuint64_t graph_memory[CU_GRAPH_MEM_ATTR_RESERVED_MEM_HIGH + 1];
static size_t allocated_by_graphs;

/* Pool memory has its pool's serial as its key, since the pool may go first. */
void fake_pool_take_back(const FakeObject *memory)
{
    if (memory->resource != &resource_pool_memory) {
        return;
    }
    FakeObject *pool = fake_find(memory->draws_on);
    if (memory->draws_on == 0) {
        allocated_by_graphs -= memory->size;
    } else if (pool != NULL && pool->serial == memory->key) {
        fake_pool_count_use(pool, -memory->size);
    }
}

static void allocate_on(FakeQueue *queue, FakeMaking making, FakeAct act, CUdeviceptr *out)
{
    *out = fake_make(making);
    FakeObject *memory = fake_memory_at(*out);
    if (memory != NULL) {
        FakeWork work = {FAKE_ALLOCATE, .act = act};
        memory->made_at = act.site;
        memory->region->is_unmade = true;
        memory->region->made.act = (FakeAct){act.site, act.launch, queue->made_at, queue->number};
        fake_work_add_use(&work, memory->region, true);
        fake_submit(queue, work);
    }
}

CUresult fake_describe_allocation(FakeOperation *operation, CUDA_MEM_ALLOC_NODE_PARAMS *request)
{
    if (request == NULL || request->bytesize == 0) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    FakePages *pages =
        request->bytesize <= fake_machine.memory ? fake_pages_for_graph(request->bytesize) : NULL;
    if (pages == NULL) {
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    request->dptr = pages->start;
    *operation = (FakeOperation){CU_GRAPH_NODE_TYPE_MEM_ALLOC, .allocation = {*request, pages}};
    return CUDA_SUCCESS;
}

bool fake_is_a_graphs(CUdeviceptr address)
{
    const FakeRegion *region = fake_region_at(address);
    return region != NULL && region->start == address &&
           (region->pages->graph_nodes > 0 ||
            (region->object != NULL && region->object->resource == &resource_pool_memory &&
             region->pool == 0));
}

static void count_graph_memory(void)
{
    for (size_t i = 0; i < sizeof graph_memory / sizeof graph_memory[0]; i++) {
        size_t needed = fake_round_up(allocated_by_graphs, FAKE_GRANULARITY);
        graph_memory[i] = graph_memory[i] > needed ? graph_memory[i] : needed;
    }
}

void fake_queue_allocation(FakeQueue *queue, const FakeOperation *operation, FakeAct act)
{
    FakeMaking making = {&resource_pool_memory, .size = operation->allocation.request.bytesize,
                         .memory = &(FakeMemory){.pages = operation->allocation.pages}};
    CUdeviceptr address = 0;
    allocate_on(queue, making, act, &address);
    allocated_by_graphs += address != 0 ? making.size : 0;
    count_graph_memory();
}

static CUresult capture_allocation(CUdeviceptr *out, size_t size, CUstream stream)
{
    FakeOperation operation;
    CUDA_MEM_ALLOC_NODE_PARAMS request = {.bytesize = size};
    CUresult status = fake_describe_allocation(&operation, &request);
    fake_refuse(status == CUDA_SUCCESS ? fake_issue(stream, &operation) : status);
    FAKE_GIVE(out, request.dptr);
    return CUDA_SUCCESS;
}

/* With a null `from`, it takes the current pool of the stream's device. */
static CUresult allocate_from(CUdeviceptr *out, size_t size, CUmemoryPool from, CUstream stream)
{
    FakeQueue *queue = fake_queue_for_work(stream);
    if (queue == NULL || out == NULL) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    if (size == 0 && (fake_machine.stands_in || queue->capture != NULL)) {
        return FAKE_ANSWER(out, 0);
    }
    if (queue->capture != NULL) {
        return capture_allocation(out, size, stream);
    }
    if (fake_machine.stands_in) {
        fake_refuse_during_capture();
    }
    FakeObject *pool = from != NULL
                           ? (FakeObject *)from
                           : fake_current_pool(queue->context != NULL ? queue->context->device : 0);
    if (pool == NULL ||
        (pool->resource == &resource_imported_memory_pool && fake_machine.stands_in)) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    const FakePool *details = fake_pool_of(pool);
    FakeSide side = fake_side_of_pool(details);
    size_t limit = fake_limit_of_pool(details);
    if (size > limit || details->values[CU_MEMPOOL_ATTR_USED_MEM_CURRENT] > limit - size) {
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    FakeMaking making = {&resource_pool_memory,
                         .size = size,
                         .draws_on = (uintptr_t)pool,
                         .key = pool->serial,
                         .device =
                             side == FAKE_DEVICE_MEMORY ? &details->properties.location.id : NULL,
                         .memory = &(FakeMemory){side, .queue = queue}};
    allocate_on(queue, making, (FakeAct){.site = fake_site()}, out);
    if (*out != 0) {
        fake_pool_count_use(pool, fake_memory_at(*out)->size);
    }
    return CUDA_SUCCESS;
}

CUresult builtin_cuMemAllocFromPoolAsync(CUdeviceptr *out, size_t size, CUmemoryPool from,
                                         CUstream stream)
{
    return from != NULL || !fake_machine.stands_in ? allocate_from(out, size, from, stream)
                                                   : CUDA_ERROR_INVALID_VALUE;
}

CUresult builtin_cuMemAllocAsync(CUdeviceptr *out, size_t size, CUstream stream)
{
    return allocate_from(out, size, NULL, stream);
}

void fake_queue_free(FakeQueue *queue, CUdeviceptr address, FakeAct act)
{
    FakeRegion *region = fake_region_retain(fake_region_at(address));
    bool was_never_launched = region != NULL && region->object == NULL && region->is_unmade &&
                              region->pages->graph_nodes > 0 && region->pages->freed_on == NULL;
    bool is_live = region != NULL && region->object != NULL;
    if (is_live) {
        region->pages->freed_on = queue;
    }
    if (!was_never_launched) {
        fake_end(address,
                 (const FakeEnding[]){
                     {.resource = &resource_imported_pool_memory, .running_work = FAKE_ORDERED},
                     {.resource = &resource_pool_memory, .running_work = FAKE_ORDERED},
                     {.resource = &resource_device_memory, .running_work = FAKE_ORDERED},
                     {0},
                 });
    }
    if (is_live && region->object == NULL) {
        FakeWork work = {FAKE_FREE, .act = act};
        fake_work_add_use(&work, region, true);
        fake_submit(queue, work);
    } else if (is_live) {
        region->pages->freed_on = NULL;
    }
    fake_region_release(region);
}

CUresult builtin_cuMemFreeAsync(CUdeviceptr address, CUstream stream)
{
    const FakeQueue *queue = fake_queue_for_work(stream);
    if (queue == NULL || address == 0) {
        return CUDA_SUCCESS;
    }
    if (queue->capture != NULL && !fake_is_a_graphs(address)) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    return fake_issue(stream, &(FakeOperation){CU_GRAPH_NODE_TYPE_MEM_FREE, .freed = address});
}

CUresult builtin_cuDeviceGraphMemTrim(CUdevice device)
{
    graph_memory[CU_GRAPH_MEM_ATTR_USED_MEM_CURRENT] = 0;
    graph_memory[CU_GRAPH_MEM_ATTR_RESERVED_MEM_CURRENT] = 0;
    count_graph_memory();
    return fake_check_device(device);
}

CUresult builtin_cuDeviceGetGraphMemAttribute(CUdevice device, CUgraphMem_attribute attribute,
                                              void *value)
{
    fake_refuse(fake_check_device(device));
    return (unsigned)attribute <= CU_GRAPH_MEM_ATTR_RESERVED_MEM_HIGH
               ? FAKE_ANSWER((cuuint64_t *)value, graph_memory[attribute])
               : CUDA_ERROR_INVALID_VALUE;
}

CUresult builtin_cuDeviceSetGraphMemAttribute(CUdevice device, CUgraphMem_attribute attribute,
                                              void *value)
{
    if ((attribute != CU_GRAPH_MEM_ATTR_USED_MEM_HIGH &&
         attribute != CU_GRAPH_MEM_ATTR_RESERVED_MEM_HIGH) ||
        value == NULL || *(cuuint64_t *)value != 0) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    graph_memory[attribute] = 0;
    return fake_check_device(device);
}
/* Template revision 0.4.0 */
