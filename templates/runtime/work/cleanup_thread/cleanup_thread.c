/* Waiting for one event would hold up every other stream's owners, so this thread polls. */
#include "cleanup_thread.h"

#include "collect.h"
#include "lock.h"
#include "steps.h"

#define SHORTEST_NAP_MILLISECONDS 1
#define LONGEST_NAP_MILLISECONDS 32

/* Each question takes the driver's lock from the program's own threads. */
#define QUESTIONS_IN_A_MILLISECOND 16

/* The program's own code may never return, and that must not keep the process alive. */
#define MILLISECONDS_BEFORE_GIVING_UP 1000

static struct Cleaner {
    cuh_Mutex mutex;
    cuh_Signal changed;
    bool is_running; /* atomic */
    bool is_asleep;  /* until it is woken; atomic */
    bool must_stop;  /* atomic */
} cleaner;

static bool starts_when_needed;

/* A child has no such thread, so its keeps run the program's own code again. */
static void forget_listener(void)
{
    cuh_collect_thread_listener = starts_when_needed ? cuh_collect_thread_listener : NULL;
}

CUH_FORGET_AT_FORK(cleaner, forget_listener)

static bool collect_during(unsigned nap)
{
    cuh_os_sleep(nap);
    unsigned limits = CUH_UNATTENDED | CUH_WITHOUT_WAITS | cuh_collect_limits_of_host();
    return !CUH_LOAD(&cleaner.must_stop, CUH_RELAXED) &&
           cuh_collect(
               (cuh_Policy){limits, (size_t)QUESTIONS_IN_A_MILLISECOND * nap, CUH_ALL, false}) > 0;
}

static void clean_up_for_ever(void *unused)
{
    (void)unused;
    unsigned nap = SHORTEST_NAP_MILLISECONDS;
    cuh_mutex_lock(&cleaner.mutex);
    while (!cleaner.must_stop && cuh_host_is_alive()) {
        /* Whoever adds something reads this flag afterwards, so one of the two sees the other. */
        CUH_STORE(&cleaner.is_asleep, true, CUH_SEQ_CST);
        if (!cuh_collect_has_unattended_work()) {
            cuh_signal_wait(&cleaner.changed, &cleaner.mutex);
            nap = SHORTEST_NAP_MILLISECONDS;
            continue;
        }
        CUH_STORE(&cleaner.is_asleep, false, CUH_SEQ_CST);
        cuh_mutex_unlock(&cleaner.mutex);
        bool has_found_any = collect_during(nap);
        cuh_mutex_lock(&cleaner.mutex);
        nap = has_found_any ? SHORTEST_NAP_MILLISECONDS : nap * 2;
        nap = nap < LONGEST_NAP_MILLISECONDS ? nap : LONGEST_NAP_MILLISECONDS;
    }
    CUH_STORE(&cleaner.is_asleep, false, CUH_SEQ_CST);
    CUH_STORE(&cleaner.is_running, false, CUH_RELEASE);
    cuh_mutex_unlock(&cleaner.mutex);
}

bool cuh_cleanup_thread_stop(void)
{
    if (cuh_os_is_exiting()) {
        return false;
    }
    cuh_mutex_lock(&cleaner.mutex);
    bool was_running = cleaner.is_running;
    CUH_STORE(&cleaner.must_stop, true, CUH_RELAXED);
    cuh_signal_wake_all(&cleaner.changed);
    for (int waited = 0; cleaner.is_running && waited < MILLISECONDS_BEFORE_GIVING_UP; waited++) {
        cuh_step_aside(&cleaner.mutex);
    }
    CUH_STORE(&cleaner.must_stop, cleaner.is_running, CUH_RELAXED);
    if (!CUH_LOAD(&starts_when_needed, CUH_RELAXED)) {
        CUH_STORE(&cuh_collect_thread_listener, NULL, CUH_RELEASE);
    }
    cuh_mutex_unlock(&cleaner.mutex);
    return was_running;
}

static void stop_at_exit(void)
{
    CUH_STORE(&cuh_collect_thread_listener, NULL, CUH_RELEASE);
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
    CUH_STORE(&cuh_collect_thread_listener, wake_cleaner, CUH_SEQ_CST);
    cuh_mutex_lock(&cleaner.mutex);
    bool is_running = cleaner.is_running || cuh_os_start_thread(clean_up_for_ever, NULL);
    CUH_STORE(&cleaner.is_running, is_running, CUH_RELEASE);
    cuh_unlock(&cleaner.mutex, pause);
    if (cuh_collect_has_unattended_work()) {
        wake_cleaner(false);
    }
    return is_running ? CUDA_SUCCESS : CUDA_ERROR_OPERATING_SYSTEM;
}

void cuh_cleanup_thread_start_when_needed(void)
{
    CUH_STORE(&starts_when_needed, true, CUH_RELAXED);
    CUH_STORE(&cuh_collect_thread_listener, wake_cleaner, CUH_SEQ_CST);
}
