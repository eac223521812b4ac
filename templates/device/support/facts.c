#include "facts.h"

#include <stdio.h>
#include <string.h>

static int disagreements;
uintptr_t latest_raw;

/* `amendment` is how a spec would state what was measured. */
static void compare(const Making *making, const char *function, const char *fact,
                    const char *stated, const char *measured, const char *amendment)
{
    table_prepare_row(function, making->resource, fact, measured);
    table_write_row();
    if (strcmp(stated, measured) == 0) {
        return;
    }
    fprintf(stderr, "The catalogue's entry for %s on %s is wrong about %s with driver %d.\n",
            function, making->resource, fact, device_driver_version());
    if (making->is_librarys) {
        fprintf(stderr, "Give that call in its `resource`: %s\n", amendment);
    } else {
        fprintf(stderr,
                "Until handlegen knows better, add this to the spec:\n"
                "  driver \"%s\" { %s, reason = \"Measured on driver %d.\" }\n",
                function, amendment, device_driver_version());
    }
    disagreements++;
}

static void compare_flag(const Making *making, const char *function, const char *fact,
                         const char *stated, bool measured)
{
    char amendment[64];
    snprintf(amendment, sizeof amendment, "%s = %s", fact, measured ? "true" : "false");
    compare(making, function, fact, stated, measured ? "true" : "false", amendment);
}

static void skip_if_obstructed(const Making *making)
{
    if (making->make == NULL) {
        runner_skip("%s", making->obstacle);
    }
}

void start_with(const Making *making)
{
    skip_if_obstructed(making);
    device_start();
    device_need_devices(making->devices);
}

uintptr_t make_raw(const Making *making)
{
    uintptr_t made = 0;
    skip_if_obstructed(making);
    CUcontext primary = device_enter();
    device_must(making->make(&made, primary), making->function);
    if (device_current_context() != primary) {
        MUST(DRIVER(cuCtxPopCurrent, 4000)(&(CUcontext){NULL}));
    }
    if (making->use->prepare != NULL) {
        making->use->prepare(made);
    }
    latest_raw = made;
    return made;
}

void check_making(void **state)
{
    const Making *making = *state;
    start_with(making);
    uintptr_t first = make_raw(making);
    device_finish();
    if (making->use->show != NULL) {
        making->use->show(first);
    }
    if (making->gives_the_same_twice != NULL) {
        bool is_the_same = make_raw(making) == first;
        compare(making, making->function, "gives_the_same_twice", making->gives_the_same_twice,
                is_the_same ? "true" : "false",
                is_the_same ? "made_twice = \"same\"" : "made_twice = \"new\"");
    }
    if (making->needs_context != NULL) {
        compare_flag(making, making->function, "needs_context", making->needs_context,
                     making->make(&first, NULL) != CUDA_SUCCESS);
    }
    assert_int_equal(disagreements, 0);
}

static uintptr_t make_idle(const Ending *ending)
{
    uintptr_t made = make_raw(ending->making);
    /* The driver loads some things only at their first use, and until then ends them at once. */
    if (ending->making->use->queue != NULL) {
        ending->making->use->queue(made, device_stream());
    }
    device_stream();
    device_finish();
    return made;
}

static bool needs_context(const Ending *ending)
{
    uintptr_t made = make_idle(ending);
    device_set_context(NULL);
    bool is_refused = ending->end(made) != CUDA_SUCCESS;
    if (is_refused) {
        device_enter();
        device_must(ending->end(made), ending->function);
    }
    return is_refused;
}

static bool breaks_capture(const Ending *ending, CUstreamCaptureMode mode)
{
    uintptr_t made = make_idle(ending);
    device_begin_capture();
    MUST(DRIVER(cuThreadExchangeStreamCaptureMode, 10010)(&mode));
    CUresult status = ending->end(made);
    MUST(DRIVER(cuThreadExchangeStreamCaptureMode, 10010)(&mode));
    return !device_end_capture() || status != CUDA_SUCCESS;
}

/* The work does not use the resource, since a call that pulls it away would fault the device. */
static bool waits(const Ending *ending)
{
    uintptr_t made = make_idle(ending);
    device_keep_busy(device_other_stream());
    device_must(ending->end(made), ending->function);
    return DRIVER(cuStreamQuery, 2000)(device_other_stream()) == CUDA_SUCCESS;
}

void check_ending(void **state)
{
    const Ending *ending = *state;
    const Making *making = ending->making;
    start_with(making);
    bool has_waited = waits(ending);
    compare(making, ending->function, "waits", ending->waits, has_waited ? "true" : "false",
            has_waited ? "running_work = \"waits\"" : "running_work = \"pulls\"");
    compare_flag(making, ending->function, "needs_context", ending->needs_context,
                 needs_context(ending));
    if (breaks_capture(ending, CU_STREAM_CAPTURE_MODE_RELAXED)) {
        compare(making, ending->function, "breaks_capture", ending->breaks_capture, "always",
                "breaks_capture = \"always\"");
    } else {
        compare_flag(making, ending->function, "breaks_capture", ending->breaks_capture,
                     breaks_capture(ending, CU_STREAM_CAPTURE_MODE_GLOBAL));
    }
    assert_int_equal(disagreements, 0);
}
