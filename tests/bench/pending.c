/* What a call costs beside much that is pending, against its cost when nothing is. */
#include "device/device.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define PILE 10000
#define BLOCKED_STREAMS 1000
#define IN_FLIGHT 8
#define REQUESTS 20000
#define ROUNDS 9

static cuh_ContextHandle context;
static atomic_uint *gate;
static atomic_long owners_alive;

static double nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static int by_size(const void *left, const void *right)
{
    return (*(const double *)left > *(const double *)right) -
           (*(const double *)left < *(const double *)right);
}

static double quantile(double *values, size_t count, double share)
{
    qsort(values, count, sizeof *values, by_size);
    return values[(size_t)(share * (double)(count - 1))];
}

static void print_row(const char *title, double idle, double loaded)
{
    printf("| %s | %.0f | %.0f | %.2f |\n", title, idle, loaded, loaded / idle);
    fflush(stdout);
}

/* Streams of one priority share the device's channels, so a blocked one would hold up the others.
 */
static cuh_StreamHandle new_stream(bool is_urgent)
{
    cuh_StreamHandle stream;
    MUST(cuh_create_stream_handle(&stream, context, CU_STREAM_NON_BLOCKING, is_urgent ? -5 : 0,
                                  NULL));
    return stream;
}

static void block(cuh_StreamHandle stream)
{
    MUST(RAW(cuStreamWaitValue32)(stream.raw, (uintptr_t)gate, 1, CU_STREAM_WAIT_VALUE_EQ));
}

static void finish(void)
{
    *gate = 1;
    MUST(cuh_context_synchronize(context, NULL));
    cuh_retry_deferred_cleanup();
    *gate = 0;
}

static void end_owner(void *unused)
{
    (void)unused;
    owners_alive--;
}

/* Gives the time of the keep alone. */
static double keep_new_owner(cuh_StreamHandle stream)
{
    cuh_OpaqueHandle owner;
    owners_alive++;
    MUST(cuh_make_opaque_with_deleter(&owner, &owners_alive, end_owner));
    double start = nanoseconds();
    MUST(cuh_keep_until_done(stream, &owner, 1));
    double taken = nanoseconds() - start;
    cuh_release(&owner);
    return taken;
}

static double time_context_handle(int keeps)
{
    cuh_StreamHandle stream = new_stream(false);
    double times[ROUNDS];
    block(stream);
    for (int i = 0; i < keeps; i++) {
        keep_new_owner(stream);
    }
    for (int round = 0; round < ROUNDS; round++) {
        double start = nanoseconds();
        for (int i = 0; i < PILE; i++) {
            cuh_ContextHandle copy = cuh_retain(context);
            cuh_release(&copy);
        }
        times[round] = (nanoseconds() - start) / PILE;
    }
    finish();
    cuh_release(&stream);
    return quantile(times, ROUNDS, 0.5);
}

/* The mean of the allocations that meet the backlog, each with its release. */
static double time_allocation(int backlog)
{
    static cuh_DevicePtrHandle pile[PILE];
    cuh_StreamHandle stream = new_stream(false);
    double times[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        cuh_DevicePtrHandle memory;
        for (int i = 0; i < PILE; i++) {
            MUST(cuh_deviceptr_alloc_async(&pile[i], 256, stream));
        }
        block(stream);
        for (int i = 0; i < PILE; i++) {
            MUST(i < backlog
                     ? cuh_keep_until_done(stream, &(cuh_OpaqueHandle){NULL, pile[i].box}, 1)
                     : CUDA_SUCCESS);
            if (i < backlog) {
                cuh_release(&pile[i]);
            }
        }
        *gate = 1;
        MUST(RAW(cuStreamSynchronize)(stream.raw));
        double start = nanoseconds();
        for (int i = 0; i < PILE; i++) {
            MUST(cuh_deviceptr_alloc_async(&memory, 256, stream));
            cuh_release(&memory);
        }
        times[round] = (nanoseconds() - start) / PILE;
        for (int i = backlog; i < PILE; i++) {
            cuh_release(&pile[i]);
        }
        finish();
    }
    cuh_release(&stream);
    return quantile(times, ROUNDS, 0.5);
}

typedef struct Requests {
    double most_owners;
    double slow_keep;
} Requests;

static Requests serve_requests(int blocked_count)
{
    static cuh_StreamHandle blocked[BLOCKED_STREAMS];
    static double times[REQUESTS];
    cuh_StreamHandle streams[IN_FLIGHT];
    long most = 0;
    for (int i = 0; i < IN_FLIGHT + blocked_count; i++) {
        *(i < IN_FLIGHT ? &streams[i] : &blocked[i - IN_FLIGHT]) = new_stream(i < IN_FLIGHT);
    }
    for (int i = 0; i < blocked_count; i++) {
        block(blocked[i]);
        keep_new_owner(blocked[i]);
    }
    for (int i = 0; i < REQUESTS; i++) {
        MUST(RAW(cuStreamSynchronize)(streams[i % IN_FLIGHT].raw));
        times[i] = keep_new_owner(streams[i % IN_FLIGHT]);
        most = owners_alive - blocked_count > most ? owners_alive - blocked_count : most;
    }
    finish();
    for (int i = 0; i < IN_FLIGHT + blocked_count; i++) {
        cuh_release(i < IN_FLIGHT ? &streams[i] : &blocked[i - IN_FLIGHT]);
    }
    return (Requests){(double)most, quantile(times, REQUESTS, 0.99)};
}

int main(void)
{
    if (!device_is_there()) {
        return 77;
    }
    device_start();
    MUST(cuh_create_context_handle(&context, 0, 0));
    device_set_context(context.raw);
    MUST(RAW(cuMemAllocHost)((void **)&gate, sizeof *gate));
    *gate = 0;
    puts("| | Idle | Beside the pile | Ratio |\n|---|---|---|---|");
    double idle = time_context_handle(0);
    print_row("ns to copy and release an owned context's handle, beside 10,000 keeps", idle,
              time_context_handle(PILE));
    idle = time_allocation(0);
    print_row("ns to allocate and release, after 10,000 frees have become ready", idle,
              time_allocation(PILE));
    idle = serve_requests(0).most_owners;
    print_row("most owners of 8 requests in flight, beside 1,000 blocked streams", idle,
              serve_requests(BLOCKED_STREAMS).most_owners);
    MUST(cuh_start_cleanup_thread());
    idle = serve_requests(0).slow_keep;
    print_row("ns for the slowest keep in 100, beside those and the cleanup thread", idle,
              serve_requests(BLOCKED_STREAMS).slow_keep);
    return 0;
}
