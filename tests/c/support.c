#include "support.h"

#include <pthread.h>
#include <stdio.h>

static char trace[4096];
static FakeCall recent[64];
static size_t recent_count;
static long allocations_before;

static CUresult note_call(const FakeCall *call)
{
    size_t length = strlen(trace);
    if (strncmp(call->name, "cuGetError", strlen("cuGetError")) != 0 &&
        strcmp(call->name, "cuCtxGetId") != 0 &&
        !(cuh_thread.limits & (CUH_IN_OWN_CALLS | CUH_IN_A_CALLBACK))) {
        const char *name = call->name + (strncmp(call->name, "cu", 2) == 0 ? 2 : 0);
        bool is_guard = strcmp(call->name, "cuThreadExchangeStreamCaptureMode") == 0;
        snprintf(trace + length, sizeof trace - length, length > 0 ? " %s" : "%s",
                 is_guard ? "~" : name);
    }
    if (!(cuh_thread.limits & CUH_IN_A_CALLBACK)) {
        recent[recent_count++ % COUNT_OF(recent)] = *call;
    }
    return CUDA_SUCCESS;
}

const char *calls(void)
{
    static char taken[sizeof trace];
    memcpy(taken, trace, sizeof trace);
    trace[0] = '\0';
    return taken;
}

uintptr_t argument_of(const char *function, size_t position)
{
    for (size_t back = 1; back <= recent_count && back <= COUNT_OF(recent); back++) {
        const FakeCall *call = &recent[(recent_count - back) % COUNT_OF(recent)];
        if (strcmp(call->name, function) == 0) {
            return call->arguments[position];
        }
    }
    fail_msg("%s was not called", function);
    return 0;
}

int begin_test(void **state)
{
    (void)state;
    cuh_cache_clearer();
    fake_reset();
    fake_intercept(note_call, NULL);
    recording = (Recording){0};
    trace[0] = '\0';
    recent_count = 0;
    allocations_before = allocations_live();
    host_lock_is_held = true;
    return 0;
}

int end_test(void **state)
{
    (void)state;
    cuh_retry_deferred_cleanup();
    cuh_cache_clearer();
    assert_true(host_lock_is_held);
    assert_string_equal(recording.reports[0].text, "");
    assert_int_equal(cuh_pending_free_leaks(), 0);
    assert_int_equal(fake_live_objects(), 0);
    assert_int_equal(allocations_live(), allocations_before);
    return 0;
}

void take_report(CUresult status, const char *words)
{
    assert_in_range(recording.report_count, 1, MAX_REPORTS - 1);
    if (strstr(recording.reports[0].text, words) == NULL) {
        fail_msg("\"%s\" lacks \"%s\"", recording.reports[0].text, words);
    }
    assert_int_equal(recording.reports[0].status, status);
    memmove(recording.reports, recording.reports + 1, recording.report_count-- * sizeof(Report));
}

cuh_ContextHandle new_context(int device)
{
    cuh_ContextHandle context;
    OK(cuh_get_primary_context(&context, device));
    cuh_cache_clearer();
    return context;
}

CUcontext enter_foreign_context(void)
{
    size_t mark = fake_mark();
    CUcontext context = (CUcontext)fake_new("CUcontext");
    fake_abandon_since(mark);
    fake_set_current_context(context);
    return context;
}

cuh_DevicePtrHandle new_host_memory(cuh_ContextHandle context)
{
    cuh_DevicePtrHandle memory;
    CUcontext previous = fake_current_context();
    fake_set_current_context(context.raw);
    OK(cuh_deviceptr_alloc_host(&memory, 1));
    fake_set_current_context(previous);
    return memory;
}

cuh_DevicePtrHandle new_mapping(cuh_StreamHandle on)
{
    cuh_AddressRangeHandle range;
    cuh_PhysicalMemoryHandle physical;
    cuh_DevicePtrHandle mapping;
    size_t size = (size_t)2 << 20;
    OK(cuh_reserve_address_range(&range, size, 0, 0));
    OK(cuh_create_physical_memory(&physical, size, &(CUmemAllocationProp){0}));
    OK(cuh_map_memory(&mapping, range, 0, size, physical, &(CUmemAccessDesc){0}, 1, on));
    cuh_release(&physical);
    cuh_release(&range);
    return mapping;
}

