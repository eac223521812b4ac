#include "facts.h"

#include <stdio.h>
#include <string.h>

static int disagreements;
uintptr_t latest_raw;

static void disagree(const char *function, const char *resource, const char *fact,
                     const char *measured)
{
    fprintf(stderr,
            "The catalogue's entry for %s on %s is wrong about %s with driver %d.\n"
            "Until handlegen knows better, add this to the spec:\n"
            "  driver \"%s\" { %s = %s, reason = \"Measured on driver %d.\" }\n",
            function, resource, fact, device_driver_version(), function, fact, measured,
            device_driver_version());
    disagreements++;
}

static void compare(const char *function, const char *resource, const char *fact, bool stated,
                    bool measured)
{
    if (stated != measured) {
        disagree(function, resource, fact, measured ? "true" : "false");
    }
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
    if (making->is_repeatable) {
        bool is_the_same = make_raw(making) == first;
        if (is_the_same != making->gives_the_same_twice) {
            disagree(making->function, making->resource, "made_twice",
                     is_the_same ? "\"same\"" : "\"new\"");
        }
    }
    CUresult status = making->make(&first, NULL);
    compare(making->function, making->resource, "needs_context", making->needs_context,
            status != CUDA_SUCCESS);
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
    const char *resource = ending->making->resource;
    start_with(ending->making);
    bool is_said_to_wait = strcmp(ending->running_work, "waits") == 0;
    if (waits(ending) != is_said_to_wait) {
        disagree(ending->function, resource, "running_work",
                 is_said_to_wait ? "\"pulls\"" : "\"waits\"");
    }
    compare(ending->function, resource, "needs_context", ending->needs_context,
            needs_context(ending));
    compare(ending->function, resource, "breaks_capture", ending->breaks_capture,
            breaks_capture(ending, CU_STREAM_CAPTURE_MODE_GLOBAL));
    if (breaks_capture(ending, CU_STREAM_CAPTURE_MODE_RELAXED)) {
        fail_msg("%s breaks a capture even under the guard on driver %d, so no handle may end %s "
                 "during one",
                 ending->function, device_driver_version(), resource);
    }
    assert_int_equal(disagreements, 0);
}
