/* Collecting without a call of the program's: the cleanup thread, and a host that schedules. */
#include "processes.h"

#include <dirent.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static atomic_int ended;

static void count_end(void *unused)
{
    (void)unused;
    ended++;
}

static cuh_StreamHandle keep_one_owner(void)
{
    cuh_OpaqueHandle owner;
    cuh_StreamHandle stream = new_stream(new_context(0));
    OK(cuh_make_opaque_with_deleter(&owner, &ended, count_end));
    OK(cuh_keep_until_done(stream, &owner, 1));
    cuh_release(&owner);
    return stream;
}

static void await_ends(int count)
{
    while (ended < count) {
        sched_yield();
    }
}

static size_t count_threads(void)
{
    size_t count = 0;
    DIR *tasks = opendir("/proc/self/task");
    while (readdir(tasks) != NULL) {
        count++;
    }
    closedir(tasks);
    return count;
}

PROCESS_TEST(only_the_first_start_makes_a_thread_and_exit_does_not_wait_for_it, "")
{
    size_t before = count_threads();
    keep_one_owner();
    assert_int_equal(count_threads(), before);
    OK(cuh_start_cleanup_thread());
    size_t with_one = count_threads();
    OK(cuh_start_cleanup_thread());
    assert_true(with_one > before);
    assert_int_equal(count_threads(), with_one);
    await_ends(1);
    keep_one_owner();
}

#ifndef __SANITIZE_THREAD__ /* It cannot follow a child of a process that has threads. */
PROCESS_TEST(forked_child_ends_nothing_of_its_parents_and_exits, "")
{
    OK(cuh_start_cleanup_thread());
    for (int round = 1; round <= 20; round++) {
        keep_one_owner();
        pid_t child = fork();
        if (child == 0) {
            int at_fork = ended;
            cuh_retry_deferred_cleanup();
            _exit(ended != at_fork);
        }
        int status = -1;
        assert_int_equal(waitpid(child, &status, 0), child);
        assert_int_equal(status, 0);
        await_ends(round);
    }
}
#endif

PROCESS_TEST(start_that_gets_no_thread_blames_the_system, "")
{
    pthread_attr_t attributes;
    OK(pthread_attr_init(&attributes));
    OK(pthread_attr_setstacksize(&attributes, (size_t)1 << 60));
    OK(pthread_setattr_default_np(&attributes));
    assert_int_equal(cuh_start_cleanup_thread(), CUDA_ERROR_OPERATING_SYSTEM);
}

static void await_end_of(uintptr_t raw)
{
    while (fake_is_alive(raw)) {
        sched_yield();
    }
}

/* Long enough for the thread to find nothing and go to sleep, which only a test can care about. */
static void start_and_let_it_sleep(void)
{
    OK(cuh_start_cleanup_thread());
    usleep(50 * 1000);
}

PROCESS_TEST(thread_wakes_for_a_release_that_waited_for_the_end_of_a_capture, "")
{
    cuh_DevicePtrHandle memory;
    CUgraph graph = NULL;
    cuh_StreamHandle stream = new_stream(new_context(0));
    OK(cuh_deviceptr_alloc_async(&memory, 64, stream));
    uintptr_t raw = memory.raw;
    start_and_let_it_sleep();
    OK(cuStreamBeginCapture(stream.raw, CU_STREAM_CAPTURE_MODE_RELAXED));
    cuh_release(&memory);
    OK(cuStreamEndCapture(stream.raw, &graph));
    await_end_of(raw);
}

static void release_link(void *link)
{
    cuh_release((cuh_CuLinkHandle *)link);
}

static cuh_ContextHandle context_of_links;

static void leave_a_link_pending_and_exit(void *raw)
{
    cuh_CuLinkHandle link;
    OK(cuh_create_link_state(&link, context_of_links, 0, NULL, NULL, NULL));
    cuh_release(&link);
    OK(cuh_create_link_state(&link, context_of_links, 0, NULL, NULL, NULL));
    *(uintptr_t *)raw = (uintptr_t)link.raw;
    on_another_thread(release_link, &link);
    assert_true(fake_is_alive(*(uintptr_t *)raw));
}

PROCESS_TEST(thread_wakes_for_a_link_state_whose_maker_has_exited, "")
{
    uintptr_t raw = 0;
    context_of_links = new_context(0);
    start_and_let_it_sleep();
    on_another_thread(leave_a_link_pending_and_exit, &raw);
    await_end_of(raw);
}

static atomic_int requests;

static bool count_request(void)
{
    requests++;
    return true;
}

PROCESS_TEST(where_the_host_schedules_only_its_drain_runs_the_programs_code, "")
{
    OK(cuh_set_host(&(cuh_Host){.size = sizeof(cuh_Host), .schedule_drain = count_request}));
    cuh_StreamHandle stream = keep_one_owner();
    cuh_retry_deferred_cleanup();
    OK(cuh_keep_until_done(stream, NULL, 0));
    assert_int_equal(ended, 0);
    assert_int_equal(requests, 1);
    cuh_drain_deferred_cleanup();
    assert_int_equal(ended, 1);
}