cuh_StreamHandle new_stream(cuh_ContextHandle context)
{
    cuh_StreamHandle stream;
    OK(cuh_create_stream_handle(&stream, context, CU_STREAM_NON_BLOCKING, 0, NULL));
    return stream;
}

cuh_EventHandle new_event(cuh_ContextHandle context)
{
    cuh_EventHandle event;
    OK(cuh_create_event_handle(&event, context, 0, true, false, false, 0, NULL));
    return event;
}

cuh_MemoryPoolHandle new_pool(void)
{
    cuh_MemoryPoolHandle pool;
    OK(cuh_create_mempool_handle(&pool, &(CUmemPoolProps){0}));
    return pool;
}

cuh_GraphHandle new_graph(void)
{
    cuh_GraphHandle graph;
    OK(cuh_create_graph_handle(&graph, (CUgraph)fake_new("CUgraph")));
    size_t length = strlen(trace);
    if (length >= strlen("CtxGetCurrent")) { /* No test is about this question. */
        length -= strlen("CtxGetCurrent");
        trace[length > 0 ? length - 1 : 0] = '\0';
    }
    return graph;
}

cuh_DevicePtrHandle last_user_of_a_pool(cuh_StreamHandle stream, uintptr_t *raw_pool)
{
    cuh_MemoryPoolHandle pool = new_pool();
    cuh_DevicePtrHandle memory;
    OK(cuh_deviceptr_alloc_from_pool(&memory, 64, pool, stream));
    *raw_pool = (uintptr_t)pool.raw;
    cuh_release(&pool);
    return memory;
}

void discard_capture(cuh_StreamHandle stream)
{
    CUgraph graph = NULL;
    OK(cuStreamEndCapture(stream.raw, &graph));
    OK(cuGraphDestroy(graph));
}

CUresult instantiate(cuh_GraphExecHandle *out, cuh_GraphHandle graph,
                     CUDA_GRAPH_INSTANTIATE_PARAMS *params)
{
    CUcontext previous = fake_current_context();
    enter_foreign_context();
    CUresult status = cuh_create_graph_exec_handle(out, graph, params);
    fake_set_current_context(previous);
    return status;
}

cuh_GraphExecHandle new_exec(cuh_GraphHandle graph)
{
    cuh_GraphExecHandle exec;
    OK(instantiate(&exec, graph, &(CUDA_GRAPH_INSTANTIATE_PARAMS){0}));
    return exec;
}

void attach(cuh_GraphHandle graph, CUgraphNode node, void *object)
{
    cuh_OpaqueHandle owner;
    cuh_PreparedAttachment prepared;
    OK(cuh_make_opaque_py(&owner, object));
    OK(cuh_graph_prepare_attachment(graph, owner, EMPTY(OpaqueHandle), &prepared));
    OK(cuh_graph_commit_attachment(&prepared, node));
    cuh_release(&owner);
}

typedef struct Errand {
    void (*function)(void *);
    void *argument;
} Errand;

static void *run_errand(void *data)
{
    const Errand *errand = data;
    errand->function(errand->argument);
    return NULL;
}

void on_another_thread(void (*function)(void *), void *argument)
{
    pthread_t thread;
    Errand errand = {function, argument};
    OK(pthread_create(&thread, NULL, run_errand, &errand));
    OK(pthread_join(thread, NULL));
}

static void retry(void *unused)
{
    (void)unused;
    cuh_retry_deferred_cleanup();
}

void retry_on_another_thread(void)
{
    on_another_thread(retry, NULL);
}

bool always(void)
{
    return true;
}

static unsigned allocations_until_failure;

static bool fail_at_zero(void)
{
    return allocations_until_failure-- == 1;
}

void fail_allocation(unsigned n)
{
    allocations_until_failure = n;
    allocations_intercept(n > 0 ? fail_at_zero : NULL);
}

void clear_one_leak(size_t mark)
{
    fake_tolerate_orphans();
    assert_int_equal(cuh_pending_free_leaks(), 1);
    fake_abandon_since(mark);
}
