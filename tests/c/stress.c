/* Sixteen threads share handles of every family, with faults injected. STRESS_OPERATIONS sets how
 * long. */
#include "runtime/tracking.h"
#include "runtime/weak.h"
#include "system.h"
#include "threads.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#define THREADS 16
#define LONGEST_CHAIN 8
#define SLOTS_PER_FAMILY 4

typedef enum Family {
    CONTEXT,
    GREEN,
    STREAM,
    EVENT,
    POOL,
    POINTER,
    LIBRARY,
    KERNEL,
    GRAPH,
    NODE,
    EXEC,
    GRAPHICS,
    ARRAY,
    MIPMAP,
    TEXTURE,
    SURFACE,
    OTHER,
    FAMILY_COUNT
} Family;

typedef struct Slot {
    pthread_mutex_t mutex;
    cuh_OpaqueHandle handle;
} Slot;

static Slot slots[FAMILY_COUNT][SLOTS_PER_FAMILY];
static HostObject owner;
static pthread_barrier_t all_are_here;
static CUcontext for_empty_streams;
static long operations_each;
static long made_count[FAMILY_COUNT];

static _Thread_local unsigned seed;
static _Thread_local cuh_OpaqueHandle taken[4];
static _Thread_local size_t taken_count;

static unsigned below(unsigned limit)
{
    /* Windows has no rand_r. */
    seed = seed * 1103515245 + 12345;
    return (seed >> 16) % limit;
}

/* A reference that lasts until the end of the operation. */
static cuh_OpaqueHandle take(Family family)
{
    Slot *slot = &slots[family][below(SLOTS_PER_FAMILY)];
    pthread_mutex_lock(&slot->mutex);
    taken[taken_count] = cuh_retain(slot->handle);
    pthread_mutex_unlock(&slot->mutex);
    return taken[taken_count++];
}

static void put(Family family, cuh_OpaqueHandle handle)
{
    Slot *slot = &slots[family][below(SLOTS_PER_FAMILY)];
    __atomic_fetch_add(&made_count[family], !cuh_is_empty(handle), __ATOMIC_RELAXED);
    pthread_mutex_lock(&slot->mutex);
    cuh_OpaqueHandle old = slot->handle;
    slot->handle = handle;
    pthread_mutex_unlock(&slot->mutex);
    cuh_release(&old);
}

#define TAKE(type, family)                                                                         \
    (take(family),                                                                                 \
     (cuh_##type){(__typeof__(EMPTY(type).raw))(uintptr_t)taken[taken_count - 1].raw,              \
                  taken[taken_count - 1].box})

/* Declares `h` for the call, and shares it if the call succeeds. */
#define MAKE(type, family, call)                                                                   \
    do {                                                                                           \
        cuh_##type h;                                                                              \
        if ((call) == CUDA_SUCCESS) {                                                              \
            put(family, cuh_as_opaque(h));                                                         \
        }                                                                                          \
        cuh_release(&h);                                                                           \
    } while (0)

#define ADOPT(type, family, function, raw_type)                                                    \
    do {                                                                                           \
        uintptr_t raw = fake_new(raw_type);                                                        \
        MAKE(type, family, function(&h, (__typeof__(h.raw))raw) ? (fake_delete(raw), 1) : 0);      \
    } while (0)

/* A pool leaks on purpose if no event can be put behind its free. */
static bool is_marking(void)
{
    return cuh_thread.limits & CUH_IN_OWN_CALLS;
}

/* Only creations fail, so that any leak is the layer's. */
static CUresult inject(const FakeCall *call)
{
    bool creates = strstr(call->name, "Create") || strstr(call->name, "Alloc") ||
                   strstr(call->name, "Retain") || strstr(call->name, "Import");
    return creates && !is_marking() && below(16) == 0 ? CUDA_ERROR_UNKNOWN : CUDA_SUCCESS;
}

static bool fail_some_allocation(void)
{
    return seed != 0 && !cuh_tracking_is_on && !is_marking() && below(32) == 0;
}

static void use_contexts(unsigned choice)
{
    cuh_ContextHandle context = TAKE(ContextHandle, CONTEXT);
    cuh_StreamHandle stream = TAKE(StreamHandle, STREAM);
    cuh_GreenCtxHandle green = TAKE(GreenCtxHandle, GREEN);
    if (choice == 0) {
        MAKE(ContextHandle, CONTEXT, cuh_get_primary_context(&h, (int)below(2)));
    } else if (choice == 1) {
        MAKE(GreenCtxHandle, GREEN, cuh_create_green_ctx_handle(&h, &(CUdevResource){0}, 1, 0, 0));
    } else if (choice == 2) {
        MAKE(ContextHandle, CONTEXT, cuh_create_context_handle_from_green_ctx(&h, green));
    } else if (choice == 3) {
        MAKE(StreamHandle, STREAM,
             cuh_create_stream_handle(&h, context, CU_STREAM_NON_BLOCKING, 0, NULL));
    } else if (choice == 4) {
        MAKE(EventHandle, EVENT, cuh_create_event_handle(&h, context, 0, 0, 0, 0, 0, NULL));
    } else {
        /* The lookup races with whoever drops the stream once this thread has let go. */
        cuh_release(&taken[1]);
        cuh_StreamHandle found = cuh_create_stream_handle_ref(stream.raw);
        cuh_release(&found);
    }
}

