/* Calls that must leave no heap, descriptor, reference or changed context behind. */
#include "support.h"

#include "runtime/collect.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

TEST(adopting_a_graph_again_leaves_nothing_over)
{
    cuh_ContextHandle context = new_context(0);
    fake_set_current_context(context.raw);
    cuh_GraphHandle graph = new_graph(), again;
    size_t uses = cuh_use_count(context);
    OK(cuh_create_graph_handle(&again, graph.raw));
    assert_true(again.box == graph.box && cuh_use_count(context) == uses);
    cuh_release(&again);
    cuh_release(&graph);
    cuh_release(&context);
}

static void assert_owned_until_its_release(cuh_FileDescriptorHandle exported,
                                           cuh_ContextHandle context)
{
    CUDA_EXTERNAL_MEMORY_HANDLE_DESC description = {
        .type = CU_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD, .handle.fd = exported.raw, .size = 1};
    cuh_ExternalMemoryHandle memory;
    assert_int_equal(cuh_import_external_memory(&memory, context, &description, NULL),
                     CUDA_ERROR_INVALID_VALUE);
    pid_t child = fork();
    if (child == 0) {
        cuh_release(&exported);
        _exit(fcntl(description.handle.fd, F_GETFD) != -1);
    }
    int status = -1;
    assert_true(waitpid(child, &status, 0) == child && status == 0);
    assert_true(fcntl(description.handle.fd, F_GETFD) >= 0);
    cuh_release(&exported);
    assert_int_equal(fcntl(description.handle.fd, F_GETFD), -1);
}

TEST(exported_descriptor_is_closed_by_its_release_in_each_process_and_by_no_import)
{
    cuh_ContextHandle context = new_context(0);
    cuh_MemoryPoolHandle pool = new_pool();
    cuh_PhysicalMemoryHandle physical;
    cuh_FileDescriptorHandle exported;
    OK(cuh_create_physical_memory(&physical, (size_t)2 << 20, &(CUmemAllocationProp){0}));
    OK(cuh_export_mempool(&exported, pool));
    assert_owned_until_its_release(exported, context);
    OK(cuh_export_physical_memory(&exported, physical));
    assert_owned_until_its_release(exported, context);
    cuh_release(&physical);
    cuh_release(&pool);
    cuh_release(&context);
}

TEST(release_of_memory_that_a_graph_holds_restores_the_callers_context)
{
    cuh_ContextHandle context = new_context(0), other = new_context(1);
    cuh_StreamHandle stream = new_stream(context);
    cuh_DevicePtrHandle memory;
    CUgraph graph = NULL;
    fake_set_current_context(context.raw);
    OK(cuh_deviceptr_alloc_async(&memory, 64, cuh_get_legacy_stream()));
    OK(cuStreamBeginCapture(stream.raw, CU_STREAM_CAPTURE_MODE_GLOBAL));
    OK(cuh_keep(stream, memory));
    OK(cuStreamEndCapture(stream.raw, &graph));
    fake_set_current_context(other.raw);
    cuh_release(&memory);
    assert_ptr_equal(fake_current_context(), other.raw);
    OK(cuGraphDestroy(graph));
    cuh_retry_deferred_cleanup();
    cuh_release(&stream);
    cuh_release(&context);
    cuh_release(&other);
}

TEST(kept_memory_of_a_pool_in_its_own_capture_leaves_no_heap)
{
    cuh_ContextHandle context = new_context(0);
    cuh_StreamHandle stream = new_stream(context);
    cuh_MemoryPoolHandle pool = new_pool();
    cuh_DevicePtrHandle memory;
    CUgraph graph = NULL;
    OK(cuStreamBeginCapture(stream.raw, CU_STREAM_CAPTURE_MODE_GLOBAL));
    OK(cuh_deviceptr_alloc_from_pool(&memory, 64, pool, stream));
    OK(cuh_keep(stream, memory));
    cuh_release(&memory);
    OK(cuStreamEndCapture(stream.raw, &graph));
    assert_int_equal(fake_call_count("cuMemFreeAsync"), 1);
    OK(cuGraphDestroy(graph));
    cuh_release(&pool);
    cuh_release(&stream);
    cuh_retry_deferred_cleanup();
    cuh_release(&context);
}

