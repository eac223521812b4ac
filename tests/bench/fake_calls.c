/* What the checker of stream order costs. Run it under `handlegen fake`. */
#include "../fake/raw.h"

#include <sys/resource.h>
#include <time.h>

#define STREAMS 100
#define CALLS_IN_A_ROUND 8

static double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* One stream fills a buffer and hands it to another, which reads and frees it. */
static void hand_over(CUstream from, CUstream to, CUdeviceptr result)
{
    CUdeviceptr memory = 0;
    CUevent event = NULL;
    MUST(cuMemAllocAsync(&memory, 256, from));
    MUST(cuMemsetD8Async(memory, 1, 256, from));
    MUST(cuEventCreate(&event, CU_EVENT_DISABLE_TIMING));
    MUST(cuEventRecord(event, from));
    MUST(cuStreamWaitEvent(to, event, 0));
    MUST(cuEventDestroy(event));
    MUST(cuMemcpyDtoDAsync(result, memory, 256, to));
    MUST(cuMemFreeAsync(memory, to));
}

int main(void)
{
    CUstream streams[STREAMS];
    CUdeviceptr results = 0;
    enter_primary_context();
    for (int i = 0; i < STREAMS; i++) {
        streams[i] = new_stream(CU_STREAM_NON_BLOCKING);
    }
    MUST(cuMemAlloc(&results, (size_t)256 * STREAMS));
    puts("| Calls over 100 streams | Seconds | Most resident MiB |\n|---|---|---|");
    unsigned seed = 1;
    double start = seconds();
    for (long calls = CALLS_IN_A_ROUND; calls <= 10000000; calls += CALLS_IN_A_ROUND) {
        size_t to = (size_t)rand_r(&seed) % STREAMS;
        hand_over(streams[rand_r(&seed) % STREAMS], streams[to], results + 256 * to);
        if (calls == 1000000 || calls == 10000000) {
            struct rusage usage;
            getrusage(RUSAGE_SELF, &usage);
            printf("| %ld | %.1f | %.1f |\n", calls, seconds() - start,
                   (double)usage.ru_maxrss / 1024);
            fflush(stdout);
        }
    }
    return 0;
}
