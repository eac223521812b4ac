/* What a resource keeps when its release is refused, and what is shared or tied to a context. */
#include "support.h"

static char pages[4096];

static cuh_HostRegistrationHandle register_pages(cuh_ContextHandle context, int *holds)
{
    cuh_OpaqueHandle owner;
    cuh_HostRegistrationHandle registration;
    OK(cuh_make_opaque_py(&owner, holds));
    OK(cuh_register_host_memory(&registration, context, pages, sizeof pages, 0, owner, NULL));
    cuh_release(&owner);
    return registration;
}

TEST(pages_that_stay_registered_keep_their_owner)
{
    int holds = 0;
    size_t mark = fake_mark();
    cuh_ContextHandle context = new_context(0);
    cuh_HostRegistrationHandle registration = register_pages(context, &holds);
    fake_fail_function("cuMemHostUnregister", CUDA_ERROR_INVALID_VALUE);
    cuh_release(&registration);
    cuh_retry_deferred_cleanup();
    take_report(CUDA_ERROR_INVALID_VALUE, "cuMemHostUnregister");
    assert_int_equal(holds, 1);
    assert_int_equal(cuh_use_count(context), 2);
    cuh_release(&context);
    clear_one_leak(mark);
}

TEST(after_a_device_fault_the_owner_of_the_pages_may_go)
{
    int holds = 0;
    size_t mark = fake_mark();
    cuh_ContextHandle context = new_context(0);
    cuh_HostRegistrationHandle registration = register_pages(context, &holds);
    fake_fail_function("cuMemHostUnregister", CUDA_ERROR_ILLEGAL_ADDRESS);
    cuh_release(&registration);
    assert_int_equal(holds, 0);
    recording.reports[0] = (Report){0};
    fake_tolerate_orphans();
    cuh_release(&context);
    fake_abandon_since(mark);
}

TEST(mapping_that_stays_mapped_keeps_its_range)
{
    enum {
        SIZE = 2 << 20
    };
    size_t mark = fake_mark();
    cuh_AddressRangeHandle range;
    cuh_PhysicalMemoryHandle physical;
    cuh_DevicePtrHandle mapping;
    cuh_ContextHandle context = new_context(0);
    cuh_StreamHandle stream = new_stream(context);
    OK(cuh_reserve_address_range(&range, SIZE, 0, 0));
    OK(cuh_create_physical_memory(&physical, SIZE, &(CUmemAllocationProp){0}));
    OK(cuh_map_memory(&mapping, range, 0, SIZE, physical, &(CUmemAccessDesc){0}, 1, stream));
    cuh_release(&range);
    cuh_release(&physical);
    cuh_release(&stream);
    cuh_release(&context);
    fake_fail_function("cuMemUnmap", CUDA_ERROR_INVALID_VALUE);
    cuh_release(&mapping);
    take_report(CUDA_ERROR_INVALID_VALUE, "cuMemUnmap");
    assert_int_equal(fake_call_count("cuMemAddressFree") + fake_call_count("cuMemRelease"), 0);
    clear_one_leak(mark);
}

static cuh_DevicePtrHandle doomed;

static void CUDA_CB release_doomed(void *data, CUlogLevel level, char *message, size_t length)
{
    (void)level, (void)message, (void)length;
    *(int *)data += 100;
    cuh_release(&doomed);
}

TEST(log_callback_postpones_its_releases_and_keeps_its_data_while_it_is_registered)
{
    int holds = 0;
    size_t mark = fake_mark();
    cuh_ContextHandle context = new_context(0);
    cuh_LogCallbackHandle callback;
    doomed = new_host_memory(context);
    OK(cuh_register_log_callback(&callback, release_doomed, &holds));
    CUlogsCallback installed = (CUlogsCallback)argument_of("cuLogsRegisterCallback", 0);
    void *data = (void *)argument_of("cuLogsRegisterCallback", 1);
    size_t before = fake_call_count(NULL);
    installed(data, CU_LOG_LEVEL_ERROR, "", 0);
    assert_int_equal(fake_call_count(NULL), before);
    assert_int_equal(holds, 101);
    cuh_retry_deferred_cleanup();
    assert_int_equal(fake_call_count("cuMemFreeHost"), 1);

    fake_fail_function("cuLogsUnregisterCallback", CUDA_ERROR_INVALID_VALUE);
    cuh_release(&callback);
    take_report(CUDA_ERROR_INVALID_VALUE, "cuLogsUnregisterCallback");
    assert_int_equal(holds, 101);
    cuh_release(&context);
    clear_one_leak(mark);
}

