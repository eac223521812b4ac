/* Random operations and faults, against a model of what should be alive. */
#include "support.h"

#include <stdlib.h>

#define SEEDS 40
#define STEPS 400
#define SLOTS 24

typedef enum Family {
    CONTEXT,
    STREAM,
    EVENT,
    POOL,
    POINTER,
    ARRAY,
    SURFACE,
    FAMILY_COUNT
} Family;

/* A resource is alive while a slot or a live resource refers to it. */
typedef struct Resource {
    Family family;
    int references;
    uintptr_t raw;
    struct Resource *keeps[2];
} Resource;

typedef struct Slot {
    cuh_OpaqueHandle handle;
    Resource *resource;
} Slot;

static Resource resources[STEPS];
static size_t resource_count;
static Slot slots[SLOTS];
static unsigned seed;

/* A pointer with no stream is freed on the default stream of whichever context is current. */
static CUcontext default_context;

static size_t below(size_t limit)
{
    return (size_t)rand_r(&seed) % limit;
}

static Resource *hold(Resource *resource)
{
    if (resource != NULL) {
        resource->references++;
    }
    return resource;
}

static void drop(Resource *resource)
{
    if (resource != NULL && --resource->references == 0) {
        drop(resource->keeps[0]);
        drop(resource->keeps[1]);
    }
}

static void put(Slot slot)
{
    Slot *target = &slots[below(SLOTS)];
    cuh_release(&target->handle);
    drop(target->resource);
    *target = slot;
}

/* An empty slot where there is none of this family. */
static Slot pick(Family family)
{
    for (size_t i = 0, start = below(SLOTS); i < SLOTS; i++) {
        Slot slot = slots[(start + i) % SLOTS];
        if (slot.resource != NULL && slot.resource->family == family) {
            return slot;
        }
    }
    return (Slot){0};
}

