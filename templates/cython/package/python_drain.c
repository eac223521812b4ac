/*
 * The main thread is asked first, through a pending call. It runs none while it waits in join(),
 * and before Python 3.13 it overlooks one while it computes. So a helper thread drains what is
 * still there after a moment. Only the main thread runs the releases that wait for the device. What
 * a drain cannot end, such as running work, is the cleanup thread's.
 */
#include <Python.h>

#include "python_drain.h"
#include "runtime/cleanup_thread.h"
#include "runtime/collect.h"
#include "runtime/host.h"
#include "runtime/os.h"
#include "runtime/steps.h"

/* The helper's patience with the main thread ends after this long, or at a queue of this length. */
#define GRACE_MILLISECONDS 50
#define LONGEST_QUEUE 256

#define CATCH_UP_MILLISECONDS 250

/* A drain is bounded, so that busy threads cannot keep the main one from its own work. */
#define OWNERS_IN_ONE_DRAIN 512

/* Python's queue of pending calls is short, and others need it too. */
static bool call_is_pending;

static bool is_main_thread_only;
static bool helper_is_wanted;
static bool helper_is_woken;

/* Held, except while the helper has a wake-up that it has not seen. Null until the helper runs. */
static PyThread_type_lock wake_up;

static int drain_on_the_main_thread(void *unused)
{
    (void)unused;
    CUH_STORE(&call_is_pending, false, CUH_SEQ_CST);
    cuh_collect_drain(0, OWNERS_IN_ONE_DRAIN);
    return 0;
}

static void drain_locked(void *unused)
{
    (void)unused;
    cuh_collect_drain(CUH_WITHOUT_WAITS, OWNERS_IN_ONE_DRAIN);
}

static void help(void *lock)
{
    for (;;) {
        PyThread_acquire_lock(lock, WAIT_LOCK);
        for (int waited = 0;
             waited < GRACE_MILLISECONDS && cuh_collect_drain_length() < LONGEST_QUEUE; waited++) {
            cuh_os_sleep(1);
        }
        CUH_STORE(&helper_is_woken, false, CUH_SEQ_CST);
        if (CUH_LOAD(&call_is_pending, CUH_SEQ_CST) || cuh_collect_drain_length() > 0) {
            cuh_host_run(drain_locked, NULL);
        }
    }
}

/* Without the helper, the main thread still drains. */
static void start_helper(void *unused)
{
    (void)unused;
    PyThread_type_lock lock = PyThread_allocate_lock();
    if (lock != NULL) {
        PyThread_acquire_lock(lock, WAIT_LOCK);
        PyThread_start_new_thread(help, lock);
        CUH_STORE(&wake_up, lock, CUH_RELEASE);
    }
}

/*
 * A thread that adds may run no finalizer, so it lets the helper catch up. The helper may be stuck
 * in a finalizer that waits for this thread, so after one vain wait a long queue is left to grow.
 */
static void let_helper_catch_up(void)
{
    static bool is_in_vain;
    for (int waited = 0; cuh_collect_drain_length() >= LONGEST_QUEUE; waited++) {
        if (waited == CATCH_UP_MILLISECONDS || CUH_LOAD(&is_in_vain, CUH_RELAXED)) {
            CUH_STORE(&is_in_vain, true, CUH_RELAXED);
            return;
        }
        cuh_HostPause pause = cuh_host_pause();
        cuh_os_sleep(1);
        cuh_host_resume(pause);
    }
    if (CUH_LOAD(&is_in_vain, CUH_RELAXED)) {
        CUH_STORE(&is_in_vain, false, CUH_RELAXED);
    }
}

static void before_adding(void)
{
    if (is_main_thread_only) {
        return;
    }
    if (!CUH_LOAD(&helper_is_wanted, CUH_RELAXED) &&
        !CUH_EXCHANGE(&helper_is_wanted, true, CUH_RELAXED)) {
        cuh_host_run(start_helper, NULL);
    }
    let_helper_catch_up();
}

bool cuh_python_schedule_drain(void)
{
    if (!CUH_EXCHANGE(&call_is_pending, true, CUH_SEQ_CST) &&
        Py_AddPendingCall(drain_on_the_main_thread, NULL) != 0) {
        CUH_STORE(&call_is_pending, false, CUH_SEQ_CST);
    }
    PyThread_type_lock lock = CUH_LOAD(&wake_up, CUH_ACQUIRE);
    if (lock != NULL && !CUH_EXCHANGE(&helper_is_woken, true, CUH_SEQ_CST)) {
        PyThread_release_lock(lock);
    }
    return lock != NULL || CUH_LOAD(&call_is_pending, CUH_SEQ_CST);
}

static void forget_helper(void)
{
    call_is_pending = helper_is_wanted = helper_is_woken = false;
    wake_up = NULL;
}

void cuh_python_drain_only_on_the_main_thread(void)
{
    is_main_thread_only = true;
}

void cuh_python_install_drain(void)
{
    if (CUH_EXCHANGE(&cuh_collect_host_listener, before_adding, CUH_RELEASE) == NULL) {
        cuh_os_after_fork(forget_helper);
    }
    cuh_cleanup_thread_start_when_needed();
}
/* Template revision 0.4.0 */
