/* What each kind of call may collect, and what a keep does when a call within it fails. */
#include "support.h"

static bool work_is_running;

static CUresult answer_queries(const FakeCall *call)
{
    bool is_query = strcmp(call->name, "cuEventQuery") == 0;
    return is_query && work_is_running ? CUDA_ERROR_NOT_READY : CUDA_SUCCESS;
}

static void keep(cuh_StreamHandle stream, cuh_OpaqueHandle owner)
{
    OK(cuh_keep_until_done(stream, &owner, 1));
    cuh_release(&owner);
}

static cuh_OpaqueHandle new_object(int *holds)
{
    cuh_OpaqueHandle object;
    OK(cuh_make_opaque_py(&object, holds));
    return object;
}

static void allocate_many_times(cuh_StreamHandle stream)
{
    for (int i = 0; i < 200; i++) {
        cuh_DevicePtrHandle memory;
        OK(cuh_deviceptr_alloc_async(&memory, 1, stream));
        cuh_release(&memory);
    }
}

static cuh_StreamHandle new_stream_with_its_context(void)
{
    cuh_ContextHandle context = new_context(0);
    cuh_StreamHandle stream = new_stream(context);
    cuh_release(&context);
    return stream;
}

/* Gives false once the fault comes too late to be met. */
static bool keep_with_fault(unsigned driver_call, unsigned allocation, bool captures)
{
    int holds = 0;
    CUgraph graph = NULL;
    cuh_StreamHandle stream = new_stream_with_its_context();
    cuh_OpaqueHandle owner = new_object(&holds);
    if (captures) {
        OK(cuStreamBeginCapture(stream.raw, CU_STREAM_CAPTURE_MODE_GLOBAL));
    }
    work_is_running = true;
    fake_fail_call(driver_call, CUDA_ERROR_UNKNOWN);
    fail_allocation(allocation);
    CUresult status = cuh_keep_until_done(stream, &owner, 1);
    fail_allocation(0);
    fake_fail_call(0, CUDA_SUCCESS);
    cuh_release(&owner);
    work_is_running = status == CUDA_SUCCESS;
    cuh_retry_deferred_cleanup();
    assert_int_equal(holds, status == CUDA_SUCCESS);
    CUresult injected = allocation > 0 ? CUDA_ERROR_OUT_OF_MEMORY : CUDA_ERROR_UNKNOWN;
    assert_true(status == CUDA_SUCCESS || status == injected);

    work_is_running = false;
    if (captures) {
        OK(cuStreamEndCapture(stream.raw, &graph));
        OK(cuGraphDestroy(graph));
    }
    cuh_release(&stream);
    cuh_retry_deferred_cleanup();
    assert_int_equal(holds, 0);
    recording.reports[0] = (Report){0};
    return status != CUDA_SUCCESS;
}

TEST(keep_that_fails_anywhere_keeps_nothing)
{
    fake_intercept(answer_queries, NULL);
    for (int captures = 0; captures < 2; captures++) {
        unsigned call = 1, allocation = 1;
        while (keep_with_fault(call, 0, captures)) {
            call++;
        }
        while (keep_with_fault(0, allocation, captures)) {
            allocation++;
        }
        assert_true(call > 4 && allocation > 1);
    }
}

TEST(keep_ignores_empty_owners_and_refuses_bad_arguments)
{
    cuh_StreamHandle stream = new_stream_with_its_context();
    calls();
    OK(cuh_keep_until_done(stream, (cuh_OpaqueHandle[2]){0}, 2));
    OK(cuh_keep_until_done(stream, NULL, 0));
    ASSERT_CALLS("");
    assert_int_equal(cuh_keep_until_done(stream, NULL, 1), CUDA_ERROR_INVALID_VALUE);
    cuh_release(&stream);
}

TEST(allocation_ends_driver_resources_but_runs_no_code_of_the_program)
{
    int holds = 0;
    cuh_ContextHandle context = new_context(0);
    cuh_StreamHandle stream = new_stream(context);
    cuh_EventHandle event = new_event(context);
    uintptr_t raw = (uintptr_t)event.raw;
    fake_intercept(answer_queries, NULL);
    work_is_running = true;
    keep(stream, new_object(&holds));
    keep(stream, cuh_as_opaque(event));
    cuh_release(&event);
    work_is_running = false;
    allocate_many_times(stream);
    assert_false(fake_is_alive(raw));
    assert_int_equal(holds, 1);
    keep(stream, EMPTY(OpaqueHandle));
    assert_int_equal(holds, 0);
    cuh_release(&stream);
    cuh_release(&context);
}

