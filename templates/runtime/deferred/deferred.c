#include "deferred.h"

#include "layer.h"

static cuh_Deferred *queue;
static bool drain_requested; /* at most one request is outstanding: a host's queue is bounded */
static bool stopped;

static void forget_queue(void)
{
    queue = NULL;
    drain_requested = false;
}

__attribute__((constructor)) static void watch_forks(void)
{
    cuh_os_after_fork(forget_queue);
}

static bool has_stopped(void)
{
    if (!cuh_host_is_alive()) {
        __atomic_store_n(&stopped, true, __ATOMIC_RELAXED);
    }
    return __atomic_load_n(&stopped, __ATOMIC_RELAXED);
}

static bool has_work(void)
{
    return __atomic_load_n(&queue, __ATOMIC_SEQ_CST) != NULL;
}

static bool host_schedules(void)
{
    const cuh_Host *host = cuh_host();
    return host != NULL && host->schedule_drain != NULL;
}

static void request_drain(void)
{
    if (has_stopped() || __atomic_exchange_n(&drain_requested, true, __ATOMIC_SEQ_CST)) {
        return;
    }
    if (!cuh_host()->schedule_drain()) {
        __atomic_store_n(&drain_requested, false, __ATOMIC_SEQ_CST);
    }
}

void CUDA_CB cuh_deferred_push(void *item)
{
    cuh_Deferred *pushed = item;
    pushed->next = __atomic_load_n(&queue, __ATOMIC_RELAXED);
    while (!__atomic_compare_exchange_n(&queue, &pushed->next, pushed, true, __ATOMIC_SEQ_CST,
                                        __ATOMIC_RELAXED)) {
    }
    if (host_schedules()) {
        request_drain();
    }
}

static void run_queue(void)
{
    while (has_work() && !has_stopped()) {
        cuh_Deferred *item = __atomic_exchange_n(&queue, NULL, __ATOMIC_SEQ_CST);
        while (item != NULL && !has_stopped()) {
            cuh_Deferred *next = item->next;
            item->run(item);
            item = next;
        }
    }
}

void cuh_deferred_drain(void)
{
    run_queue();
    __atomic_store_n(&drain_requested, false, __ATOMIC_SEQ_CST);
    /* A push just before the flag was cleared made no request of its own. */
    run_queue();
}

void cuh_deferred_retry(void)
{
    if (!host_schedules()) {
        run_queue();
    } else if (has_work()) {
        request_drain();
    }
}

CUresult cuh_deferred_initialize(void)
{
    cuh_deferred_retry();
    return CUDA_SUCCESS;
}
