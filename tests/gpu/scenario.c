#include "scenario.h"

#include "recording_host.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

#define MOST_SCENARIOS 96
#define MOST_HELPERS 8
#define MOST_GATES 64

cuh_ContextHandle primary;

static struct CMUnitTest scenarios[MOST_SCENARIOS + 1];
static size_t scenario_count;
static Gate *gates;

static struct Helper {
    const char *name;
    int (*run)(void);
} helpers[MOST_HELPERS];
static size_t helper_count;

/* Allocating a gate later, or loading the driver's own kernels, could wait for a closed one. */
static void warm_up(void)
{
    CUdeviceptr memory = 0;
    MUST(
        RAW(cuMemHostAlloc)((void **)&gates, MOST_GATES * sizeof *gates, CU_MEMHOSTALLOC_PORTABLE));
    memset(gates, 0, MOST_GATES * sizeof *gates);
    MUST(RAW(cuMemAlloc)(&memory, 64));
    MUST(RAW(cuMemsetD32Async)(memory, 0, 1, NULL));
    MUST(RAW(cuMemcpyDtoDAsync)(memory + 32, memory, 4, NULL));
    MUST(RAW(cuMemFree)(memory));
}

static void enter_scenario(void)
{
    cuh_Host host = recording_host();
    setenv("CUDA_DEVICE_MAX_CONNECTIONS", "32", 1); /* so that no two streams share a channel */
    MUST(cuh_set_host(&host));
    cuh_track_handles(false);
    device_start();
    MUST(cuh_get_primary_context(&primary, 0));
    device_set_context(primary.raw);
}

static void run_scenario(void **state)
{
    enter_scenario();
    warm_up();
    ((void (*)(void))(uintptr_t)*state)();
    cuh_retry_deferred_cleanup();
    assert_string_equal(recording.reports[0].text, "");

    CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_GLOBAL;
    MUST(RAW(cuThreadExchangeStreamCaptureMode)(&mode));
    assert_int_equal(mode, CU_STREAM_CAPTURE_MODE_GLOBAL);
}

/* These have no gates, and leave nothing behind, so that compute-sanitizer can look for leaks. */
static void run_gpu_scenario(void **state)
{
    enter_scenario();
    device_need(!device_is_fake(), "GPU");
    ((void (*)(void))(uintptr_t)*state)();
    MUST(cuh_context_synchronize(primary, NULL));
    cuh_retry_deferred_cleanup();
    assert_string_equal(recording.reports[0].text, "");
}

static void add_test(const char *name, CMUnitTestFunction runner, void (*run)(void))
{
    scenarios[scenario_count++] = (struct CMUnitTest){
        .name = name, .test_func = runner, .initial_state = (void *)(uintptr_t)run};
}

void scenario_add(const char *name, void (*run)(void))
{
    add_test(name, run_scenario, run);
}

void scenario_add_for_gpu(const char *name, void (*run)(void))
{
    add_test(name, run_gpu_scenario, run);
}

void scenario_add_for_fake(const char *name, void (*run)(void))
{
    if (getenv("CUHANDLE_DRIVER") != NULL) {
        scenario_add(name, run);
    }
}

void scenario_add_helper(const char *name, int (*run)(void))
{
    helpers[helper_count++] = (struct Helper){name, run};
}

int main(int argc, char **argv)
{
    static const struct CMUnitTest *const lists[] = {scenarios, NULL};
    static const Suite suite = {
        .name = "scenarios",
        .description = "Uses handles as programs do, around queued and captured work.",
        .lists = lists,
        .can_run = device_is_there,
    };
    for (size_t i = 0; argc == 3 && strcmp(argv[1], HELPER_OPTION) == 0 && i < helper_count; i++) {
        if (strcmp(argv[2], helpers[i].name) == 0) {
            device_start();
            return helpers[i].run();
        }
    }
    return runner_main(argc, argv, &suite);
}

cuh_StreamHandle new_stream(unsigned int flags)
{
    cuh_StreamHandle stream;
    MUST(cuh_create_stream_handle(&stream, primary, flags, 0, NULL));
    return stream;
}

cuh_MemoryPoolHandle new_pool(void)
{
    cuh_MemoryPoolHandle pool;
    CUmemPoolProps properties = {.allocType = CU_MEM_ALLOCATION_TYPE_PINNED};
    properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
#if CUDA_VERSION >= 12020
    properties.maxSize = (size_t)64 << 20; /* or else each reserves twice the device's memory */
#endif
    MUST(cuh_create_mempool_handle(&pool, &properties));
    return pool;
}