#define AS(type, slot)                                                                             \
    ((cuh_##type){(__typeof__(EMPTY(type).raw))(uintptr_t)(slot).handle.raw, (slot).handle.box})

#define MAKE(type, call)                                                                           \
    do {                                                                                           \
        cuh_##type h;                                                                              \
        status = (call);                                                                           \
        made = cuh_as_opaque(h);                                                                   \
        cuh_release(&h);                                                                           \
    } while (0)

static CUresult make(Family family, Slot first, Slot second, cuh_OpaqueHandle *out)
{
    cuh_ContextHandle context = AS(ContextHandle, first);
    cuh_OpaqueHandle made = {0};
    CUresult status = CUDA_SUCCESS;
    CUresult restore = CUDA_SUCCESS;
    if (family == CONTEXT) {
        MAKE(ContextHandle, cuh_get_primary_context(&h, (int)below(FAKE_DEVICE_COUNT)));
        cuh_cache_clearer();
    } else if (family == STREAM) {
        MAKE(StreamHandle, cuh_create_stream_handle(&h, context, 0, 0, &restore));
    } else if (family == EVENT) {
        MAKE(EventHandle, cuh_create_event_handle(&h, context, 0, 0, 0, 0, 0, &restore));
    } else if (family == POOL) {
        MAKE(MemoryPoolHandle, cuh_create_mempool_handle(&h, &(CUmemPoolProps){0}));
    } else if (family == POINTER) {
        MAKE(DevicePtrHandle, cuh_deviceptr_alloc_from_pool(&h, 1, AS(MemoryPoolHandle, first),
                                                            AS(StreamHandle, second)));
    } else if (family == SURFACE) {
        MAKE(SurfObjectHandle,
             cuh_create_surf_object_handle(&h, context, &(CUDA_RESOURCE_DESC){0},
                                           AS(OpaqueArrayHandle, second), &restore));
    } else {
        uintptr_t raw = fake_new("CUarray");
        MAKE(OpaqueArrayHandle, cuh_create_array_handle_owning(&h, (CUarray)raw));
        if (status != CUDA_SUCCESS) {
            fake_delete(raw);
        }
    }
    *out = made;
    return status;
}

static void create(void)
{
    Family family = (Family)below(FAMILY_COUNT);
    bool stands_alone = family == CONTEXT || family == POOL || family == ARRAY;
    Slot first = stands_alone ? (Slot){0} : pick(family == POINTER ? POOL : CONTEXT);
    Slot second = family == POINTER ? pick(STREAM) : family == SURFACE ? pick(ARRAY) : (Slot){0};
    size_t fault = below(16);
    cuh_retry_deferred_cleanup();
    allocations_intercept(fault == 0 ? always : NULL);
    fake_fail_call(fault <= 4 ? (unsigned)fault : 0, CUDA_ERROR_UNKNOWN);
    cuh_OpaqueHandle made;
    CUresult status = make(family, first, second, &made);
    allocations_intercept(NULL);
    fake_fail_call(0, CUDA_SUCCESS);
    fake_set_current_context(default_context);

    if (family == POOL && fault == 2) {
        take_report(CUDA_ERROR_UNKNOWN, "cuThreadExchangeStreamCaptureMode failed");
    }
    assert_int_equal(status == CUDA_SUCCESS, !cuh_is_empty(made));
    assert_true(status == CUDA_SUCCESS || fault <= 4 || (!stands_alone && first.resource == NULL));
    if (status == CUDA_SUCCESS) {
        Resource *resource = &resources[resource_count++];
        *resource = (Resource){
            family, 1, (uintptr_t)made.raw, {hold(first.resource), hold(second.resource)}};
        put((Slot){made, resource});
    }
}

static void look_up_stream(void)
{
    Slot stream = pick(STREAM);
    if (stream.resource != NULL) {
        cuh_StreamHandle found = cuh_create_stream_handle_ref(stream.handle.raw);
        assert_ptr_equal(found.box, stream.handle.box);
        put((Slot){cuh_as_opaque(found), hold(stream.resource)});
        cuh_release(&found);
    }
}

static void change_stream(void)
{
    Slot pointer = pick(POINTER);
    Slot stream = pick(STREAM);
    if (pointer.resource != NULL) {
        OK(cuh_set_deallocation_stream(AS(DevicePtrHandle, pointer), AS(StreamHandle, stream)));
        hold(stream.resource);
        drop(pointer.resource->keeps[1]);
        pointer.resource->keeps[1] = stream.resource;
    }
}

/* Handles of one primary context share one object of the driver. */
static void compare_with_driver(void)
{
    size_t expected = 0;
    cuh_retry_deferred_cleanup(); /* This ends the events behind a pool's frees. */
    for (size_t i = 0; i < resource_count; i++) {
        bool is_first = resources[i].references > 0;
        assert_true(!is_first || fake_is_alive(resources[i].raw));
        for (size_t j = 0; j < i && is_first; j++) {
            is_first = resources[j].references == 0 || resources[j].raw != resources[i].raw;
        }
        expected += is_first;
    }
    assert_int_equal(fake_live_objects(), expected);
}

TEST(random_sequences_agree_with_the_model)
{
    fake_intercept(NULL, NULL);
    default_context = enter_foreign_context();
    for (unsigned run = 1; run <= SEEDS; run++) {
        seed = run;
        resource_count = 0;
        for (size_t step = 0; step < STEPS; step++) {
            Slot some = slots[below(SLOTS)];
            size_t choice = below(10);
            if (choice < 6) {
                create();
            } else if (choice == 6) {
                put((Slot){cuh_retain(some.handle), hold(some.resource)});
            } else if (choice == 7) {
                look_up_stream();
            } else if (choice == 8) {
                change_stream();
            } else {
                put((Slot){0});
            }
            compare_with_driver();
        }
        assert_true(resource_count > STEPS / 5);
        for (size_t i = 0; i < SLOTS; i++) {
            cuh_release(&slots[i].handle);
            slots[i].resource = NULL;
        }
        cuh_retry_deferred_cleanup();
        assert_int_equal(fake_live_objects(), 0);
    }
}
