/* What happens around every call: counting, injected failures, captures and callbacks. */
#include "functions.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Callback {
    void (*function)(void *);
    void *argument;
    struct Callback *next;
} Callback;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static FakeCall *in_progress;
static Callback *callbacks;
static void (*violation_handler)(const char *);

static struct Settings {
    FakeInterceptor before;
    FakeInterceptor after;
    unsigned countdown;
    CUresult countdown_failure;
    CUresult sticky;
    bool capturing;
    bool callbacks_held;
    size_t calls;
} settings;

static _Thread_local bool in_callback;
static _Thread_local CUstreamCaptureMode capture_mode;

void fake_lock(void)
{
    pthread_mutex_lock(&mutex);
}

static void unlock_only(void)
{
    pthread_mutex_unlock(&mutex);
}

__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(fake_lock, unlock_only, unlock_only);
}

static void unlock_and_call_back(bool even_if_held)
{
    Callback *due = NULL;
    if (even_if_held || !settings.callbacks_held) {
        due = callbacks;
        callbacks = NULL;
    }
    unlock_only();
    while (due != NULL) {
        Callback *next = due->next;
        in_callback = true;
        due->function(due->argument);
        in_callback = false;
        free(due);
        due = next;
    }
}

void fake_unlock(void)
{
    unlock_and_call_back(false);
}

void fake_run_callbacks(void)
{
    fake_lock();
    unlock_and_call_back(true);
}

void fake_queue_callback(void (*function)(void *), void *argument)
{
    Callback *callback = malloc(sizeof *callback);
    *callback = (Callback){function, argument, callbacks};
    callbacks = callback;
}

void fake_refuse(CUresult status)
{
    if (in_progress != NULL && in_progress->status == CUDA_SUCCESS) {
        in_progress->status = status;
    }
}

bool fake_call_failed(void)
{
    return in_progress != NULL && in_progress->status != CUDA_SUCCESS;
}

void fake_violation(const char *format, ...)
{
    char message[256];
    int length = snprintf(message, sizeof message,
                          "%s: ", in_progress != NULL ? in_progress->name : "the fake driver");
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message + length, sizeof message - (size_t)length, format, arguments);
    va_end(arguments);
    if (violation_handler == NULL) {
        fprintf(stderr, "violation in %s\n", message);
        abort();
    }
    violation_handler(message);
    fake_refuse(CUDA_ERROR_INVALID_HANDLE);
}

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
        "cuLinkDestroy",   "cuMemPoolDestroy",
    };
    for (size_t i = 0; i < sizeof survivors / sizeof survivors[0]; i++) {
        if (strcmp(name, survivors[i]) == 0) {
            return true;
        }
    }
    return describes_errors(name) || strncmp(name, "cu", 2) != 0;
}

static void inject_failure(FakeFunction *function)
{
    if (settings.countdown > 0 && !describes_errors(function->name) && --settings.countdown == 0) {
        fake_refuse(settings.countdown_failure);
    }
    fake_refuse(function->next_failure);
    function->next_failure = CUDA_SUCCESS;
    if (settings.sticky != CUDA_SUCCESS && !survives_faults(function->name)) {
        fake_refuse(settings.sticky);
    }
    if (settings.capturing && function->breaks_capture && !fake_call_failed() &&
        capture_mode != CU_STREAM_CAPTURE_MODE_RELAXED) {
        settings.capturing = false;
        fake_refuse(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
    }
}

bool fake_enter(FakeCall *call)
{
    call->name = call->function->name;
    FakeInterceptor before = __atomic_load_n(&settings.before, __ATOMIC_ACQUIRE);
    call->status = before != NULL ? before(call) : CUDA_SUCCESS;
    fake_lock();
    in_progress = call;
    call->function->calls++;
    settings.calls++;
    if (in_callback) {
        fake_violation("called from the destructor of a user object");
    }
    inject_failure(call->function);
    return call->status == CUDA_SUCCESS;
}

CUresult fake_leave(FakeCall *call)
{
    FakeInterceptor after = settings.after;
    in_progress = NULL;
    fake_unlock();
    if (after != NULL) {
        (void)after(call);
    }
    return call->status;
}

CUresult fake_cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode *mode)
{
    CUstreamCaptureMode previous = capture_mode;
    capture_mode = *mode;
    *mode = previous;
    return CUDA_SUCCESS;
}

CUstreamCaptureMode fake_capture_mode(void)
{
    return capture_mode;
}

#define LOCKED(statement)                                                                          \
    do {                                                                                           \
        fake_lock();                                                                               \
        statement;                                                                                 \
        fake_unlock();                                                                             \
    } while (0)

void fake_begin_capture(void)
{
    LOCKED(settings.capturing = true);
}

bool fake_end_capture(void)
{
    bool is_valid = false;
    LOCKED(is_valid = settings.capturing; settings.capturing = false);
    return is_valid;
}

void fake_on_violation(void (*handler)(const char *message))
{
    LOCKED(violation_handler = handler);
}

void fake_intercept(FakeInterceptor before, FakeInterceptor after)
{
    LOCKED(__atomic_store_n(&settings.before, before, __ATOMIC_RELEASE); settings.after = after);
}

void fake_fail_call(unsigned n, CUresult status)
{
    LOCKED(settings.countdown = n; settings.countdown_failure = status);
}

void fake_fail_function(const char *name, CUresult status)
{
    LOCKED(fake_function(name)->next_failure = status);
}

void fake_go_sticky(CUresult status)
{
    LOCKED(settings.sticky = status);
}

void fake_hold_callbacks(bool held)
{
    LOCKED(settings.callbacks_held = held);
}

size_t fake_call_count(const char *name)
{
    size_t count = 0;
    LOCKED(count = name != NULL ? fake_function(name)->calls : settings.calls);
    return count;
}

void fake_reset(void)
{
    fake_lock();
    settings = (struct Settings){0};
    capture_mode = CU_STREAM_CAPTURE_MODE_GLOBAL;
    for (FakeFunction *const *function = fake_functions; *function != NULL; function++) {
        (*function)->calls = 0;
        (*function)->next_failure = CUDA_SUCCESS;
    }
    fake_reset_loading();
    fake_reset_objects();
    fake_unlock();
}