TEST(update_of_an_exec_with_owners_restores_the_threads_capture_mode)
{
    int holds = 0;
    cuh_GraphHandle graph = new_graph();
    attach(graph, fake_graph_add_node(graph.raw), &holds);
    cuh_GraphExecHandle exec = new_exec(graph);
    OK(cuh_graph_exec_update(exec, graph, &(CUgraphExecUpdateResultInfo){0}));
    assert_int_equal(fake_capture_mode(), CU_STREAM_CAPTURE_MODE_GLOBAL);
    cuh_release(&exec);
    cuh_release(&graph);
}

TEST(refused_call_clears_its_plain_outputs)
{
    int least = 7, greatest = 7;
    CUdevice device = 7;
    cuh_ContextHandle none = EMPTY(ContextHandle);
    assert_int_equal(cuh_context_get_stream_priority_range(none, &least, &greatest, NULL),
                     CUDA_ERROR_INVALID_CONTEXT);
    assert_int_equal(cuh_context_get_device(none, &device, NULL), CUDA_ERROR_INVALID_CONTEXT);
    assert_true(least == 0 && greatest == 0 && device == 0);
}

TEST(semaphore_counts_its_context_and_is_undone_where_its_stream_has_none)
{
    cuh_ContextHandle context = new_context(0);
    cuh_StreamHandle stream = new_stream(context);
    cuh_ExternalSemaphoreHandle semaphore;
    CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC description = {.handle.fd = -1};
    size_t uses = cuh_use_count(context);
    assert_int_equal(cuh_import_external_semaphore(&semaphore, context, &description,
                                                   cuh_get_legacy_stream(), NULL),
                     CUDA_ERROR_INVALID_CONTEXT);
    assert_int_equal(cuh_use_count(context), uses);
    OK(cuh_import_external_semaphore(&semaphore, context, &description, stream, NULL));
    assert_int_equal(cuh_use_count(context), uses + 1);
    cuh_release(&semaphore);
    cuh_release(&stream);
    cuh_release(&context);
}

TEST(import_of_a_descriptor_that_cannot_be_duplicated_blames_the_system)
{
    cuh_ContextHandle context = new_context(0);
    cuh_StreamHandle stream = new_stream(context);
    cuh_FileDescriptorHandle closed = cuh_create_fd_handle_ref(1 << 20);
    cuh_ExternalMemoryHandle memory;
    cuh_ExternalSemaphoreHandle semaphore;
    CUDA_EXTERNAL_MEMORY_HANDLE_DESC of_memory = {CU_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD,
                                                  .size = 1};
    CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC of_semaphore = {
        .type = CU_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD};
    assert_int_equal(cuh_import_external_memory_from_fd(&memory, context, &of_memory, closed, NULL),
                     CUDA_ERROR_OPERATING_SYSTEM);
    assert_int_equal(cuh_import_external_semaphore_from_fd(&semaphore, context, &of_semaphore,
                                                           closed, stream, NULL),
                     CUDA_ERROR_OPERATING_SYSTEM);
    cuh_release(&stream);
    cuh_release(&context);
}

TEST(primary_context_of_an_earlier_life_is_given_back_when_the_next_is_retained)
{
    cuh_ContextHandle context;
    OK(cuh_get_primary_context(&context, 0));
    cuh_release(&context);
    OK(cuDevicePrimaryCtxReset(0));
    OK(cuh_get_primary_context(&context, 0));
    assert_int_equal(fake_call_count("cuDevicePrimaryCtxRetain"), 2);
    assert_int_equal(fake_call_count("cuDevicePrimaryCtxRelease"), 1);
    cuh_release(&context);
}

static void release_event(void *event)
{
    cuh_release((cuh_EventHandle *)event);
}