static void use_memory(unsigned choice)
{
    cuh_MemoryPoolHandle pool = TAKE(MemoryPoolHandle, POOL);
    cuh_StreamHandle stream = TAKE(StreamHandle, STREAM);
    cuh_GraphicsResourceHandle resource = TAKE(GraphicsResourceHandle, GRAPHICS);
    CUmemPoolPtrExportData data = {{(unsigned char)below(3)}};
    if (choice == 0) {
        MAKE(MemoryPoolHandle, POOL, cuh_create_mempool_handle(&h, &(CUmemPoolProps){0}));
    } else if (choice == 1) {
        MAKE(DevicePtrHandle, POINTER, cuh_deviceptr_alloc_from_pool(&h, 1, pool, stream));
    } else if (choice == 2) {
        MAKE(DevicePtrHandle, POINTER, cuh_deviceptr_import_ipc(&h, pool, &data, stream));
    } else if (choice == 3) {
        MAKE(DevicePtrHandle, POINTER, cuh_deviceptr_create_with_mr(&h, 64, 1, &owner));
    } else if (choice == 4) {
        ADOPT(GraphicsResourceHandle, GRAPHICS, cuh_create_graphics_resource_handle,
              "CUgraphicsResource");
    } else {
        MAKE(DevicePtrHandle, POINTER,
             cuh_deviceptr_create_mapped_graphics(&h, 64, resource, stream));
    }
}

static void use_arrays(unsigned choice)
{
    static const CUDA_ARRAY3D_DESCRIPTOR shape;
    static const CUDA_RESOURCE_DESC resource;
    static const CUDA_TEXTURE_DESC sampling;
    cuh_ContextHandle context = TAKE(ContextHandle, CONTEXT);
    cuh_OpaqueArrayHandle array = TAKE(OpaqueArrayHandle, ARRAY);
    cuh_MipmappedArrayHandle mipmap = TAKE(MipmappedArrayHandle, MIPMAP);
    cuh_DevicePtrHandle memory = TAKE(DevicePtrHandle, POINTER);
    if (choice == 0) {
        MAKE(OpaqueArrayHandle, ARRAY, cuh_create_array_handle(&h, context, &shape, NULL));
    } else if (choice == 1) {
        MAKE(MipmappedArrayHandle, MIPMAP,
             cuh_create_mipmapped_array_handle(&h, context, &shape, 1, NULL));
    } else if (choice == 2) {
        MAKE(OpaqueArrayHandle, ARRAY, cuh_create_array_level_handle(&h, mipmap, 0));
    } else if (choice == 3) {
        MAKE(SurfObjectHandle, SURFACE,
             cuh_create_surf_object_handle(&h, context, &resource, array, NULL));
    } else {
        MAKE(TexObjectHandle, TEXTURE,
             cuh_create_tex_object_handle_linear(&h, context, &resource, &sampling, memory, NULL));
    }
}

/* A graph is changed only before it is shared, as callers must serialise changes. */
static CUresult make_attached_graph(cuh_GraphHandle *out)
{
    uintptr_t raw = fake_new("CUgraph");
    CUresult status = cuh_create_graph_handle(out, (CUgraph)raw);
    cuh_PreparedAttachment prepared;
    cuh_OpaqueHandle pointer = take(POINTER);
    if (status != CUDA_SUCCESS) {
        fake_delete(raw);
    } else if (cuh_graph_prepare_attachment(*out, pointer, take(KERNEL), &prepared) ==
               CUDA_SUCCESS) {
        REQUIRE(cuh_graph_commit_attachment(&prepared, (CUgraphNode)8) == CUDA_SUCCESS);
        MAKE(GraphExecHandle, EXEC,
             cuh_create_graph_exec_handle(&h, *out, &(CUDA_GRAPH_INSTANTIATE_PARAMS){0}));
    }
    return status;
}

static void use_code(unsigned choice)
{
    cuh_LibraryHandle library = TAKE(LibraryHandle, LIBRARY);
    cuh_GraphHandle graph = TAKE(GraphHandle, GRAPH);
    if (choice == 0) {
        MAKE(LibraryHandle, LIBRARY, cuh_create_library_handle_from_data(&h, "code"));
    } else if (choice == 1) {
        MAKE(KernelHandle, KERNEL, cuh_create_kernel_handle(&h, library, "kernel"));
    } else if (choice == 2) {
        MAKE(GraphHandle, GRAPH, make_attached_graph(&h));
    } else if (choice == 3) {
        CUgraph child = (CUgraph)((uintptr_t)graph.raw + 1);
        MAKE(GraphHandle, OTHER, cuh_create_child_graph_handle(&h, child, graph, (CUgraphNode)8));
    } else {
        MAKE(GraphNodeHandle, NODE, cuh_create_graph_node_handle(&h, (CUgraphNode)8, graph));
    }
}

