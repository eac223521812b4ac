/* Collecting without a call of the program's: the cleanup thread, and a host that schedules. */
#include "processes.h"

#include <dirent.h>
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