static void assert_ends_at_its_release(cuh_ContextHandle context)
{
    uintptr_t raw = (uintptr_t)context.raw;
    cuh_release(&context);
    assert_false(fake_is_alive(raw));
}

TEST(owned_context_that_only_a_pending_release_keeps_ends_at_its_own)
{
    cuh_ContextHandle context;
    OK(cuh_create_context_handle(&context, 0, 0));
    cuh_StreamHandle stream = new_stream(context);
    cuh_EventHandle event = new_event(context);
    OK(cuh_run_on_host(stream, release_event, &event));
    OK(cuStreamSynchronize(stream.raw));
    cuh_release(&stream);
    assert_ends_at_its_release(context);
}

TEST(owned_context_waits_for_work_that_keeps_nothing_of_its_own)
{
    int holds = 0;
    cuh_ContextHandle context;
    cuh_OpaqueHandle owner;
    OK(cuh_create_context_handle(&context, 0, 0));
    OK(cuh_make_opaque_py(&owner, &holds));
    cuh_StreamHandle stream = new_stream(context);
    OK(cuh_keep(stream, owner));
    cuh_release(&owner);
    cuh_release(&stream);
    assert_ends_at_its_release(context);
    assert_int_equal(holds, 0);
}

static cuh_ContextHandle busy_context;

static CUresult never_finish_in_the_busy_context(const FakeCall *call)
{
    bool is_running = strcmp(call->name, "cuEventQuery") == 0 &&
                      fake_context_of(call->arguments[0]) == busy_context.raw;
    return is_running ? CUDA_ERROR_NOT_READY : CUDA_SUCCESS;
}

TEST(owned_context_does_not_wait_for_the_work_of_another)
{
    cuh_ContextHandle context;
    busy_context = new_context(0);
    OK(cuh_create_context_handle(&context, 0, 0));
    cuh_StreamHandle busy = new_stream(busy_context), idle = new_stream(context);
    fake_intercept(never_finish_in_the_busy_context, NULL);
    OK(cuh_keep(busy, busy));
    OK(cuh_keep(idle, idle));
    cuh_release(&idle);
    assert_ends_at_its_release(context);
    assert_int_equal(cuh_use_count(busy), 2);
    fake_intercept(NULL, NULL);
    cuh_release(&busy);
    cuh_retry_deferred_cleanup();
    cuh_release(&busy_context);
}

static void prepare_for_reset(void *unused)
{
    (void)unused;
    cuh_prepare_for_reset();
}

TEST(preparing_for_a_reset_in_a_host_function_destroys_no_spare)
{
    cuh_ContextHandle context = new_context(0);
    cuh_StreamHandle stream = new_stream(context);
    cuh_EventHandle spare;
    OK(cuh_acquire_event_handle(&spare, context, NULL));
    uintptr_t raw = (uintptr_t)spare.raw;
    cuh_release(&spare);
    OK(cuh_run_on_host(stream, prepare_for_reset, NULL));
    OK(cuStreamSynchronize(stream.raw));
    assert_true(fake_is_alive(raw));
    cuh_release(&stream);
    cuh_retry_deferred_cleanup();
    cuh_release(&context);
}

static int warnings;

static void count_warning(void)
{
    warnings++;
}

/* Python starts its worker then, which a driver's callback could not do. */
TEST(host_hears_beforehand_that_a_keep_or_a_graph_may_leave_something_pending)
{
    cuh_GraphHandle graph = new_graph();
    cuh_ContextHandle context = new_context(0);
    cuh_StreamHandle stream = new_stream(context);
    int holds = 0;
    cuh_collect_host_listener = count_warning;
    OK(cuh_keep(stream, context));
    assert_int_equal(warnings, 1);
    attach(graph, fake_graph_add_node(graph.raw), &holds);
    assert_int_equal(warnings, 2);
    cuh_collect_host_listener = NULL;
    cuh_release(&graph);
    cuh_release(&stream);
    cuh_release(&context);
}