static void use_others(unsigned choice)
{
    if (choice == 0) {
        ADOPT(NvrtcProgramHandle, OTHER, cuh_create_nvrtc_program_handle, "nvrtcDestroyProgram");
    } else if (choice == 1) {
        ADOPT(NvvmProgramHandle, OTHER, cuh_create_nvvm_program_handle, "nvvmDestroyProgram");
    } else if (choice == 2) {
        ADOPT(NvJitLinkHandle, OTHER, cuh_create_nvjitlink_handle, "nvJitLinkDestroy");
    } else if (choice == 3) {
        ADOPT(CuLinkHandle, OTHER, cuh_create_culink_handle, "CUlinkState");
    } else if (choice == 4) {
        int raw = open(FAKE_NULL_FILE, O_RDONLY);
        MAKE(FileDescriptorHandle, OTHER, cuh_create_fd_handle(&h, raw) ? (close(raw), 1) : 0);
    } else {
        MAKE(OpaqueHandle, OTHER, cuh_make_opaque_py(&h, &owner));
    }
}

static void count_handle(const cuh_LiveHandle *handle, void *count)
{
    REQUIRE(handle->type != NULL &&
            (handle->keeper_count == 0 || handle->keepers[0]->type != NULL));
    ++*(size_t *)count;
}

static void use_spares(unsigned choice)
{
    cuh_ContextHandle context = TAKE(ContextHandle, CONTEXT);
    cuh_EventHandle event = TAKE(EventHandle, EVENT);
    if (choice < 3) {
        MAKE(EventHandle, EVENT, cuh_acquire_event_handle(&h, context, NULL));
    } else if (choice == 3 && below(8) == 0) {
        cuh_free_spare_events(context);
    } else if (choice == 3) {
        size_t count = 0;
        REQUIRE(cuh_visit_live_handles(count_handle, &count) != CUDA_ERROR_INVALID_VALUE);
    } else {
        /* Both the lookup and the weak reference race with the event's recycling. */
        cuh_Box *weak = event.box != NULL ? cuh_weak_new(event.box) : NULL;
        cuh_release(&taken[1]);
        cuh_EventHandle found = cuh_create_event_handle_ref(event.raw);
        REQUIRE(!cuh_box_is_counted(found.box) || fake_is_alive((uintptr_t)found.raw));
        cuh_release(&found);
        cuh_box_release(weak != NULL ? cuh_weak_lock(weak) : NULL);
        cuh_box_release(weak);
    }
}

/* A graphics resource is collected only by its maker, which therefore stays until nothing is left.
 */
static void wind_down(bool empties_the_slots)
{
    pthread_barrier_wait(&all_are_here);
    for (size_t family = 0; empties_the_slots && family < FAMILY_COUNT; family++) {
        for (size_t i = 0; i < SLOTS_PER_FAMILY; i++) {
            cuh_release(&slots[family][i].handle);
        }
    }
    for (int link = 0; link < LONGEST_CHAIN; link++) {
        pthread_barrier_wait(&all_are_here);
        cuh_retry_deferred_cleanup();
    }
}

static void work(void *number)
{
    void (*const uses[])(unsigned) = {use_contexts, use_memory, use_arrays,
                                      use_code,     use_others, use_spares};
    seed = (unsigned)(uintptr_t)number + 1;
    fake_set_current_context(for_empty_streams);
    for (long i = 0; i < operations_each; i++) {
        bool with_host_lock = below(8) == 0;
        if (with_host_lock) {
            host_lock();
        }
        uses[below(COUNT_OF(uses))](below(6));
        while (taken_count > 0) {
            cuh_release(&taken[--taken_count]);
        }
        if (with_host_lock) {
            host_unlock();
        }
    }
    wind_down(number == NULL);
}

static void stress(void)
{
    const char *wanted = getenv("STRESS_OPERATIONS");
    operations_each = (wanted != NULL ? strtol(wanted, NULL, 10) : 48000) / THREADS;
    for_empty_streams = enter_foreign_context();
    fake_intercept(inject, NULL);
    allocations_intercept(fail_some_allocation);
    Worker workers[THREADS];
    OK(pthread_barrier_init(&all_are_here, NULL, THREADS));
    for (uintptr_t i = 0; i < THREADS; i++) {
        worker_start(&workers[i], work, (void *)i);
    }
    for (size_t i = 0; i < THREADS; i++) {
        worker_join(&workers[i]);
    }
    pthread_barrier_destroy(&all_are_here);
    allocations_intercept(NULL);
    for (size_t family = 0; family < FAMILY_COUNT; family++) {
        assert_true(made_count[family] > operations_each / 60);
    }
    cuh_retry_deferred_cleanup();
    assert_int_equal(owner.holds, 0);
    print_message("%ld operations\n", operations_each * THREADS);
}

TEST(stress_ends_with_nothing_leaked)
{
    stress();
}

TEST(stress_with_tracking_ends_with_nothing_leaked)
{
    cuh_track_handles(false);
    stress();
    size_t count = 0;
    OK(cuh_visit_live_handles(count_handle, &count));
    assert_int_equal(count, 0);
    cuh_tracking_is_on = false;
}
