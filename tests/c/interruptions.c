/* A capture or a reset that another thread could put between two of the runtime's calls. */
#include "support.h"

static cuh_ContextHandle context;
static cuh_StreamHandle stream;

static const char *interrupted_call;
static void (*interruption)(void);

static CUresult interrupt_once(const FakeCall *call)
{
    if (strcmp(call->name, interrupted_call) == 0) {
        fake_intercept(NULL, NULL);
        interruption();
    }
    return CUDA_SUCCESS;
}

static void interrupt_after(const char *call, void (*function)(void))
{
    interrupted_call = call;
    interruption = function;
    fake_intercept(NULL, interrupt_once);
}

static void begin_a_capture(void)
{
    OK(cuStreamBeginCapture(stream.raw, CU_STREAM_CAPTURE_MODE_RELAXED));
}

static void end_the_capture(void)
{
    CUgraph graph = NULL;
    OK(cuStreamEndCapture(stream.raw, &graph));
    OK(cuGraphDestroy(graph));
}

static void begin(unsigned int stream_flags)
{
    context = new_context(0);
    OK(cuh_create_stream_handle(&stream, context, stream_flags, 0, NULL));
    fake_set_current_context(context.raw);
}

static void finish(void)
{
    cuh_release(&stream);
    cuh_retry_deferred_cleanup();
    cuh_release(&context);
}

static void collect(void *unused)
{
    (void)unused;
    cuh_retry_deferred_cleanup();
}

/* Gives the pool, which only the mark behind its memory's free is left to wait for. */
static uintptr_t free_and_meet_a_capture(cuh_StreamHandle freed_on)
{
    cuh_MemoryPoolHandle pool = new_pool();
    cuh_DevicePtrHandle memory;
    uintptr_t raw = (uintptr_t)pool.raw;
    OK(cuh_deviceptr_alloc_from_pool(&memory, 64, pool, freed_on));
    cuh_release(&pool);
    interrupt_after("cuMemFreeAsync", begin_a_capture);
    cuh_release(&memory);
    cuh_retry_deferred_cleanup();
    assert_true(fake_is_alive(raw));
    end_the_capture();
    return raw;
}

TEST(pool_outlasts_a_capture_that_begins_between_its_free_and_the_event_behind_that)
{
    begin(CU_STREAM_NON_BLOCKING);
    uintptr_t pool = free_and_meet_a_capture(stream);
    cuh_retry_deferred_cleanup();
    assert_false(fake_is_alive(pool));
    finish();
}

static CUstream stream_of_the_record;
static CUcontext context_of_the_record;

static CUresult note_record(const FakeCall *call)
{
    if (strcmp(call->name, "cuEventRecord") == 0) {
        stream_of_the_record = (CUstream)call->arguments[1];
        context_of_the_record = fake_current_context();
    }
    return CUDA_SUCCESS;
}

TEST(another_thread_puts_the_late_event_of_a_per_thread_stream_on_its_contexts_legacy_stream)
{
    begin(CU_STREAM_NON_BLOCKING);
    cuh_release(&stream);
    stream = cuh_get_per_thread_stream();
    uintptr_t pool = free_and_meet_a_capture(stream);
    fake_intercept(note_record, NULL);
    on_another_thread(collect, NULL);
    assert_true(stream_of_the_record == CU_STREAM_LEGACY && context_of_the_record == context.raw);
    assert_false(fake_is_alive(pool));
    finish();
}

TEST(pool_outlasts_a_blocking_capture_that_begins_after_its_free_on_the_legacy_stream)
{
    begin(CU_STREAM_DEFAULT);
    uintptr_t pool = free_and_meet_a_capture(cuh_get_legacy_stream());
    cuh_retry_deferred_cleanup();
    assert_false(fake_is_alive(pool));
    finish();
}

TEST(free_that_meets_a_capture_after_its_check_is_made_later)
{
    cuh_DevicePtrHandle memory;
    begin(CU_STREAM_NON_BLOCKING);
    OK(cuh_deviceptr_alloc_async(&memory, 64, stream));
    uintptr_t raw = memory.raw;
    interrupt_after("cuStreamIsCapturing", begin_a_capture);
    cuh_release(&memory);
    assert_true(fake_is_alive(raw));
    end_the_capture();
    cuh_retry_deferred_cleanup();
    assert_false(fake_is_alive(raw));
    finish();
}

TEST(keep_whose_capture_ends_after_its_check_goes_to_the_stream)
{
    begin(CU_STREAM_NON_BLOCKING);
    cuh_EventHandle event = new_event(context);
    begin_a_capture();
    interrupt_after("cuStreamIsCapturing", end_the_capture);
    OK(cuh_keep(stream, event));
    assert_int_equal(fake_call_count("cuEventRecord"), 1);
    cuh_release(&event);
    finish();
}

TEST(mapping_with_no_stream_has_no_work_to_wait_for_in_a_context_that_has_ended)
{
    cuh_AddressRangeHandle range;
    cuh_PhysicalMemoryHandle physical;
    cuh_DevicePtrHandle mapping;
    size_t size = (size_t)2 << 20;
    begin(CU_STREAM_NON_BLOCKING);
    OK(cuh_reserve_address_range(&range, size, 0, 0));
    OK(cuh_create_physical_memory(&physical, size, &(CUmemAllocationProp){0}));
    OK(cuh_map_memory(&mapping, range, 0, size, physical, &(CUmemAccessDesc){0}, 1, stream));
    OK(cuh_set_deallocation_stream(mapping, EMPTY(StreamHandle)));
    fake_fail_function("cuStreamIsCapturing", CUDA_ERROR_CONTEXT_IS_DESTROYED);
    cuh_release(&mapping);
    assert_int_equal(fake_call_count("cuMemUnmap"), 1);
    cuh_release(&physical);
    cuh_release(&range);
    finish();
}
