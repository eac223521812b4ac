/* Failures that a test has asked for, and faults of the device. */
#include "functions.h"

#include <stdlib.h>

typedef struct Failure {
    const FakeFunction *function; /* null for any */
    size_t countdown;
    CUresult status;
    bool stays;
} Failure;

static Failure *failures;
static size_t failure_count;
static CUresult fault;

static bool describes_errors(const char *name)
{
    return strncmp(name, "cuGetError", strlen("cuGetError")) == 0;
}

/* As on a real device after a fault. */
static bool survives_faults(const char *name)
{
    static const char *const survivors[] = {
        "cuCtxGetCurrent", "cuCtxSetCurrent",    "cuThreadExchangeStreamCaptureMode",
        "cuGraphDestroy",  "cuGraphExecDestroy", "cuGreenCtxDestroy",
        "cuLinkDestroy",   "cuMemPoolDestroy",   "cuDriverGetVersion",
    };
    for (size_t i = 0; i < sizeof survivors / sizeof survivors[0]; i++) {
        if (strcmp(name, survivors[i]) == 0) {
            return true;
        }
    }
    bool asks_about_a_device =
        strncmp(name, "cuDeviceGet", strlen("cuDeviceGet")) == 0 && strstr(name, "Mem") == NULL;
    return describes_errors(name) || asks_about_a_device;
}

static void fail(const Failure *failure, const FakeFunction *function)
{
    fake_refuse(failure->status);
    fault = failure->stays ? failure->status : fault;
    /* A real one ends its capture even when it fails. */
    if (fake_machine.stands_in && strcmp(function->name, "cuStreamEndCapture") == 0) {
        fake_abandon_own_capture();
    }
}

void fake_inject_failure(FakeFunction *function)
{
    for (size_t i = 0; i < failure_count; i++) {
        Failure *failure = &failures[i];
        bool counts = failure->function != NULL ? failure->function == function
                                                : !describes_errors(function->name);
        if (counts && failure->countdown > 0 && --failure->countdown == 0) {
            fail(failure, function);
        }
    }
    if (fault != CUDA_SUCCESS && function->variants[0].version != 0 &&
        !survives_faults(function->name)) {
        fake_refuse(fault);
    }
}

static void add_failure(Failure failure)
{
    size_t vacant = 0;
    while (vacant < failure_count && failures[vacant].countdown > 0) {
        vacant++;
    }
    if (vacant == failure_count) {
        failures = fake_with_room(failures, failure_count++, sizeof *failures);
    }
    failures[vacant] = failure;
}

static void replace_failure(Failure failure)
{
    for (size_t i = 0; i < failure_count; i++) {
        failures[i].countdown *= failures[i].function != failure.function;
    }
    add_failure(failure);
}

void fake_fail_call(unsigned n, CUresult status)
{
    FAKE_LOCKED(replace_failure((Failure){NULL, n, status, false}));
}

void fake_fail_function(const char *name, CUresult status)
{
    FAKE_LOCKED(replace_failure((Failure){fake_function(name), 1, status, false}));
}

void fake_fail_nth(const char *name, size_t n, CUresult status)
{
    FAKE_LOCKED(add_failure((Failure){fake_function(name), n, status, fake_code(status)->stays}));
}

void fake_go_sticky(CUresult status)
{
    FAKE_LOCKED(fault = status);
}

void fake_reset_failures(void)
{
    free(failures);
    failures = NULL;
    failure_count = 0;
    fault = CUDA_SUCCESS;
}

/* A stand-in has reported the mistake, and lets the program go on to its next. */
void fake_fault_device(void)
{
    fault = fake_machine.stands_in ? fault : CUDA_ERROR_ILLEGAL_ADDRESS;
}

CUresult fake_device_fault(void)
{
    return fault;
}
