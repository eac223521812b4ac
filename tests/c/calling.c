/* The calls that make the usual cases short: cuh_keep and its kin, and the derived factories. */
#include "support.h"

#include <fcntl.h>
#include <unistd.h>

static int deletions;

static void count_deletion(void *address)
{
    (void)address;
    deletions++;
}

static cuh_OpaqueHandle new_counted(void)
{
    cuh_OpaqueHandle handle;
    OK(cuh_make_opaque_with_deleter(&handle, &deletions, count_deletion));
    return handle;
}

static void finish(cuh_StreamHandle stream)
{
    OK(cuStreamSynchronize(stream.raw));
    cuh_retry_deferred_cleanup();
}

static void wait_for_a_byte(void *descriptor)
{
    char byte = 0;
    assert_int_equal(read(*(int *)descriptor, &byte, 1), 1);
}

TEST(keep_only_borrows_eight_handles_of_any_type_and_reads_each_once)
{
    cuh_ContextHandle context = new_context(0);
    cuh_StreamHandle stream = new_stream(context);
    cuh_EventHandle event = new_event(context);
    cuh_OpaqueHandle six[6];
    for (size_t i = 0; i < COUNT_OF(six); i++) {
        six[i] = new_counted();
    }
    int gate[2];
    assert_int_equal(pipe(gate), 0);
    OK(cuLaunchHostFunc(stream.raw, wait_for_a_byte, &gate[0]));
    size_t next = 5;
    deletions = 0;
    OK(cuh_keep(stream, six[0], event, six[1], six[2], EMPTY(GraphHandle), six[3], six[4],
                six[next++]));
    assert_int_equal(next, 6);

    uintptr_t raw = (uintptr_t)event.raw;
    cuh_release(&event);
    for (size_t i = 0; i < COUNT_OF(six); i++) {
        cuh_release(&six[i]);
    }
    cuh_retry_deferred_cleanup();
    assert_true(deletions == 0 && fake_is_alive(raw));
    assert_int_equal(write(gate[1], "", 1), 1);
    finish(stream);
    assert_int_equal(deletions, 6);
    close(gate[0]);
    close(gate[1]);
    cuh_release(&stream);
    cuh_release(&context);
}

static void note_deletions(void *seen)
{
    *(int *)seen = deletions;
}

TEST(host_function_holds_its_handles_until_it_has_run_and_may_have_none)
{
    cuh_ContextHandle context = new_context(0);
    cuh_StreamHandle stream = new_stream(context);
    cuh_OpaqueHandle held = new_counted();
    int seen[2] = {-1, -1};
    deletions = 0;
    assert_int_equal(cuh_run_on_host(stream, NULL, NULL, held), CUDA_ERROR_INVALID_VALUE);
    OK(cuh_run_on_host(stream, note_deletions, &seen[0]));
    OK(cuh_run_on_host(stream, note_deletions, &seen[1], context, held));
    cuh_release(&held);
    finish(stream);
    assert_true(seen[0] == 0 && seen[1] == 0 && deletions == 1);
    cuh_release(&stream);
    cuh_release(&context);
}

TEST(attachment_only_borrows_its_handles)
{
    cuh_GraphHandle graph = new_graph();
    cuh_OpaqueHandle held = new_counted();
    cuh_PreparedAttachment prepared;
    deletions = 0;
    OK(cuh_prepare_attachment(graph, &prepared, held));
    cuh_release(&held);
    cuh_retry_deferred_cleanup();
    assert_int_equal(deletions, 0);
    cuh_release(&prepared);
    cuh_retry_deferred_cleanup();
    assert_int_equal(deletions, 1);
    cuh_release(&graph);
}

TEST(event_derives_its_device_and_its_properties)
{
    cuh_ContextHandle context = new_context(1);
    cuh_EventHandle plain, shared;
    OK(cuh_create_event(&plain, context, CU_EVENT_BLOCKING_SYNC, NULL));
    OK(cuh_create_event(&shared, context, CU_EVENT_DISABLE_TIMING | CU_EVENT_INTERPROCESS, NULL));
    assert_int_equal(cuh_get_event_device_id(plain), 1);
    ASSERT_SAME(cuh_get_event_context(plain), context);
    assert_true(cuh_get_event_timing_enabled(plain) && cuh_get_event_is_blocking_sync(plain) &&
                !cuh_get_event_ipc_enabled(plain));
    assert_true(!cuh_get_event_timing_enabled(shared) && !cuh_get_event_is_blocking_sync(shared) &&
                cuh_get_event_ipc_enabled(shared));
    cuh_release(&plain);
    cuh_release(&shared);
    cuh_release(&context);
}

static CUcontext runtime_context(void)
{
    cuh_ContextHandle context;
    OK(cuh_get_runtime_context(&context));
    CUcontext raw = context.raw;
    cuh_release(&context);
    return raw;
}

TEST(runtime_context_is_the_current_one_or_else_the_first_primary_one)
{
    cuh_ContextHandle first = new_context(0), second = new_context(1);
    assert_ptr_equal(runtime_context(), first.raw);
    assert_null(fake_current_context());
    fake_set_current_context(second.raw);
    assert_ptr_equal(runtime_context(), second.raw);
    CUcontext foreign = enter_foreign_context();
    assert_ptr_equal(runtime_context(), foreign);
    cuh_release(&first);
    cuh_release(&second);
}

TEST(import_refuses_a_descriptor_that_a_handle_would_close_again)
{
    cuh_ContextHandle context = new_context(0);
    cuh_FileDescriptorHandle owned;
    OK(cuh_create_fd_handle(&owned, open("/dev/null", O_RDONLY)));
    CUDA_EXTERNAL_MEMORY_HANDLE_DESC of_memory = {
        .type = CU_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD, .handle.fd = owned.raw, .size = 4096};
    CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC of_semaphore = {
        .type = CU_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD, .handle.fd = owned.raw};
    cuh_ExternalMemoryHandle memory;
    cuh_ExternalSemaphoreHandle semaphore;
    assert_int_equal(cuh_import_external_memory(&memory, context, &of_memory, NULL),
                     CUDA_ERROR_INVALID_VALUE);
    fake_set_current_context(context.raw);
    assert_int_equal(cuh_import_external_semaphore(&semaphore, context, &of_semaphore,
                                                   cuh_get_legacy_stream(), NULL),
                     CUDA_ERROR_INVALID_VALUE);
    fake_set_current_context(NULL);
    assert_true(fcntl(owned.raw, F_GETFD) >= 0);
    cuh_release(&owned);
    cuh_release(&context);
}
