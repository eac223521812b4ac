/* Waiting for one event would hold up every other stream's owners, so this thread polls. */
#include "cleanup_thread.h"

#include "layer.h"
#include "lock.h"

#define SHORTEST_NAP_MILLISECONDS 1
#define LONGEST_NAP_MILLISECONDS 32

/* A release can wait for work that never finishes, and that must not keep the process alive. */
#define NAPS_BEFORE_GIVING_UP 32

static struct Cleaner {
    cuh_Mutex mutex;
    cuh_Signal changed;
    bool is_running; /* atomic */
    bool is_asleep;  /* until it is woken; atomic */
    bool must_stop;
} cleaner;

static bool starts_when_needed;

static void forget_cleaner(void)
{
    cleaner = (struct Cleaner){0};
}

CUH_AT_LOAD(watch_forks_for_the_cleanup_thread)
{
    cuh_os_after_fork(forget_cleaner);
}

static void clean_up_for_ever(void)
{
    unsigned nap = SHORTEST_NAP_MILLISECONDS;
    cuh_mutex_lock(&cleaner.mutex);
    while (!cleaner.must_stop && cuh_host_is_alive()) {
        /* Whoever adds something reads this flag afterwards, so one of the two sees the other. */
        CUH_STORE(&cleaner.is_asleep, true, CUH_SEQ_CST);
        if (!cuh_deferred_is_pending_for_any_thread()) {
            cuh_signal_wait(&cleaner.changed, &cleaner.mutex);
            nap = SHORTEST_NAP_MILLISECONDS;
            continue;
        }
        CUH_STORE(&cleaner.is_asleep, false, CUH_SEQ_CST);
        cuh_signal_wait_at_most(&cleaner.changed, &cleaner.mutex, nap);
        if (!cleaner.must_stop) {
            cuh_mutex_unlock(&cleaner.mutex);
            bool has_found_any = cuh_deferred_collect(0);
            cuh_mutex_lock(&cleaner.mutex);
            nap = has_found_any ? SHORTEST_NAP_MILLISECONDS : nap * 2;
            nap = nap < LONGEST_NAP_MILLISECONDS ? nap : LONGEST_NAP_MILLISECONDS;
        }
    }
    CUH_STORE(&cleaner.is_asleep, false, CUH_SEQ_CST);
    CUH_STORE(&cleaner.is_running, false, CUH_RELEASE);
    cuh_signal_wake_all(&cleaner.changed);
    cuh_mutex_unlock(&cleaner.mutex);
}

bool cuh_cleanup_thread_stop(void)
{
    if (cuh_os_is_exiting()) {
        return false;
    }
    cuh_mutex_lock(&cleaner.mutex);
    bool was_running = cleaner.is_running;
    cleaner.must_stop = true;
    cuh_signal_wake_all(&cleaner.changed);
    for (int naps = 0; cleaner.is_running && naps < NAPS_BEFORE_GIVING_UP; naps++) {
        cuh_signal_wait_at_most(&cleaner.changed, &cleaner.mutex, LONGEST_NAP_MILLISECONDS);
    }
    cleaner.must_stop = cleaner.is_running;
    cuh_mutex_unlock(&cleaner.mutex);
    return was_running;
}

static void stop_at_exit(void)
{
    CUH_STORE(&cuh_deferred_listener, NULL, CUH_RELEASE);
    (void)cuh_cleanup_thread_stop();
}

/* Exit handlers run last first, so this comes after the driver has registered its own. */
static void prepare_for_exit(void)
{
    static bool is_prepared;
    if (!CUH_EXCHANGE(&is_prepared, true, CUH_RELAXED)) {
        atexit(stop_at_exit);
    }
}

static void wake_cleaner(bool outlasts_a_drain)
{
    if (!CUH_LOAD(&cleaner.is_running, CUH_ACQUIRE)) {
        if (outlasts_a_drain && CUH_LOAD(&starts_when_needed, CUH_RELAXED) && cuh_host_is_alive()) {
            (void)cuh_cleanup_thread_start();
        }
        return;
    }
    prepare_for_exit();
    if (CUH_LOAD(&cleaner.is_asleep, CUH_SEQ_CST)) {
        cuh_mutex_lock(&cleaner.mutex);
        cuh_signal_wake_all(&cleaner.changed);
        cuh_mutex_unlock(&cleaner.mutex);
    }
}

CUresult cuh_cleanup_thread_start(void)
{
    cuh_HostPause pause = cuh_host_pause();
    cuh_os_pin_layer();
    CUH_STORE(&cuh_deferred_listener, wake_cleaner, CUH_SEQ_CST);
    cuh_mutex_lock(&cleaner.mutex);
    bool is_running = cleaner.is_running || cuh_os_start_thread(clean_up_for_ever);
    CUH_STORE(&cleaner.is_running, is_running, CUH_RELEASE);
    cuh_unlock(&cleaner.mutex, pause);
    if (cuh_deferred_is_pending()) {
        wake_cleaner(false);
    }
    return is_running ? CUDA_SUCCESS : CUDA_ERROR_OPERATING_SYSTEM;
}

void cuh_cleanup_thread_start_when_needed(void)
{
    CUH_STORE(&starts_when_needed, true, CUH_RELAXED);
    CUH_STORE(&cuh_deferred_listener, wake_cleaner, CUH_SEQ_CST);
}