static void keep_page_locked(cuh_ContextHandle context, cuh_StreamHandle stream, size_t size)
{
    cuh_DevicePtrHandle staging;
    fake_set_current_context(context.raw);
    OK(cuh_deviceptr_alloc_host(&staging, size));
    keep(stream, cuh_as_opaque(staging));
    cuh_release(&staging);
}

TEST(only_a_factory_that_waits_itself_runs_a_pile_of_releases_that_wait)
{
    cuh_ContextHandle context = new_context(0);
    cuh_StreamHandle stream = new_stream(context);
    for (int ready = 0; ready <= 1000; ready++) {
        keep_page_locked(context, stream, 1);
    }
    allocate_many_times(stream);
    assert_int_equal(fake_call_count("cuMemFreeHost"), 0);
    keep_page_locked(context, stream, 1);
    assert_int_equal(fake_call_count("cuMemFreeHost"), 1001);
    OK(cuh_context_synchronize(context, NULL));
    assert_int_equal(fake_call_count("cuMemFreeHost"), 1002);
    cuh_release(&stream);
    cuh_release(&context);
}

TEST(a_gibibyte_that_is_ready_is_freed_by_the_next_factory_of_its_kind)
{
    cuh_ContextHandle context = new_context(0);
    cuh_StreamHandle stream = new_stream(context);
    for (int made = 1; made <= 18; made++) {
        keep_page_locked(context, stream, 64 << 20);
        assert_int_equal(fake_call_count("cuMemFreeHost"), made < 18 ? 0 : 17);
    }
    cuh_release(&stream);
    cuh_release(&context);
}

TEST(one_allocation_runs_little_of_a_backlog)
{
    cuh_StreamHandle stream = new_stream_with_its_context();
    fake_intercept(answer_queries, NULL);
    work_is_running = true;
    for (int i = 0; i < 1000; i++) {
        cuh_DevicePtrHandle memory;
        OK(cuh_deviceptr_alloc_async(&memory, 1, stream));
        keep(stream, cuh_as_opaque(memory));
        cuh_release(&memory);
    }
    work_is_running = false;
    for (size_t made = 0; fake_call_count("cuMemFreeAsync") < 1000 + made; made++) {
        size_t before = fake_call_count("cuMemFreeAsync");
        cuh_DevicePtrHandle memory;
        OK(cuh_deviceptr_alloc_async(&memory, 1, stream));
        assert_in_range(fake_call_count("cuMemFreeAsync") - before, 0, 2);
        assert_in_range(made, 0, 10000);
        cuh_release(&memory);
    }
    cuh_release(&stream);
}

TEST(factory_that_lacks_memory_collects_and_tries_once_more)
{
    cuh_ContextHandle context = new_context(0);
    cuh_StreamHandle stream = new_stream(context);
    cuh_DevicePtrHandle memory = new_host_memory(context);
    keep(stream, cuh_as_opaque(memory));
    cuh_release(&memory);
    fake_fail_function("cuMemAlloc", CUDA_ERROR_OUT_OF_MEMORY);
    OK(cuh_deviceptr_alloc(&memory, context, 1, NULL));
    assert_int_equal(fake_call_count("cuMemFreeHost"), 1);
    cuh_release(&memory);

    fake_fail_function("cuMemAlloc", CUDA_ERROR_OUT_OF_MEMORY);
    assert_int_equal(cuh_deviceptr_alloc(&memory, context, 1, NULL), CUDA_ERROR_OUT_OF_MEMORY);
    assert_int_equal(fake_call_count("cuMemAlloc"), 3);
    cuh_release(&stream);
    cuh_release(&context);
}

TEST(graphics_resource_is_never_collected_on_another_thread)
{
    cuh_ContextHandle context = new_context(0);
    cuh_StreamHandle stream = new_stream(context);
    cuh_GraphicsResourceHandle resource;
    fake_set_current_context(context.raw);
    uintptr_t raw = fake_new("CUgraphicsResource");
    OK(cuh_create_graphics_resource_handle(&resource, (CUgraphicsResource)raw));
    keep(stream, cuh_as_opaque(resource));
    cuh_release(&resource);
    retry_on_another_thread();
    assert_true(fake_is_alive(raw));
    cuh_retry_deferred_cleanup();
    assert_false(fake_is_alive(raw));
    cuh_release(&stream);
    cuh_release(&context);
}