TEST(users_of_one_peer_access_share_it_and_each_waits_for_its_own_stream)
{
    cuh_ContextHandle context = new_context(0), peer = new_context(1);
    cuh_StreamHandle streams[] = {new_stream(context), new_stream(context)};
    cuh_PeerAccessHandle users[2];
    for (size_t i = 0; i < 2; i++) {
        OK(cuh_enable_peer_access(&users[i], context, peer, streams[i], NULL));
    }
    for (size_t i = 0; i < 2; i++) {
        cuh_release(&users[i]);
        assert_int_equal(argument_of("cuEventRecord", 1), (uintptr_t)streams[i].raw);
        assert_int_equal(fake_call_count("cuCtxDisablePeerAccess"), i);
        cuh_release(&streams[i]);
    }
    cuh_release(&context);
    cuh_release(&peer);
}

static const char *watched_call;
static CUcontext context_of_watched_call;

static CUresult note_context(const FakeCall *call)
{
    if (strcmp(call->name, watched_call) == 0) {
        context_of_watched_call = fake_current_context();
    }
    return CUDA_SUCCESS;
}

static void watch_context_of(const char *call)
{
    watched_call = call;
    context_of_watched_call = NULL;
    fake_intercept(note_context, NULL);
}

TEST(release_waits_for_the_legacy_stream_of_the_context_that_it_was_bound_in)
{
    cuh_ContextHandle context = new_context(0), peer = new_context(1);
    cuh_PeerAccessHandle access;
    cuh_ExternalSemaphoreHandle semaphore;
    const CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC description = {
        .type = CU_EXTERNAL_SEMAPHORE_HANDLE_TYPE_NVSCISYNC};
    fake_set_current_context(peer.raw);
    OK(cuh_enable_peer_access(&access, context, peer, cuh_get_legacy_stream(), NULL));
    OK(cuh_import_external_semaphore(&semaphore, context, &description, cuh_get_legacy_stream(),
                                     NULL));
    fake_set_current_context(NULL);
    watch_context_of("cuEventRecord");
    cuh_release(&access);
    assert_ptr_equal(context_of_watched_call, peer.raw);
    watch_context_of("cuEventRecord");
    cuh_release(&semaphore);
    assert_ptr_equal(context_of_watched_call, peer.raw);
    cuh_release(&context);
    cuh_release(&peer);
}

static void release_access(void *access)
{
    cuh_release((cuh_PeerAccessHandle *)access);
}

TEST(release_waits_for_another_threads_stream_through_the_legacy_one)
{
    cuh_ContextHandle context = new_context(0), peer = new_context(1);
    cuh_PeerAccessHandle access;
    fake_set_current_context(context.raw);
    OK(cuh_enable_peer_access(&access, context, peer, cuh_get_per_thread_stream(), NULL));
    on_another_thread(release_access, &access);
    assert_ptr_equal(argument_of("cuEventRecord", 1), CU_STREAM_LEGACY);
    assert_int_equal(fake_call_count("cuCtxDisablePeerAccess"), 1);
    cuh_release(&context);
    cuh_release(&peer);
}

TEST(module_is_unloaded_in_its_own_context)
{
    cuh_ContextHandle context = new_context(0);
    cuh_ModuleHandle module;
    OK(cuh_create_module_handle_from_data(&module, context, "image", NULL));
    CUcontext foreign = enter_foreign_context();
    watch_context_of("cuModuleUnload");
    cuh_release(&module);
    assert_ptr_equal(context_of_watched_call, context.raw);
    assert_ptr_equal(fake_current_context(), foreign);
    cuh_release(&context);
}

TEST(adopted_link_state_and_graphics_resource_keep_the_current_context)
{
    cuh_ContextHandle context = new_context(0);
    cuh_CuLinkHandle link;
    cuh_GraphicsResourceHandle resource;
    fake_set_current_context(context.raw);
    OK(cuh_create_culink_handle(&link, (CUlinkState)fake_new("CUlinkState")));
    assert_int_equal(cuh_use_count(context), 2);
    OK(cuh_create_graphics_resource_handle(&resource,
                                           (CUgraphicsResource)fake_new("CUgraphicsResource")));
    assert_int_equal(cuh_use_count(context), 3);
    cuh_release(&context);
    cuh_release(&link);
    cuh_release(&resource);
}

static void add_hundred(void *owner, CUdeviceptr ptr, size_t size, cuh_StreamHandle stream)
{
    (void)owner, (void)size, (void)stream;
    *(int *)(uintptr_t)ptr += 100;
}

TEST(both_forms_call_back_without_an_owner)
{
    int count = 0;
    cuh_DevicePtrHandle pointer;
    OK(cuh_deviceptr_create_with_deallocator(&pointer, (uintptr_t)&count, 1, NULL, add_hundred));
    cuh_release(&pointer);
    assert_int_equal(count, 100);
    OK(cuh_deviceptr_create_with_callback(&pointer, (uintptr_t)&count, 1, NULL, add_hundred));
    cuh_release(&pointer);
    assert_int_equal(count, 200);
}