cuh_DevicePtrHandle new_pool_memory(cuh_MemoryPoolHandle pool, cuh_StreamHandle stream)
{
    cuh_DevicePtrHandle memory;
    MUST(cuh_is_empty(pool) ? cuh_deviceptr_alloc_async(&memory, SAMPLE_SIZE, stream)
                            : cuh_deviceptr_alloc_from_pool(&memory, SAMPLE_SIZE, pool, stream));
    return memory;
}

cuh_DevicePtrHandle new_staging_buffer(void)
{
    cuh_DevicePtrHandle memory;
    MUST(cuh_deviceptr_alloc_host_with_flags(&memory, primary, sizeof(int), 0, NULL));
    *(int *)(uintptr_t)memory.raw = 0;
    return memory;
}

cuh_DevicePtrHandle new_mapping(cuh_StreamHandle stream)
{
    cuh_AddressRangeHandle range;
    cuh_PhysicalMemoryHandle physical;
    cuh_DevicePtrHandle mapping;
    MUST(cuh_reserve_address_range(&range, SAMPLE_SIZE, 0, 0));
    MUST(cuh_create_physical_memory(&physical, SAMPLE_SIZE, sample_memory_properties()));
    MUST(cuh_map_memory(&mapping, range, 0, SAMPLE_SIZE, physical, sample_access(), 1, stream));
    cuh_release(&range);
    cuh_release(&physical);
    return mapping;
}

static void count_end(void *count)
{
    ++*(atomic_int *)count;
}

cuh_OpaqueHandle new_witness(atomic_int *count)
{
    cuh_OpaqueHandle witness;
    MUST(cuh_make_opaque_with_deleter(&witness, count, count_end));
    return witness;
}

void keep(cuh_StreamHandle stream, cuh_OpaqueHandle owner)
{
    MUST(cuh_keep_until_done(stream, &owner, 1));
    cuh_release(&owner);
}

static void CUDA_CB stand_at_gate(void *gate)
{
    while (*(Gate *)gate == 0) {
        sched_yield();
    }
}

/* A real driver runs all host functions on one thread, so there one would hold up the others. */
Gate *close_gate(CUstream stream)
{
    static atomic_size_t used;
    Gate *gate = &gates[used++];
    MUST(device_is_fake() ? RAW(cuLaunchHostFunc)(stream, stand_at_gate, (void *)gate)
                          : RAW(cuStreamWaitValue32)(stream, (uintptr_t)gate, 1, 0));
    return gate;
}

void open_gate(Gate *gate)
{
    *gate = 1;
}

static atomic_int findings;

static void count_finding(const char *message)
{
    (void)message;
    findings++;
}

void expect_findings(void)
{
    if (device_is_fake()) {
        ((void (*)(void (*)(const char *)))(uintptr_t)device_symbol("fake_on_violation"))(
            count_finding);
    }
}

int count_findings(void)
{
    return device_is_fake() ? findings : 1;
}

void begin_capture(CUstream stream)
{
    MUST(RAW(cuStreamBeginCapture)(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
}

CUgraph end_capture(CUstream stream)
{
    CUgraph graph = NULL;
    MUST(RAW(cuStreamEndCapture)(stream, &graph));
    return graph;
}

size_t count_nodes(CUgraph graph, CUgraphNodeType type)
{
    CUgraphNode nodes[16];
    size_t count = 16;
    size_t found = 0;
    MUST(RAW(cuGraphGetNodes)(graph, nodes, &count));
    for (size_t i = 0; i < count; i++) {
        CUgraphNodeType own;
        MUST(RAW(cuGraphNodeGetType)(nodes[i], &own));
        found += own == type;
    }
    return found;
}

typedef struct Search {
    const char *type;
    const char *words;
    size_t count;
} Search;

static void count_match(const cuh_LiveHandle *handle, void *data)
{
    Search *search = data;
    search->count += strcmp(handle->type, search->type) == 0 &&
                     (search->words == NULL ||
                      (handle->pending != NULL && strstr(handle->pending, search->words) != NULL));
}

size_t count_listed(const char *type, const char *words)
{
    Search search = {type, words, 0};
    MUST(cuh_visit_live_handles(count_match, &search));
    return search.count;
}

void retry_until(const atomic_int *count, int wanted)
{
    while (*count < wanted) {
        sched_yield();
        cuh_retry_deferred_cleanup();
    }
}

void on_another_thread(void *(*function)(void *), void *argument)
{
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, function, argument), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
}
