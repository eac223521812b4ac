/* Which stream memory is freed on, while a launch could hold a user object. */
#include "support.h"

#include "runtime/steps.h"

static cuh_ContextHandle context;
static cuh_StreamHandle stream;
static cuh_MemoryPoolHandle pool;
static cuh_GraphExecHandle exec;
static int holds;

static cuh_DevicePtrHandle new_memory_beside_an_exec(void)
{
    cuh_GraphHandle graph = new_graph();
    cuh_DevicePtrHandle memory;
    context = new_context(0);
    stream = new_stream(context);
    pool = new_pool();
    attach(graph, fake_graph_add_node(graph.raw), &holds);
    exec = new_exec(graph);
    cuh_release(&graph);
    OK(cuh_deviceptr_alloc_from_pool(&memory, 64, pool, stream));
    fake_start_work(stream.raw, memory.raw);
    return memory;
}

static void release_memory(void *memory)
{
    cuh_release((cuh_DevicePtrHandle *)memory);
}

static CUstream stream_of_the_free(void)
{
    assert_int_equal(fake_call_count("cuMemFreeAsync"), 1);
    return (CUstream)argument_of("cuMemFreeAsync", 1);
}

/* The fake faults if the memory has gone before the work that uses it. */
static void finish_without_a_fault(void)
{
    OK(cuh_context_synchronize(context, NULL));
    cuh_release(&exec);
    cuh_release(&pool);
    cuh_release(&stream);
    cuh_retry_deferred_cleanup();
    cuh_release(&context);
}

TEST(another_thread_frees_on_a_side_stream_behind_the_work)
{
    cuh_DevicePtrHandle memory = new_memory_beside_an_exec();
    on_another_thread(release_memory, &memory);
    assert_ptr_not_equal(stream_of_the_free(), stream.raw);
    assert_ptr_equal(stream_of_the_free(), argument_of("cuStreamWaitEvent", 0));
    finish_without_a_fault();
}

TEST(thread_that_recorded_the_stream_frees_on_it)
{
    cuh_DevicePtrHandle memory = new_memory_beside_an_exec();
    cuh_release(&memory);
    assert_ptr_equal(stream_of_the_free(), stream.raw);
    finish_without_a_fault();
}

TEST(any_thread_frees_on_the_stream_once_no_user_object_is_left)
{
    cuh_DevicePtrHandle memory = new_memory_beside_an_exec();
    cuh_release(&exec);
    cuh_retry_deferred_cleanup();
    on_another_thread(release_memory, &memory);
    assert_ptr_equal(stream_of_the_free(), stream.raw);
    finish_without_a_fault();
}

TEST(free_runs_on_the_stream_itself_where_no_side_stream_can_be_had)
{
    const char *const steps[] = {"cuStreamGetCtx", "cuEventCreate", "cuEventRecord",
                                 "cuStreamCreate", "cuStreamWaitEvent"};
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        cuh_DevicePtrHandle memory = new_memory_beside_an_exec();
        fake_fail_function(steps[i], CUDA_ERROR_OUT_OF_MEMORY);
        on_another_thread(release_memory, &memory);
        assert_int_equal(fake_call_count("cuMemFreeAsync"), i + 1);
        assert_ptr_equal(argument_of("cuMemFreeAsync", 1), stream.raw);
        finish_without_a_fault();
    }
}

TEST(free_that_was_refused_on_a_side_stream_still_follows_the_work)
{
    cuh_DevicePtrHandle memory = new_memory_beside_an_exec();
    fake_fail_function("cuMemFreeAsync", CUDA_ERROR_NOT_PERMITTED);
    on_another_thread(release_memory, &memory);
    cuh_retry_deferred_cleanup();
    assert_int_equal(fake_call_count("cuMemFreeAsync"), 2);
    finish_without_a_fault();
}

static void release_with_a_failing_restoration(void *memory)
{
    cuh_scope_arm_fault(CUDA_ERROR_INVALID_CONTEXT);
    release_memory(memory);
}

TEST(free_on_a_side_stream_reports_a_context_that_it_cannot_restore)
{
    cuh_DevicePtrHandle memory = new_memory_beside_an_exec();
    on_another_thread(release_with_a_failing_restoration, &memory);
    take_report(CUDA_ERROR_INVALID_CONTEXT, "was not restored");
    finish_without_a_fault();
}

static void make_memory(void *memory)
{
    *(cuh_DevicePtrHandle *)memory = new_memory_beside_an_exec();
}

/* The system gives the second thread the first one's stack, and so its address. */
TEST(thread_at_the_address_of_a_dead_one_is_another_thread)
{
    cuh_DevicePtrHandle memory;
    on_another_thread(make_memory, &memory);
    on_another_thread(release_memory, &memory);
    assert_ptr_not_equal(stream_of_the_free(), stream.raw);
    finish_without_a_fault();
}
