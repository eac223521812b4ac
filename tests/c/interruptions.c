/* A capture that another thread could begin or end between two of the runtime's calls. */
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
    discard_capture(stream);
}

static void begin(void)
{
    context = new_context(0);
    stream = new_stream(context);
    fake_set_current_context(context.raw);
}

static void finish(void)
{
    cuh_release(&stream);
    cuh_retry_deferred_cleanup();
    cuh_release(&context);
}

/* Gives the pool, which only the mark behind its memory's free is left to wait for. */
static uintptr_t free_and_meet_a_capture(void)
{
    uintptr_t raw = 0;
    cuh_DevicePtrHandle memory = last_user_of_a_pool(stream, &raw);
    interrupt_after("cuMemFreeAsync", begin_a_capture);
    cuh_release(&memory);
    cuh_retry_deferred_cleanup();
    assert_true(fake_is_alive(raw));
    end_the_capture();
    return raw;
}

TEST(pool_outlasts_a_capture_that_begins_between_its_free_and_the_event_behind_that)
{
    begin();
    uintptr_t pool = free_and_meet_a_capture();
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
    begin();
    cuh_release(&stream);
    stream = cuh_get_per_thread_stream();
    uintptr_t pool = free_and_meet_a_capture();
    fake_intercept(note_record, NULL);
    retry_on_another_thread();
    assert_true(stream_of_the_record == CU_STREAM_LEGACY && context_of_the_record == context.raw);
    assert_false(fake_is_alive(pool));
    finish();
}

TEST(keep_whose_capture_ends_after_its_check_goes_to_the_stream)
{
    begin();
    cuh_EventHandle event = new_event(context);
    begin_a_capture();
    interrupt_after("cuStreamIsCapturing", end_the_capture);
    OK(cuh_keep(stream, event));
    assert_int_equal(fake_call_count("cuEventRecord"), 1);
    cuh_release(&event);
    finish();
}
