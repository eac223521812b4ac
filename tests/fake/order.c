/*
 * Programs in a right and a wrong form, which differ by one wait: order [CASE right|wrong].
 * The right ones run on a GPU too.
 */
#include "raw.h"

#include <pthread.h>
#include <semaphore.h>

#define SIZE 4096
#define FREE "use-after-free"
#define ALLOCATION "use-before-allocation"
#define RACE "race"

static const char ptx[] =
    ".version 7.0\n.target sm_75\n.address_size 64\n"
    ".visible .entry plain(.param .u32 n, .param .u64 p) { ret; }\n"
    ".visible .entry two(.param .u64 begin, .param .u64 end) { ret; }\n"
    ".visible .entry real(.param .f64 x) { ret; }\n"
    ".visible .entry record(.param .u8 c, .param .align 8 .b8 s[24]) { ret; }\n";

static bool is_right;
static CUcontext context;
static CUmodule module;
static CUstream a;
static CUstream b;
static CUdeviceptr pooled; /* Every stream follows its allocation. */
static CUdeviceptr plain;
static unsigned char *pinned;

static void write_on(CUstream stream, CUdeviceptr memory)
{
    MUST(cuMemsetD8Async(memory, 1, SIZE, stream));
}

static CUevent record_on(CUstream stream)
{
    CUevent event = NULL;
    MUST(cuEventCreate(&event, CU_EVENT_DISABLE_TIMING));
    MUST(cuEventRecord(event, stream));
    return event;
}

static void follow(CUstream later, CUstream earlier)
{
    MUST(cuStreamWaitEvent(later, record_on(earlier), 0));
}

static void follow_if_right(CUstream later, CUstream earlier)
{
    if (is_right) {
        follow(later, earlier);
    }
}

static void launch(const char *name, CUstream stream, void **arguments, void **extra)
{
    CUfunction function = NULL;
    MUST(cuModuleGetFunction(&function, module, name));
    MUST(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, stream, arguments, extra));
}

static void launch_on(CUstream stream, CUdeviceptr memory)
{
    launch("plain", stream, (void *[]){&(unsigned){1}, &memory}, NULL);
}

static void on_another_thread(void *(*function)(void *))
{
    pthread_t thread;
    EXPECT(pthread_create(&thread, NULL, function, NULL) == 0 && pthread_join(thread, NULL) == 0);
}

/* What a use is */

CASE(memset_before_free, FREE)
{
    MUST(cuMemsetD8Async(pooled, 1, SIZE, a)); /* the use */
    follow_if_right(b, a);
    MUST(cuMemFreeAsync(pooled, b)); /* the free */
}

CASE(copy_from_before_free, FREE)
{
    MUST(cuMemcpyDtoHAsync(pinned, pooled, SIZE, a));
    follow_if_right(b, a);
    MUST(cuMemFreeAsync(pooled, b));
}

CASE(kernel_before_free, FREE)
{
    launch_on(a, pooled + 100);
    follow_if_right(b, a);
    MUST(cuMemFreeAsync(pooled, b));
}

CASE(pointer_in_a_struct, FREE)
{
    CUdeviceptr record[3] = {7, 0, pooled};
    launch("record", a, (void *[]){&(char){0}, record}, NULL);
    follow_if_right(b, a);
    MUST(cuMemFreeAsync(pooled, b));
}

CASE(arguments_in_one_buffer, FREE)
{
    CUdeviceptr packed[2] = {1, pooled};
    size_t size = sizeof packed;
    launch("plain", a, NULL,
           (void *[]){CU_LAUNCH_PARAM_BUFFER_POINTER, packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &size,
                      CU_LAUNCH_PARAM_END});
    follow_if_right(b, a);
    MUST(cuMemFreeAsync(pooled, b));
}

CASE(a_real_number_is_no_pointer, FREE)
{
    launch(is_right ? "real" : "two", a, (void *[]){&pooled, &pooled}, NULL);
    MUST(cuMemFreeAsync(pooled, b));
}

CASE(an_end_pointer_is_no_use, FREE)
{
    launch_on(a, pooled + SIZE - !is_right);
    MUST(cuMemFreeAsync(pooled, b));
}

CASE(use_after_its_own_streams_free, FREE)
{
    if (is_right) {
        launch_on(a, pooled);
    }
    MUST(cuMemFreeAsync(pooled, a));
    if (!is_right) {
        launch_on(a, pooled);
    }
}

