/*
 * Threads hand each other memory, events and execs under running work, and check every result.
 * SOAK_SECONDS sets how long. Without it each thread makes a few rounds.
 */
#include "scenario.h"

#include "recording_host.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define THREADS 16
#define FEW_ROUNDS 40
#define ROUNDS_UNTIL_A_LIST 20000
#define BATCH 8
#define KERNEL_NANOSECONDS 200000

/* Memory that will hold `value` once the event is reached and any exec has been launched. */
typedef struct Parcel {
    cuh_DevicePtrHandle memory;
    cuh_EventHandle ready;
    cuh_GraphExecHandle exec;
    unsigned value;
} Parcel;

typedef struct Worker {
    unsigned seed;
    cuh_StreamHandle stream;
    cuh_DevicePtrHandle results;
    unsigned expected[BATCH];
    size_t received;
} Worker;

static _Atomic(Parcel *) mailboxes[THREADS];
static atomic_long checked;
static time_t deadline;
static cuh_KernelHandle pause_kernel;

static void run_kernel(cuh_StreamHandle stream)
{
    void *arguments[] = {&(uint64_t){KERNEL_NANOSECONDS}};
    MUST(RAW(cuLaunchKernel)((CUfunction)pause_kernel.raw, 1, 1, 1, 1, 1, 1, 0, stream.raw,
                             arguments, NULL));
}

static cuh_DevicePtrHandle new_memory(Worker *worker)
{
    int choice = rand_r(&worker->seed) % 8;
    if (choice < 2) {
        return choice == 0 ? new_mapping(worker->stream) : new_staging_buffer();
    }
    cuh_MemoryPoolHandle pool = choice < 5 ? new_pool() : (cuh_MemoryPoolHandle){0};
    cuh_DevicePtrHandle memory = new_pool_memory(pool, worker->stream);
    cuh_release(&pool);
    return memory;
}

static cuh_GraphExecHandle capture_write(const Parcel *parcel)
{
    cuh_StreamHandle stream = new_stream(CU_STREAM_NON_BLOCKING);
    cuh_GraphHandle graph;
    cuh_GraphExecHandle exec;
    MUST(RAW(cuStreamBeginCapture)(stream.raw, CU_STREAM_CAPTURE_MODE_THREAD_LOCAL));
    MUST(RAW(cuMemsetD32Async)(parcel->memory.raw, parcel->value, 1, stream.raw));
    keep(stream, cuh_as_opaque(parcel->memory));
    MUST(cuh_create_graph_handle(&graph, end_capture(stream.raw)));
    MUST(cuh_create_graph_exec_handle(&exec, graph, &(CUDA_GRAPH_INSTANTIATE_PARAMS){0}));
    cuh_release(&graph);
    cuh_release(&stream);
    return exec;
}

static Parcel *pack(Worker *worker)
{
    Parcel *parcel = calloc(1, sizeof *parcel);
    parcel->value = (unsigned)rand_r(&worker->seed);
    parcel->memory = new_memory(worker);
    run_kernel(worker->stream);
    if (parcel->value % 4 == 0) {
        parcel->exec = capture_write(parcel);
    } else {
        MUST(RAW(cuMemsetD32Async)(parcel->memory.raw, parcel->value, 1, worker->stream.raw));
        keep(worker->stream, cuh_as_opaque(parcel->memory));
    }
    MUST(cuh_acquire_event_handle(&parcel->ready, primary, NULL));
    MUST(RAW(cuEventRecord)(parcel->ready.raw, worker->stream.raw));
    return parcel;
}

static void CUDA_CB throw_away(void *data)
{
    Parcel *parcel = data;
    cuh_release(&parcel->memory);
    cuh_release(&parcel->ready);
    cuh_release(&parcel->exec);
    free(parcel);
}

static void check_results(Worker *worker)
{
    MUST(RAW(cuStreamSynchronize)(worker->stream.raw));
    const unsigned *results = (const unsigned *)(uintptr_t)worker->results.raw;
    assert_memory_equal(results, worker->expected, worker->received * sizeof *results);
    checked += (long)worker->received;
    worker->received = 0;
}

static void unpack(Worker *worker, Parcel *parcel)
{
    CUstream stream = worker->stream.raw;
    MUST(RAW(cuStreamWaitEvent)(stream, parcel->ready.raw, 0));
    if (!cuh_is_empty(parcel->exec)) {
        MUST(RAW(cuGraphLaunch)(parcel->exec.raw, stream));
    }
    run_kernel(worker->stream);
    CUdeviceptr result = worker->results.raw + worker->received * sizeof(unsigned);
    MUST(RAW(cuMemcpyAsync)(result, parcel->memory.raw, sizeof(unsigned), stream));
    worker->expected[worker->received++] = parcel->value;
    if (parcel->value % 8 == 1) {
        MUST(RAW(cuLaunchHostFunc)(stream, throw_away, parcel));
    } else {
        keep(worker->stream, cuh_as_opaque(parcel->memory));
        throw_away(parcel);
    }
    if (worker->received == BATCH) {
        check_results(worker);
    }
}

static void *work(void *data)
{
    Worker *worker = data;
    device_set_context(primary.raw);
    worker->stream = new_stream(CU_STREAM_NON_BLOCKING);
    MUST(cuh_deviceptr_alloc_host(&worker->results, sizeof worker->expected));
    for (int round = 0; round < FEW_ROUNDS || time(NULL) < deadline; round++) {
        Parcel *sent = pack(worker);
        Parcel *received = atomic_exchange(&mailboxes[rand_r(&worker->seed) % THREADS], sent);
        if (received != NULL) {
            unpack(worker, received);
        }
        if (round % 64 == 63) {
            cuh_retry_deferred_cleanup();
        }
    }
    check_results(worker);
    cuh_release(&worker->results);
    cuh_release(&worker->stream);
    return NULL;
}

SCENARIO(soak)
{
    const char *seconds = getenv("SOAK_SECONDS");
    deadline = time(NULL) + (seconds != NULL ? strtol(seconds, NULL, 10) : 0);
    cuh_LibraryHandle library;
    MUST(cuh_load_library_from_data(&library, sample_ptx));
    MUST(cuh_create_kernel_handle(&pause_kernel, library, "pause"));
    Worker workers[THREADS];
    pthread_t threads[THREADS];
    for (unsigned i = 0; i < THREADS; i++) {
        workers[i] = (Worker){.seed = i};
        assert_int_equal(pthread_create(&threads[i], NULL, work, &workers[i]), 0);
    }
    for (unsigned i = 0; i < THREADS; i++) {
        assert_int_equal(pthread_join(threads[i], NULL), 0);
    }
    for (unsigned i = 0; i < THREADS; i++) {
        if (mailboxes[i] != NULL) {
            throw_away(mailboxes[i]);
        }
    }
    for (long round = 0;
         count_listed("DevicePtrHandle", NULL) + count_listed("MemoryPoolHandle", NULL) > 0;
         round++) {
        assert_string_equal(recording.reports[0].text, "");
        if (round == ROUNDS_UNTIL_A_LIST) {
            MUST(cuh_print_live_handles());
        }
        device_finish();
        cuh_retry_deferred_cleanup();
    }
    printf("%ld results were right\n", (long)checked);
    assert_true(checked >= (long)THREADS * (FEW_ROUNDS - 1));
}
