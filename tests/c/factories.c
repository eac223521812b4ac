/* What holds for a whole class of factories, shown on each of them. */
#include "support.h"

#define GRANULE ((size_t)2 << 20)

static const CUmemAccessDesc no_access;

static cuh_ContextHandle context;
static cuh_ContextHandle peer;
static cuh_StreamHandle stream;
static cuh_AddressRangeHandle range;
static cuh_PhysicalMemoryHandle physical;
static cuh_MulticastHandle multicast;
static cuh_ExternalMemoryHandle external;

static void begin(void)
{
    fake_trust_arguments();
    context = new_context(0);
    peer = new_context(1);
    stream = new_stream(context);
    OK(cuh_reserve_address_range(&range, GRANULE, 0, 0));
    OK(cuh_create_physical_memory(&physical, GRANULE, &(CUmemAllocationProp){0}));
    OK(cuh_create_multicast_handle(&multicast, &(CUmulticastObjectProp){0}));
    OK(cuh_import_external_memory(&external, context, &(CUDA_EXTERNAL_MEMORY_HANDLE_DESC){0},
                                  NULL));
}

static void finish(void)
{
    OK(cuh_context_synchronize(context, NULL));
    cuh_release(&external);
    cuh_release(&multicast);
    cuh_release(&physical);
    cuh_release(&range);
    cuh_release(&stream);
    cuh_retry_deferred_cleanup();
    cuh_release(&peer);
    cuh_release(&context);
}

/* An event that only finished work keeps. */
static uintptr_t leave_a_ready_release(void)
{
    cuh_EventHandle kept = new_event(context);
    uintptr_t raw = (uintptr_t)kept.raw;
    OK(cuh_keep(stream, kept));
    cuh_release(&kept);
    return raw;
}

/* The statements must run that release, although the program never asks for it. */
#define ASSERT_COLLECTS(...)                                                                       \
    do {                                                                                           \
        uintptr_t raw = leave_a_ready_release();                                                   \
        for (int i = 0; i < 200 && fake_is_alive(raw); i++) {                                      \
            __VA_ARGS__;                                                                           \
        }                                                                                          \
        assert_false(fake_is_alive(raw));                                                          \
    } while (0)

