#include "deferred.h"

#include "layer.h"

void (*cuh_deferred_before_adding)(void);

static cuh_Deferred *queue;
static size_t length;
static bool drain_requested; /* at most one request is outstanding: a host's queue is bounded */
static bool stopped;

static void forget_queue(void)
{
    queue = NULL;
    length = 0;
    drain_requested = false;
}

CUH_AT_LOAD(watch_forks_for_deferred_cleanup)
{
    cuh_os_after_fork(forget_queue);
}

static bool has_stopped(void)
{
    if (!cuh_host_is_alive()) {
        CUH_STORE(&stopped, true, CUH_RELAXED);
    }
    return CUH_LOAD(&stopped, CUH_RELAXED);
}

static bool has_work(void)
{
    return CUH_LOAD(&queue, CUH_SEQ_CST) != NULL;
}

static bool host_schedules(void)
{
    const cuh_Host *host = cuh_host();
    return host != NULL && host->schedule_drain != NULL;
}

static void request_drain(void)
{
    if (has_stopped() || CUH_EXCHANGE(&drain_requested, true, CUH_SEQ_CST)) {
        return;
    }
    if (!cuh_host()->schedule_drain()) {
        CUH_STORE(&drain_requested, false, CUH_SEQ_CST);
    }
}

void CUDA_CB cuh_deferred_push(void *item)
{
    cuh_Deferred *pushed = item;
    CUH_ADD(&length, 1, CUH_SEQ_CST);
    pushed->next = CUH_LOAD(&queue, CUH_RELAXED);
    while (!CUH_COMPARE_EXCHANGE(&queue, &pushed->next, pushed, CUH_SEQ_CST)) {
    }
    if (host_schedules()) {
        request_drain();
    }
}

static void run_queue(void)
{
    while (has_work() && !has_stopped()) {
        cuh_Deferred *item = CUH_EXCHANGE(&queue, NULL, CUH_SEQ_CST);
        while (item != NULL && !has_stopped()) {
            cuh_Deferred *next = item->next;
            CUH_SUBTRACT(&length, 1, CUH_RELAXED);
            item->run(item);
            item = next;
        }
    }
}

void cuh_deferred_drain(void)
{
    run_queue();
    CUH_STORE(&drain_requested, false, CUH_SEQ_CST);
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

void cuh_deferred_expect_more(void)
{
    void (*hook)(void) = CUH_LOAD(&cuh_deferred_before_adding, CUH_ACQUIRE);
    if (hook != NULL) {
        hook();
    }
    cuh_deferred_retry();
}

size_t cuh_deferred_length(void)
{
    return CUH_LOAD(&length, CUH_SEQ_CST);
}

CUresult cuh_deferred_initialize(void)
{
    cuh_deferred_retry();
    return CUDA_SUCCESS;
}
