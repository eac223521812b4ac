/* A release of memory and its collection, with a capture or a failure after each call in turn. */
#include "support.h"

static cuh_ContextHandle context;
static cuh_StreamHandle
    capturing; /* the memory's own stream, or one that the legacy stream meets */
static cuh_StreamHandle other;

static cuh_DevicePtrHandle of_the_devices_pool(cuh_StreamHandle on)
{
    cuh_DevicePtrHandle memory;
    OK(cuh_deviceptr_alloc_async(&memory, 64, on));
    return memory;
}

static cuh_DevicePtrHandle of_an_owned_pool(cuh_StreamHandle on)
{
    return last_user_of_a_pool(on, &(uintptr_t){0});
}

typedef struct Setting {
    cuh_DevicePtrHandle (*make)(cuh_StreamHandle on);
    CUstream token; /* that the memory follows, or null for a stream of its own */
    bool is_kept;
} Setting;

static cuh_DevicePtrHandle set_up(Setting setting)
{
    bool is_legacy = setting.token == CU_STREAM_LEGACY;
    begin_test(NULL);
    context = new_context(0);
    fake_set_current_context(context.raw);
    other = new_stream(context);
    capturing = cuh_get_per_thread_stream();
    if (setting.token != CU_STREAM_PER_THREAD) {
        OK(cuh_create_stream_handle(&capturing, context, is_legacy ? 0 : CU_STREAM_NON_BLOCKING, 0,
                                    NULL));
    }
    cuh_DevicePtrHandle memory = setting.make(is_legacy ? cuh_get_legacy_stream() : capturing);
    if (setting.is_kept) {
        OK(cuh_keep(other, memory));
    }
    return memory;
}

static void release_the_rest(void)
{
    cuh_release(&other);
    cuh_release(&capturing);
    cuh_retry_deferred_cleanup();
    cuh_release(&context);
}

static int calls_left;
static void (*interruption)(void);

static CUresult count_down(const FakeCall *call)
{
    (void)call;
    if (--calls_left == 0) {
        CUcontext current = fake_current_context();
        fake_set_current_context(context.raw);
        interruption();
        fake_set_current_context(current);
    }
    return CUDA_SUCCESS;
}

static void interrupt_after(int calls, void (*function)(void))
{
    calls_left = calls;
    interruption = function;
    fake_intercept(NULL, count_down);
}

/* False if there were fewer calls than that. */
static bool stop_counting(void)
{
    fake_intercept(NULL, NULL);
    return calls_left <= 0;
}

static void begin_a_capture(void)
{
    OK(cuStreamBeginCapture(capturing.raw, CU_STREAM_CAPTURE_MODE_RELAXED));
}

/* False if it was spoilt. */
static bool end_an_empty_capture(void)
{
    CUgraph graph = NULL;
    size_t nodes = 0;
    if (cuStreamEndCapture(capturing.raw, &graph) != CUDA_SUCCESS) {
        return false;
    }
    OK(cuGraphGetNodes(graph, NULL, &nodes));
    assert_int_equal(nodes, 0);
    OK(cuGraphDestroy(graph));
    return true;
}

static void end_a_valid_capture(void)
{
    assert_true(end_an_empty_capture());
}

/* `attempt` gets each number of calls from one, until it gives false. */
static void try_every_moment(bool (*attempt)(Setting setting, int calls))
{
    cuh_DevicePtrHandle (*const makers[])(cuh_StreamHandle) = {of_the_devices_pool,
                                                               of_an_owned_pool, new_mapping};
    const CUstream tokens[] = {NULL, CU_STREAM_PER_THREAD, CU_STREAM_LEGACY};
    for (size_t i = 0; i < COUNT_OF(makers) * COUNT_OF(tokens) * 2; i++) {
        Setting setting = {makers[i / 2 / COUNT_OF(tokens)], tokens[i / 2 % COUNT_OF(tokens)],
                           i % 2};
        int calls = 0;
        for (bool has_more = true; has_more; end_test(NULL)) {
            has_more = attempt(setting, ++calls);
        }
        assert_true(calls > 3);
    }
}

static bool meet_the_start_of_a_capture(Setting setting, int calls)
{
    cuh_DevicePtrHandle memory = set_up(setting);
    interrupt_after(calls, begin_a_capture);
    cuh_release(&memory);
    bool would_spoil_with_raw_calls = calls_left <= 0 && setting.token == CU_STREAM_LEGACY;
    cuh_retry_deferred_cleanup();
    bool has_met = stop_counting();
    assert_true(!has_met || end_an_empty_capture() || would_spoil_with_raw_calls);
    release_the_rest();
    return has_met;
}

TEST(capture_that_begins_at_any_moment_gets_no_node_and_makes_nothing_leak)
{
    try_every_moment(meet_the_start_of_a_capture);
}

static bool meet_the_end_of_a_capture(Setting setting, int calls)
{
    cuh_DevicePtrHandle memory = set_up(setting);
    begin_a_capture();
    interrupt_after(calls, end_a_valid_capture);
    cuh_release(&memory);
    cuh_retry_deferred_cleanup();
    bool has_met = stop_counting();
    if (!has_met) {
        end_a_valid_capture();
    }
    release_the_rest();
    return has_met;
}

TEST(capture_that_ends_at_any_moment_is_valid_and_makes_nothing_leak)
{
    try_every_moment(meet_the_end_of_a_capture);
}

static CUresult fail_at_zero(const FakeCall *call)
{
    (void)call;
    return --calls_left == 0 ? CUDA_ERROR_UNKNOWN : CUDA_SUCCESS;
}

/* Only what a report has owned up to is cleared away before the check for leaks. */
static bool meet_a_failure(Setting setting, int calls)
{
    cuh_DevicePtrHandle memory = set_up(setting);
    calls_left = calls;
    fake_intercept(fail_at_zero, NULL);
    cuh_release(&memory);
    cuh_retry_deferred_cleanup();
    bool has_met = stop_counting();
    release_the_rest();
    cuh_retry_deferred_cleanup();
    if (recording.report_count > 0) {
        fake_tolerate_orphans();
        cuh_pending_free_leaks();
        cuh_retry_deferred_cleanup();
        fake_abandon_since(0);
    }
    recording = (Recording){0};
    return has_met;
}

TEST(call_that_fails_at_any_moment_makes_nothing_leak_without_a_report)
{
    try_every_moment(meet_a_failure);
}
