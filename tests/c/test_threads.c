#include "threads.h"

#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

size_t report_count;
void (*on_report)(void);

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local bool is_locked;
static long allocations_before;

static struct {
    const char *function;
    bool after;
    sem_t reached;
    sem_t opened;
} gate;

void require(bool holds, const char *claim, const char *file, int line)
{
    if (!holds) {
        fprintf(stderr, "%s:%d: this does not hold: %s\n", file, line, claim);
        abort();
    }
}

void host_lock(void)
{
    pthread_mutex_lock(&mutex);
    is_locked = true;
}

void host_unlock(void)
{
    REQUIRE(is_locked);
    is_locked = false;
    pthread_mutex_unlock(&mutex);
}

static void run_locked(void (*function)(void *), void *argument)
{
    bool was_locked = is_locked;
    if (!was_locked) {
        host_lock();
    }
    function(argument);
    if (!was_locked) {
        host_unlock();
    }
}

static void hold_locked(void *object)
{
    ((HostObject *)object)->holds++;
}

static void drop_locked(void *data)
{
    HostObject *object = data;
    REQUIRE(object->holds-- > 0);
    if (object->on_drop != NULL) {
        object->on_drop(object);
    }
}

static void report_locked(void *unused)
{
    (void)unused;
    report_count++;
    if (on_report != NULL) {
        on_report();
    }
}

static void hold(void *object)
{
    run_locked(hold_locked, object);
}

static void drop(void *object)
{
    run_locked(drop_locked, object);
}

static void report(const char *message, CUresult status)
{
    (void)message, (void)status;
    run_locked(report_locked, NULL);
}

static void *unlock(void)
{
    if (!is_locked) {
        return NULL;
    }
    host_unlock();
    return &mutex;
}

static void relock(void *token)
{
    (void)token;
    host_lock();
}

static void pass_gate(const FakeCall *call, bool after)
{
    const char *function = __atomic_load_n(&gate.function, __ATOMIC_ACQUIRE);
    if (function != NULL && gate.after == after && strcmp(call->name, function) == 0 &&
        __atomic_exchange_n(&gate.function, NULL, __ATOMIC_ACQ_REL) != NULL) {
        sem_post(&gate.reached);
        sem_wait(&gate.opened);
    }
}

/* These take some nanoseconds and never block, and getting the host's lock back can take far
 * longer. */
static bool only_reads_a_number(const FakeCall *call)
{
    return strcmp(call->name, "cuCtxGetId") == 0 || strcmp(call->name, "cuStreamGetCtx") == 0;
}

static CUresult before_call(const FakeCall *call)
{
    REQUIRE(!is_locked || only_reads_a_number(call));
    pass_gate(call, false);
    return CUDA_SUCCESS;
}

static CUresult after_call(const FakeCall *call)
{
    pass_gate(call, true);
    return CUDA_SUCCESS;
}

static void *run_worker(void *data)
{
    Worker *worker = data;
    worker->function(worker->argument);
    __atomic_store_n(&worker->is_done, true, __ATOMIC_RELEASE);
    return NULL;
}

void worker_start(Worker *worker, void (*function)(void *), void *argument)
{
    *worker = (Worker){.function = function, .argument = argument};
    OK(pthread_create(&worker->thread, NULL, run_worker, worker));
}

void worker_join(Worker *worker)
{
    OK(pthread_join(worker->thread, NULL));
}

bool worker_is_stuck(Worker *worker)
{
    nanosleep(&(struct timespec){.tv_nsec = 30000000}, NULL);
    return !__atomic_load_n(&worker->is_done, __ATOMIC_ACQUIRE);
}

void worker_start_until(Worker *worker, void (*function)(void *), void *argument,
                        const char *driver_function, bool after)
{
    gate.after = after;
    __atomic_store_n(&gate.function, driver_function, __ATOMIC_RELEASE);
    worker_start(worker, function, argument);
    sem_wait(&gate.reached);
}

void open_gate(void)
{
    sem_post(&gate.opened);
}

/* A deadlock ends the program instead of hanging the run. */
static int begin(void **state)
{
    (void)state;
#ifndef _WIN32
    alarm(240);
#endif
    fake_reset();
    fake_intercept(before_call, after_call);
    report_count = 0;
    on_report = NULL;
    allocations_before = allocations_live();
    return 0;
}

static int end(void **state)
{
    (void)state;
    cuh_retry_deferred_cleanup();
    cuh_cache_clearer();
    assert_int_equal(report_count, 0);
    assert_int_equal(fake_live_objects(), 0);
    assert_int_equal(allocations_live(), allocations_before);
    return 0;
}

int main(int argc, char **argv)
{
    (void)argc;
    cuh_Host host = {sizeof host, hold, drop, unlock, relock, report, .run_locked = run_locked};
    sem_init(&gate.reached, 0, 0);
    sem_init(&gate.opened, 0, 0);
    fake_install();
    if (cuh_set_host(&host) != CUDA_SUCCESS || cuh_init() != CUDA_SUCCESS) {
        return 1;
    }
    return suite_run(argv, begin, end);
}