CASE(kernel_after_a_plain_free, FREE)
{
    launch_on(a, plain);
    MUST(cuMemFree(plain));
    launch_on(a, is_right ? pooled : plain);
}

/* What a free is */

CASE(plain_free_waits_unless_the_memory_is_a_pools, FREE)
{
    write_on(a, is_right ? plain : pooled);
    MUST(cuMemFree(is_right ? plain : pooled));
}

CASE(plain_memory_freed_in_stream_order, FREE)
{
    write_on(a, plain);
    MUST(cuMemFreeAsync(plain, is_right ? a : b));
}

CASE(unmap, FREE)
{
    CUdeviceptr range = 0;
    MUST(cuMemAddressReserve(&range, 2 * GRANULE, 0, 0, 0));
    map_at(range, new_physical_memory());
    map_at(range + GRANULE, new_physical_memory());
    launch("two", b, (void *[]){&range, &(CUdeviceptr){range + GRANULE}}, NULL);
    MUST(cuMemsetD8Async(range + GRANULE - 1, 0, 2, a));
    if (is_right) {
        MUST(cuStreamSynchronize(a));
    }
    MUST(cuMemUnmap(range + GRANULE, GRANULE));
}

/* Allocations */

CASE(use_before_allocation, ALLOCATION)
{
    MUST(cuMemAllocAsync(&pooled, SIZE, a));
    follow_if_right(b, a);
    write_on(b, pooled);
}

/* Races */

CASE(two_writes, RACE)
{
    write_on(a, plain);
    follow_if_right(b, a);
    write_on(b, plain);
}

CASE(write_after_one_of_two_reads, RACE)
{
    MUST(cuMemcpyDtoDAsync(pooled, plain, SIZE, a));
    MUST(cuMemcpyDtoHAsync(pinned, plain, SIZE, b));
    follow_if_right(b, a);
    write_on(b, plain);
}

CASE(read_after_write_of_page_locked_memory, RACE)
{
    MUST(cuMemcpyDtoHAsync(pinned, plain, SIZE, a));
    follow_if_right(b, a);
    MUST(cuMemcpyHtoDAsync(pooled, pinned, SIZE, b));
}

CASE(neighbouring_bytes, RACE)
{
    MUST(cuMemsetD8Async(plain, 1, 100 + !is_right, a));
    MUST(cuMemsetD8Async(plain + 100, 2, 100, b));
}

CASE(interleaved_rows, RACE)
{
    MUST(cuMemsetD2D8Async(plain, 64, 1, 32 + !is_right, 16, a));
    MUST(cuMemsetD2D8Async(plain + 32, 64, 2, 32, 16, b));
}

CASE(race_behind_many_other_writes, RACE)
{
    for (size_t i = 0; i < SIZE; i++) {
        MUST(cuMemsetD8Async(plain + i, 1, 1, a));
    }
    follow_if_right(b, a);
    MUST(cuMemsetD8Async(plain, 2, 1, b));
}

CASE(array, RACE)
{
    CUarray array = NULL;
    MUST(cuArrayCreate(&array, &(CUDA_ARRAY_DESCRIPTOR){SIZE, 0, CU_AD_FORMAT_UNSIGNED_INT8, 1}));
    MUST(cuMemcpyHtoAAsync(array, 0, pinned, 16, a));
    follow_if_right(b, a);
    MUST(cuMemcpyAtoHAsync(pinned + 16, array, 0, 16, b));
}

CASE(kernels_never_race, RACE)
{
    write_on(a, plain);
    launch_on(a, plain);
    (is_right ? launch_on : write_on)(b, plain);
}

/* What gives order */

CASE(event_counts_from_its_record, RACE)
{
    CUevent early = record_on(a);
    write_on(a, plain);
    MUST(cuStreamWaitEvent(b, is_right ? record_on(a) : early, 0));
    MUST(cuEventRecord(early, a));
    write_on(b, plain);
}

CASE(through_a_third_stream, RACE)
{
    CUstream between = new_stream(CU_STREAM_NON_BLOCKING);
    write_on(a, plain);
    follow_if_right(between, a);
    follow(b, between);
    write_on(b, plain);
}

CASE(successful_queries, RACE)
{
    write_on(a, plain);
    for (CUevent event = record_on(a); is_right && cuEventQuery(event) != CUDA_SUCCESS;) {
    }
    write_on(b, plain);
    while (cuStreamQuery(b) != CUDA_SUCCESS) {
    }
    write_on(a, plain);
}

static void *wait_for_a_stream(void *unused)
{
    MUST(cuStreamSynchronize(is_right ? a : b));
    return unused;
}