TEST(own_pool_ends_after_a_wait_for_frees_that_are_done)
{
    cuh_StreamHandle stream = new_stream_with_its_context();
    cuh_MemoryPoolHandle pool = new_pool();
    uintptr_t raw = (uintptr_t)pool.raw;
    fake_intercept(answer_queries, NULL);
    work_is_running = true;
    for (int i = 0; i < 100; i++) {
        cuh_DevicePtrHandle memory;
        OK(cuh_deviceptr_alloc_from_pool(&memory, 1, pool, stream));
        cuh_release(&memory);
    }
    cuh_release(&pool);
    assert_true(fake_is_alive(raw));
    work_is_running = false;
    cuh_retry_deferred_cleanup();
    assert_false(fake_is_alive(raw));
    assert_int_not_equal(fake_call_count("cuEventSynchronize"), 0);
    cuh_release(&stream);
}

TEST(imported_pool_ends_after_a_query_and_no_wait)
{
    cuh_StreamHandle stream = new_stream_with_its_context();
    cuh_MemoryPoolHandle pool;
    cuh_DevicePtrHandle memory[2];
    OK(cuh_create_mempool_handle_ipc(&pool, 0, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR));
    uintptr_t raw = (uintptr_t)pool.raw;
    for (unsigned char i = 0; i < 2; i++) {
        OK(cuh_deviceptr_import_ipc(&memory[i], pool, &(CUmemPoolPtrExportData){{i}}, stream));
    }
    keep(stream, cuh_as_opaque(memory[0]));
    cuh_release(&memory[0]);
    cuh_release(&memory[1]);
    cuh_release(&pool);
    cuh_retry_deferred_cleanup();
    assert_false(fake_is_alive(raw));
    assert_int_equal(fake_call_count("cuEventSynchronize") + fake_call_count("cuStreamSynchronize"),
                     0);
    cuh_release(&stream);
}

static CUcontext green_context;
static bool has_entered_green_context;

static CUresult watch_for_green_context(const FakeCall *call)
{
    has_entered_green_context |= strcmp(call->name, "cuCtxSetCurrent") == 0 &&
                                 call->arguments[0] == (uintptr_t)green_context;
    return CUDA_SUCCESS;
}

TEST(collector_never_enters_a_green_context_that_its_maker_may_be_using)
{
    cuh_GreenCtxHandle green;
    cuh_ContextHandle context;
    cuh_ModuleHandle module;
    cuh_DevicePtrHandle memory;
    OK(cuh_create_green_ctx_handle(&green, &(CUdevResource){0}, 1, 0, 0));
    OK(cuh_create_context_handle_from_green_ctx(&context, green));
    cuh_StreamHandle stream = new_stream(context);
    OK(cuh_create_module_handle_from_data(&module, context, "image", NULL));
    OK(cuh_deviceptr_alloc_async(&memory, 1, stream));
    uintptr_t raw = (uintptr_t)module.raw;
    keep(stream, cuh_as_opaque(module));
    keep(stream, cuh_as_opaque(memory));
    cuh_release(&module);
    cuh_release(&memory);
    green_context = context.raw;
    fake_intercept(watch_for_green_context, NULL);
    retry_on_another_thread();
    assert_true(!has_entered_green_context && fake_is_alive(raw));
    assert_int_equal(fake_call_count("cuMemFreeAsync"), 1);
    cuh_retry_deferred_cleanup();
    assert_false(fake_is_alive(raw));
    cuh_release(&stream);
    cuh_release(&context);
    cuh_release(&green);
}

TEST(kept_memory_is_freed_even_where_no_private_stream_can_be_had)
{
    cuh_StreamHandle stream = new_stream_with_its_context();
    cuh_DevicePtrHandle memory;
    OK(cuh_deviceptr_alloc_async(&memory, 1, stream));
    keep(stream, cuh_as_opaque(memory));
    cuh_release(&memory);
    fake_fail_function("cuStreamCreate", CUDA_ERROR_OUT_OF_MEMORY);
    cuh_retry_deferred_cleanup();
    assert_int_equal(fake_call_count("cuMemFree"), 1);
    cuh_release(&stream);
}