#define ASSERT_FACTORY_COLLECTS(type, function, ...)                                               \
    ASSERT_COLLECTS(cuh_##type made; OK(cuh_##function(&made, __VA_ARGS__)); cuh_release(&made))

static int queries_until_done;

static CUresult run_for_some_queries(const FakeCall *call)
{
    bool is_running = strcmp(call->name, "cuEventQuery") == 0 && queries_until_done-- > 0;
    return is_running ? CUDA_ERROR_NOT_READY : CUDA_SUCCESS;
}

/* Released memory lies behind running work, and the factory's first attempt lacks memory. */
#define ASSERT_TRIES_AGAIN(call, type, function, ...)                                              \
    do {                                                                                           \
        cuh_##type made;                                                                           \
        cuh_DevicePtrHandle kept = new_host_memory(context);                                       \
        queries_until_done = 5;                                                                    \
        fake_intercept(run_for_some_queries, NULL);                                                \
        OK(cuh_keep(stream, kept));                                                                \
        cuh_release(&kept);                                                                        \
        size_t before = fake_call_count(call);                                                     \
        fake_fail_function(call, CUDA_ERROR_OUT_OF_MEMORY);                                        \
        OK(cuh_##function(&made, __VA_ARGS__));                                                    \
        assert_true(fake_call_count(call) == before + 2 && queries_until_done < 0);                \
        cuh_release(&made);                                                                        \
    } while (0)

TEST(program_that_only_allocates_collects)
{
    static char pages[4096];
    size_t pitch = 0;
    CUdeviceptr bare = 0;
    begin();
    cuh_MemoryPoolHandle pool = new_pool();
    fake_set_current_context(context.raw);
    ASSERT_FACTORY_COLLECTS(DevicePtrHandle, deviceptr_alloc, context, 1, NULL);
    ASSERT_FACTORY_COLLECTS(DevicePtrHandle, deviceptr_alloc_managed, context, 1,
                            CU_MEM_ATTACH_GLOBAL, NULL);
    ASSERT_FACTORY_COLLECTS(DevicePtrHandle, deviceptr_alloc_pitched, context, 1, 1, 4, &pitch,
                            NULL);
    ASSERT_FACTORY_COLLECTS(DevicePtrHandle, deviceptr_alloc_from_pool, 1, pool, stream);
    ASSERT_FACTORY_COLLECTS(DevicePtrHandle, deviceptr_alloc_host_with_flags, context, 1, 0, NULL);
    ASSERT_FACTORY_COLLECTS(HostRegistrationHandle, register_host_memory, context, pages, 4096, 0,
                            EMPTY(OpaqueHandle), NULL);
    ASSERT_COLLECTS(OK(cuh_deviceptr_alloc_raw(&bare, 1, context, NULL)); OK(cuMemFree(bare)));
    cuh_release(&pool);
    finish();
}

TEST(program_that_only_makes_arrays_or_maps_memory_collects)
{
    static const CUDA_ARRAY3D_DESCRIPTOR shape;
    begin();
    fake_set_current_context(context.raw);
    ASSERT_FACTORY_COLLECTS(OpaqueArrayHandle, create_array_handle, context, &shape, NULL);
    ASSERT_FACTORY_COLLECTS(MipmappedArrayHandle, create_mipmapped_array_handle, context, &shape, 1,
                            NULL);
    ASSERT_FACTORY_COLLECTS(PhysicalMemoryHandle, create_physical_memory, GRANULE,
                            &(CUmemAllocationProp){0});
    ASSERT_FACTORY_COLLECTS(AddressRangeHandle, reserve_address_range, GRANULE, 0, 0);
    ASSERT_FACTORY_COLLECTS(DevicePtrHandle, map_memory, range, 0, GRANULE, physical, &no_access, 1,
                            stream);
    ASSERT_FACTORY_COLLECTS(DevicePtrHandle, map_multicast, range, 0, GRANULE, multicast,
                            &no_access, 1, stream);
    ASSERT_FACTORY_COLLECTS(MulticastBindingHandle, bind_multicast_memory, multicast, 0, physical,
                            0, GRANULE, 0, stream);
    finish();
}

TEST(program_that_only_imports_memory_collects)
{
    begin();
    ASSERT_FACTORY_COLLECTS(DevicePtrHandle, deviceptr_open_ipc, context, &(CUipcMemHandle){0}, 0,
                            NULL);
    ASSERT_FACTORY_COLLECTS(DevicePtrHandle, map_external_buffer, external,
                            &(CUDA_EXTERNAL_MEMORY_BUFFER_DESC){0}, NULL);
    ASSERT_FACTORY_COLLECTS(MipmappedArrayHandle, map_external_mipmapped_array, external,
                            &(CUDA_EXTERNAL_MEMORY_MIPMAPPED_ARRAY_DESC){0}, NULL);
    finish();
}

TEST(program_that_only_loads_code_or_makes_contexts_collects)
{
    static const char image[256];
    begin();
    ASSERT_FACTORY_COLLECTS(LibraryHandle, create_library_handle_from_file, "code.cubin");
    ASSERT_FACTORY_COLLECTS(LibraryHandle, create_library_handle_from_data, image);
    ASSERT_FACTORY_COLLECTS(LibraryHandle, load_library_from_file, "code.cubin");
    ASSERT_FACTORY_COLLECTS(LibraryHandle, load_library_from_data, image);
    ASSERT_FACTORY_COLLECTS(ModuleHandle, create_module_handle_from_file, context, "code.cubin",
                            NULL);
    ASSERT_FACTORY_COLLECTS(ModuleHandle, create_module_handle_from_data, context, image, NULL);

    /* The end of a context collects too, so this looks before it. */
    cuh_ContextHandle owned;
    uintptr_t raw = leave_a_ready_release();
    OK(cuh_create_context_handle(&owned, 0, 0));
    assert_false(fake_is_alive(raw));
    cuh_release(&owned);
    finish();
}

TEST(factory_on_a_full_device_waits_for_the_work_that_keeps_released_memory)
{
    cuh_DevicePtrHandle first, second;
    begin();
    fake_set_memory(2 * GRANULE + GRANULE / 2);
    OK(cuh_deviceptr_alloc(&first, context, GRANULE, NULL));
    queries_until_done = 20;
    fake_intercept(run_for_some_queries, NULL);
    OK(cuh_keep(stream, first));
    cuh_release(&first);
    OK(cuh_deviceptr_alloc(&second, context, GRANULE, NULL));
    assert_true(queries_until_done < 0);
    cuh_release(&second);
    finish();
}

TEST(factory_of_memory_that_lacks_some_waits_and_tries_again)
{
    static const CUDA_ARRAY3D_DESCRIPTOR shape;
    size_t pitch = 0;
    begin();
    cuh_MemoryPoolHandle pool = new_pool();
    ASSERT_TRIES_AGAIN("cuMemAllocManaged", DevicePtrHandle, deviceptr_alloc_managed, context, 1,
                       CU_MEM_ATTACH_GLOBAL, NULL);
    ASSERT_TRIES_AGAIN("cuMemAllocPitch", DevicePtrHandle, deviceptr_alloc_pitched, context, 1, 1,
                       4, &pitch, NULL);
    ASSERT_TRIES_AGAIN("cuMemAllocAsync", DevicePtrHandle, deviceptr_alloc_async, 1, stream);
    ASSERT_TRIES_AGAIN("cuMemAllocFromPoolAsync", DevicePtrHandle, deviceptr_alloc_from_pool, 1,
                       pool, stream);
    ASSERT_TRIES_AGAIN("cuMemHostAlloc", DevicePtrHandle, deviceptr_alloc_host_with_flags, context,
                       1, 0, NULL);
    ASSERT_TRIES_AGAIN("cuArray3DCreate", OpaqueArrayHandle, create_array_handle, context, &shape,
                       NULL);
    ASSERT_TRIES_AGAIN("cuMipmappedArrayCreate", MipmappedArrayHandle,
                       create_mipmapped_array_handle, context, &shape, 1, NULL);
    ASSERT_TRIES_AGAIN("cuMemCreate", PhysicalMemoryHandle, create_physical_memory, GRANULE,
                       &(CUmemAllocationProp){0});
    ASSERT_TRIES_AGAIN("cuMemAddressReserve", AddressRangeHandle, reserve_address_range, GRANULE, 0,
                       0);
    ASSERT_TRIES_AGAIN("cuMemMap", DevicePtrHandle, map_memory, range, 0, GRANULE, physical,
                       &no_access, 1, stream);
    ASSERT_TRIES_AGAIN("cuMemMap", DevicePtrHandle, map_multicast, range, 0, GRANULE, multicast,
                       &no_access, 1, stream);
    ASSERT_TRIES_AGAIN("cuMulticastBindMem", MulticastBindingHandle, bind_multicast_memory,
                       multicast, 0, physical, 0, GRANULE, 0, stream);
    ASSERT_TRIES_AGAIN("cuIpcOpenMemHandle", DevicePtrHandle, deviceptr_open_ipc, context,
                       &(CUipcMemHandle){0}, 0, NULL);
    cuh_release(&pool);
    finish();
}

TEST(any_other_factory_that_lacks_memory_does_the_same)
{
    static const char image[256];
    begin();
    ASSERT_TRIES_AGAIN("cuStreamCreateWithPriority", StreamHandle, create_stream_handle, context, 0,
                       0, NULL);
    ASSERT_TRIES_AGAIN("cuEventCreate", EventHandle, create_event, context, 0, NULL);
    ASSERT_TRIES_AGAIN("cuEventCreate", EventHandle, create_event_handle, context, 0, true, false,
                       false, 0, NULL);
    ASSERT_TRIES_AGAIN("cuEventCreate", EventHandle, create_event_handle_for_stream, stream.raw, 0,
                       NULL);
    ASSERT_TRIES_AGAIN("cuMemPoolCreate", MemoryPoolHandle, create_mempool_handle,
                       &(CUmemPoolProps){0});
    ASSERT_TRIES_AGAIN("cuLibraryLoadData", LibraryHandle, load_library_from_data, image);
    ASSERT_TRIES_AGAIN("cuModuleLoadData", ModuleHandle, create_module_handle_from_data, context,
                       image, NULL);
    ASSERT_TRIES_AGAIN("cuCtxCreate", ContextHandle, create_context_handle, 0, 0);
    finish();
}

static void do_nothing(void *unused)
{
    (void)unused;
}

TEST(program_that_only_updates_an_exec_or_launches_host_functions_collects)
{
    begin();
    cuh_GraphHandle graph = new_graph();
    cuh_GraphExecHandle exec = new_exec(graph);
    ASSERT_COLLECTS(OK(cuh_graph_exec_update(exec, graph, &(CUgraphExecUpdateResultInfo){0})));
    ASSERT_COLLECTS(OK(cuh_run_on_host(stream, do_nothing, NULL)));
    cuh_release(&exec);
    cuh_release(&graph);
    finish();
}

/* Without a current context the token names no stream. With one, the release goes back there. */
#define ASSERT_BINDS_THE_TOKEN(type, function, ...)                                                \
    do {                                                                                           \
        cuh_##type made;                                                                           \
        long allocations = allocations_live();                                                     \
        fake_set_current_context(NULL);                                                            \
        assert_int_equal(cuh_##function(&made, __VA_ARGS__), CUDA_ERROR_INVALID_CONTEXT);          \
        assert_int_equal(allocations_live(), allocations);                                         \
        fake_set_current_context(context.raw);                                                     \
        OK(cuh_##function(&made, __VA_ARGS__));                                                    \
        fake_set_current_context(NULL);                                                            \
        cuh_release(&made);                                                                        \
        assert_string_equal(recording.reports[0].text, "");                                        \
        assert_int_equal(allocations_live(), allocations);                                         \
    } while (0)

TEST(default_stream_that_a_release_follows_is_that_of_the_makers_context)
{
    begin();
    cuh_StreamHandle token = cuh_get_legacy_stream();
    cuh_FileDescriptorHandle exported;
    CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC description = {
        .type = CU_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD};
    OK(cuh_export_physical_memory(&exported, physical));
    ASSERT_BINDS_THE_TOKEN(DevicePtrHandle, map_memory, range, 0, GRANULE, physical, &no_access, 1,
                           token);
    ASSERT_BINDS_THE_TOKEN(DevicePtrHandle, map_multicast, range, 0, GRANULE, multicast, &no_access,
                           1, token);
    ASSERT_BINDS_THE_TOKEN(MulticastBindingHandle, bind_multicast_memory, multicast, 0, physical, 0,
                           GRANULE, 0, token);
    ASSERT_BINDS_THE_TOKEN(PeerAccessHandle, enable_peer_access, context, peer, token, NULL);
    ASSERT_BINDS_THE_TOKEN(ExternalSemaphoreHandle, import_external_semaphore_from_fd, context,
                           &description, exported, token, NULL);
    cuh_release(&exported);
    finish();
}

static CUcontext context_of_the_callback;

static void note_context(void *owner, CUdeviceptr ptr, size_t size, cuh_StreamHandle on)
{
    (void)owner, (void)ptr, (void)size, (void)on;
    context_of_the_callback = fake_current_context();
}

TEST(callback_runs_in_the_context_of_its_default_stream)
{
    cuh_DevicePtrHandle memory;
    begin();
    fake_set_current_context(context.raw);
    OK(cuh_deviceptr_create_with_callback(&memory, 4096, 1, NULL, note_context));
    OK(cuh_set_deallocation_stream(memory, cuh_get_legacy_stream()));
    fake_set_current_context(peer.raw);
    cuh_release(&memory);
    assert_ptr_equal(context_of_the_callback, context.raw);
    finish();
}

TEST(mapping_of_a_multicast_object_stays_within_its_range)
{
    cuh_DevicePtrHandle mapping;
    begin();
    assert_int_equal(
        cuh_map_multicast(&mapping, range, 1, GRANULE, multicast, &no_access, 1, stream),
        CUDA_ERROR_INVALID_VALUE);
    finish();
}

TEST(mapped_array_keeps_the_context_of_its_external_memory)
{
    cuh_MipmappedArrayHandle array;
    begin();
    size_t uses = cuh_use_count(context);
    OK(cuh_map_external_mipmapped_array(&array, external,
                                        &(CUDA_EXTERNAL_MEMORY_MIPMAPPED_ARRAY_DESC){0}, NULL));
    assert_int_equal(cuh_use_count(context), uses + 1);
    cuh_release(&array);
    finish();
}

static CUresult give_a_least_priority(const FakeCall *call)
{
    if (strcmp(call->name, "cuCtxGetStreamPriorityRange") == 0) {
        *(int *)call->arguments[0] = 1;
    }
    return CUDA_SUCCESS;
}

TEST(query_whose_context_cannot_be_restored_gives_no_answer)
{
    int least = 7, greatest = 7;
    CUdevice device = 7;
    CUresult restored = CUDA_SUCCESS;
    begin();
    fake_intercept(NULL, give_a_least_priority);
    fake_set_current_context(context.raw);
    fake_fail_nth("cuCtxSetCurrent", 2, CUDA_ERROR_UNKNOWN);
    assert_int_equal(cuh_context_get_device(peer, &device, &restored), CUDA_ERROR_UNKNOWN);
    fake_fail_nth("cuCtxSetCurrent", 2, CUDA_ERROR_UNKNOWN);
    assert_int_equal(cuh_context_get_stream_priority_range(context, &least, &greatest, &restored),
                     CUDA_ERROR_UNKNOWN);
    assert_true(device == 0 && least == 0 && greatest == 0);
    finish();
}

TEST(factory_that_lacks_memory_waits_for_what_only_a_kept_handle_keeps)
{
    cuh_OpaqueArrayHandle array;
    cuh_TexObjectHandle texture;
    cuh_DevicePtrHandle memory;
    begin();
    OK(cuh_create_array_handle(&array, context, &(CUDA_ARRAY3D_DESCRIPTOR){0}, NULL));
    OK(cuh_create_tex_object_handle_array(&texture, context, &(CUDA_RESOURCE_DESC){0},
                                          &(CUDA_TEXTURE_DESC){0}, array, NULL));
    queries_until_done = 20;
    fake_intercept(run_for_some_queries, NULL);
    OK(cuh_keep(stream, texture));
    cuh_release(&array);
    cuh_release(&texture);
    fake_fail_function("cuMemAlloc", CUDA_ERROR_OUT_OF_MEMORY);
    OK(cuh_deviceptr_alloc(&memory, context, 1, NULL));
    assert_true(queries_until_done < 0 && fake_call_count("cuArrayDestroy") == 1);
    cuh_release(&memory);
    finish();
}