CASE(another_threads_wait, RACE)
{
    write_on(a, plain);
    on_another_thread(wait_for_a_stream);
    write_on(b, plain);
}

CASE(only_its_own_context_is_synchronized, RACE)
{
    CUcontext other = NULL;
    write_on(a, plain);
#if CUDA_VERSION >= 13000
    MUST(cuCtxCreate(&other, NULL, 0, 0));
#else
    MUST(cuCtxCreate(&other, 0, 0));
#endif
    MUST(cuCtxSetCurrent(is_right ? context : other));
    MUST(cuCtxSynchronize());
    MUST(cuCtxSetCurrent(context));
    write_on(b, plain);
}

CASE(copy_to_ordinary_memory_waits, RACE)
{
    unsigned char byte = 0;
    write_on(a, plain);
    MUST(cuMemcpyDtoHAsync(is_right ? &byte : pinned, pooled, 1, a));
    write_on(b, plain);
}

CASE(memset_without_a_stream_does_not_wait, RACE)
{
    MUST(is_right ? cuMemcpyHtoD(plain, pinned, SIZE) : cuMemsetD8(plain, 1, SIZE));
    write_on(b, plain);
}

CASE(legacy_stream_follows_blocking_ones, FREE)
{
    CUstream stream = new_stream(is_right ? CU_STREAM_DEFAULT : CU_STREAM_NON_BLOCKING);
    write_on(stream, pooled);
    MUST(cuStreamDestroy(stream));
    MUST(cuMemFreeAsync(pooled, CU_STREAM_LEGACY));
}

CASE(blocking_streams_meet_only_through_the_legacy_one, RACE)
{
    write_on(new_stream(CU_STREAM_DEFAULT), plain);
    if (is_right) {
        (void)record_on(NULL);
    }
    write_on(new_stream(CU_STREAM_DEFAULT), plain);
}

static void *write_on_own_stream(void *unused)
{
    MUST(cuCtxSetCurrent(context));
    write_on(CU_STREAM_PER_THREAD, pooled);
    return unused;
}

CASE(another_threads_own_stream, FREE)
{
    on_another_thread(write_on_own_stream);
    MUST(cuMemFreeAsync(pooled, is_right ? CU_STREAM_LEGACY : CU_STREAM_PER_THREAD));
}

CASE(a_new_stream_does_not_follow_a_destroyed_one, RACE)
{
    write_on(a, plain);
    follow_if_right(b, a);
    MUST(cuStreamDestroy(a));
    a = new_stream(CU_STREAM_NON_BLOCKING);
    follow(a, b);
    write_on(a, plain);
}

CASE(wait_on_memory, RACE)
{
    CUdeviceptr word = 0;
    MUST(cuMemAlloc(&word, SIZE));
    MUST(cuMemsetD8(word, 0, SIZE));
    MUST(cuCtxSynchronize());
    MUST(cuStreamWaitValue32(b, word, 1, CU_STREAM_WAIT_VALUE_GEQ));
    MUST(cuMemcpyHtoDAsync(plain, pinned, SIZE, b));
    if (!is_right) {
        MUST(cuStreamWriteValue32(a, word, 1, 0));
    }
    MUST(cuMemcpyHtoDAsync(plain, pinned, SIZE, a));
    MUST(cuStreamWriteValue32(a, word, 2, 0));
}

CASE(wait_on_memory_that_the_program_writes, RACE)
{
    unsigned *gate = (unsigned *)pinned;
    __atomic_store_n(gate, 0, __ATOMIC_SEQ_CST);
    MUST(cuStreamWaitValue32(b, (CUdeviceptr)gate, 1, CU_STREAM_WAIT_VALUE_EQ));
    MUST(cuMemcpyHtoDAsync(plain, pinned + 8, 8, b));
    MUST(cuMemcpyHtoDAsync(plain, pinned + 8, 8, a));
    if (is_right) {
        MUST(cuStreamSynchronize(a));
    }
    __atomic_store_n(gate, 1, __ATOMIC_SEQ_CST);
}

static sem_t told;

static void CUDA_CB tell(void *unused)
{
    (void)unused;
    sem_post(&told);
}

CASE(host_function_tells_of_what_is_before_it, FREE)
{
    sem_init(&told, 0, 0);
    write_on(a, pooled);
    MUST(cuLaunchHostFunc(a, tell, NULL));
    sem_wait(&told);
    if (!is_right) {
        write_on(a, pooled);
    }
    MUST(cuMemFreeAsync(pooled, b));
}

