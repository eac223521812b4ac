/* The worst wait for a lookup on a real-time thread that shares its core with a normal thread. */
#include <cuhandle.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <time.h>

#define LOOKUPS 20000

static cuh_ContextHandle context;
static bool is_over;

static double milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void look_up(void)
{
    cuh_ContextHandle found = cuh_create_context_handle_ref(context.raw);
    cuh_release(&found);
}

static void *look_up_without_pause(void *unused)
{
    while (!__atomic_load_n(&is_over, __ATOMIC_RELAXED)) {
        look_up();
    }
    return unused;
}

int main(void)
{
    cpu_set_t core;
    CPU_ZERO(&core);
    CPU_SET(sched_getcpu(), &core);
    pthread_t normal;
    if (cuh_init() != CUDA_SUCCESS || cuh_get_primary_context(&context, 0) != CUDA_SUCCESS ||
        sched_setaffinity(0, sizeof core, &core) != 0 ||
        pthread_create(&normal, NULL, look_up_without_pause, NULL) != 0 ||
        pthread_setschedparam(pthread_self(), SCHED_FIFO, &(struct sched_param){1}) != 0) {
        puts("skipped: this needs a driver, and the right to use SCHED_FIFO");
        return 77;
    }
    double worst = 0;
    for (int i = 0; i < LOOKUPS && worst < 1000; i++) {
        /* Each waking interrupts the normal thread, often while that holds the registry's lock. */
        nanosleep(&(struct timespec){.tv_nsec = 50000}, NULL);
        double start = milliseconds();
        look_up();
        double taken = milliseconds() - start;
        worst = taken > worst ? taken : worst;
    }
    __atomic_store_n(&is_over, true, __ATOMIC_RELAXED);
    pthread_join(normal, NULL);
    printf("worst of %d lookups under SCHED_FIFO: %.3f ms\n", LOOKUPS, worst);
    return 0;
}
