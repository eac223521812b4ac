/* Tracking when memory is short, and beside a host or another thread. */
#include "processes.h"

#include <pthread.h>

static int visits;

static void count_visit(const cuh_LiveHandle *handle, void *data)
{
    (void)handle, (void)data;
    visits++;
}

PROCESS_TEST(list_of_live_handles_needs_tracking_a_visitor_and_heap, "")
{
    assert_int_equal(cuh_visit_live_handles(count_visit, NULL), CUDA_ERROR_NOT_PERMITTED);
    assert_int_equal(cuh_print_live_handles(), CUDA_ERROR_NOT_PERMITTED);
    cuh_track_handles(false);
    cuh_ContextHandle context = new_context(0);
    cuh_StreamHandle stream = new_stream(context);
    cuh_release(&context);
    assert_int_equal(cuh_visit_live_handles(NULL, NULL), CUDA_ERROR_INVALID_VALUE);
    CUresult status = CUDA_ERROR_OUT_OF_MEMORY;
    for (unsigned failing = 1; status != CUDA_SUCCESS; failing++) {
        assert_int_equal(status, CUDA_ERROR_OUT_OF_MEMORY);
        assert_int_equal(visits, 0);
        fail_allocation(failing);
        status = cuh_visit_live_handles(count_visit, NULL);
        assert_true(status != CUDA_SUCCESS || failing > 1);
    }
    fail_allocation(0);
    assert_int_equal(visits, 2);
    cuh_release(&stream);
}

static void make_and_release(void)
{
    static int object;
    cuh_OpaqueHandle handle;
    OK(cuh_make_opaque_py(&handle, &object));
    cuh_release(&handle);
}

PROCESS_TEST(reading_a_stack_gives_the_hosts_lock_back, "")
{
    cuh_Host host = recording_host();
    OK(cuh_set_host(&host));
    cuh_track_handles(true);
    host_lock_is_held = true;
    make_and_release();
    assert_true(recording.unlocks > 0 && host_lock_is_held);
}

static pthread_barrier_t both_are_describing;

/* A thread's first allocation is its box, and its second the text of a stack that it did not find.
 */
static bool meet_at_the_second_allocation(void)
{
    static _Thread_local int count;
    if (++count == 2) {
        pthread_barrier_wait(&both_are_describing);
    }
    return false;
}

static void *make_in_the_same_place(void *unused)
{
    make_and_release();
    return unused;
}

PROCESS_TEST(stack_that_two_threads_describe_at_once_is_kept_once, "")
{
    pthread_t threads[2];
    long allocations = allocations_live();
    cuh_track_handles(true);
    OK(pthread_barrier_init(&both_are_describing, NULL, COUNT_OF(threads)));
    allocations_intercept(meet_at_the_second_allocation);
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        OK(pthread_create(&threads[i], NULL, make_in_the_same_place, NULL));
    }
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        OK(pthread_join(threads[i], NULL));
    }
    allocations_intercept(NULL);
    assert_int_equal(allocations_live(), allocations + 1);
}

PROCESS_TEST(list_that_lacks_a_handle_for_want_of_heap_is_refused, "")
{
    cuh_track_handles(false);
    fail_allocation(2);
    make_and_release();
    assert_int_equal(cuh_visit_live_handles(count_visit, NULL), CUDA_ERROR_OUT_OF_MEMORY);
}