/* Graphs */

static CUgraphExec end_capture(void)
{
    CUgraph graph = NULL;
    CUgraphExec exec = NULL;
    MUST(cuStreamEndCapture(a, &graph));
    MUST(cuGraphInstantiate(&exec, graph, 0));
    MUST(cuGraphDestroy(graph));
    return exec;
}

static void begin_forked_capture(void)
{
    MUST(cuStreamBeginCapture(a, CU_STREAM_CAPTURE_MODE_GLOBAL));
    follow(b, a);
}

CASE(captured_branches, RACE)
{
    begin_forked_capture();
    write_on(a, plain);
    follow_if_right(b, a);
    write_on(b, plain);
    follow(a, b);
    MUST(cuGraphLaunch(end_capture(), a));
}

CASE(temporary_of_a_graph, FREE)
{
    CUdeviceptr temporary = 0;
    begin_forked_capture();
    MUST(cuMemAllocAsync(&temporary, SIZE, a));
    follow(b, a);
    launch_on(b, temporary);
    follow_if_right(a, b);
    MUST(cuMemFreeAsync(temporary, a));
    follow(a, b);
    CUgraphExec exec = end_capture();
    MUST(cuGraphLaunch(exec, a));
    MUST(cuGraphLaunch(exec, b));
}

CASE(each_launch_is_a_use, FREE)
{
    MUST(cuStreamBeginCapture(a, CU_STREAM_CAPTURE_MODE_GLOBAL));
    launch_on(a, pooled);
    CUgraphExec exec = end_capture();
    MUST(cuGraphLaunch(exec, a));
    MUST(cuGraphLaunch(exec, b));
    if (is_right) {
        MUST(cuGraphUpload(exec, a));
    }
    MUST(cuMemFreeAsync(pooled, a));
}

CASE(edges_of_a_graph_with_a_child, RACE)
{
    CUgraph graphs[2];
    CUgraphNode nodes[3];
    CUgraphExec exec = NULL;
    CUDA_MEMSET_NODE_PARAMS set = {plain, 0, 1, 1, SIZE, 1};
    MUST(cuGraphCreate(&graphs[0], 0));
    MUST(cuGraphCreate(&graphs[1], 0));
    MUST(cuGraphAddMemsetNode(&nodes[0], graphs[0], NULL, 0, &set, context));
    MUST(cuGraphAddChildGraphNode(&nodes[1], graphs[1], NULL, 0, graphs[0]));
    MUST(cuGraphAddMemsetNode(&nodes[2], graphs[1], &nodes[1], is_right, &set, context));
    MUST(cuGraphInstantiate(&exec, graphs[1], 0));
    MUST(cuGraphLaunch(exec, a));
}

CASE(a_user_objects_end_tells_of_its_launches, FREE)
{
    CUgraph graph = NULL;
    CUgraphExec exec = NULL;
    CUuserObject object = NULL;
    sem_init(&told, 0, 0);
    MUST(cuStreamBeginCapture(a, CU_STREAM_CAPTURE_MODE_GLOBAL));
    launch_on(a, pooled);
    MUST(cuStreamEndCapture(a, &graph));
    MUST(cuUserObjectCreate(&object, NULL, tell, 1, CU_USER_OBJECT_NO_DESTRUCTOR_SYNC));
    MUST(cuGraphRetainUserObject(graph, object, 1, CU_GRAPH_USER_OBJECT_MOVE));
    MUST(cuGraphInstantiate(&exec, graph, 0));
    MUST(cuGraphLaunch(exec, a));
    MUST(cuGraphExecDestroy(exec));
    if (is_right) {
        MUST(cuGraphDestroy(graph));
        sem_wait(&told);
    }
    MUST(cuMemFreeAsync(pooled, b));
}

int main(int argc, char **argv)
{
    const Case *chosen = find_case(argc > 2 ? argv[1] : NULL);
    is_right = strcmp(argv[2], "right") == 0;
    context = enter_primary_context();
    a = new_stream(CU_STREAM_NON_BLOCKING); /* the first stream */
    b = new_stream(CU_STREAM_NON_BLOCKING);
    MUST(cuModuleLoadData(&module, ptx));
    MUST(cuMemAllocAsync(&pooled, SIZE, a)); /* the allocation */
    MUST(cuMemAlloc(&plain, SIZE));
    MUST(cuMemAllocHost((void **)&pinned, SIZE));
    MUST(cuCtxSynchronize());
    chosen->run();
    MUST(cuCtxSynchronize());
    return 0;
}
