/* What happens around every call: counting, injected failures and callbacks. */
#include "functions.h"
#include "system.h"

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
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static _Thread_local FakeCall *in_progress;
static Callback *callbacks;
static Callback *last_callback;
static void (*violation_handler)(const char *);

static struct Settings {
    FakeInterceptor before;
    FakeInterceptor after;
    unsigned countdown;
    CUresult countdown_failure;
    CUresult sticky;
    bool callbacks_held;
    bool is_trusting;
    size_t calls;
} settings;

static _Thread_local bool in_callback;
static _Thread_local bool in_host_function;
static bool is_initialized;

void fake_lock(void)
{
    pthread_mutex_lock(&mutex);
}

static void unlock_only(void)
{
    pthread_mutex_unlock(&mutex);
}

static void unlock_in_child(void)
{
    changed = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    fake_forget_host_functions();
    unlock_only();
}

CUH_AT_LOAD(watch_forks)
{
    fake_system_around_fork(fake_lock, unlock_only, unlock_in_child);
}

void fake_await_change(void)
{
    pthread_cond_wait(&changed, &mutex);
}

void fake_announce_change(void)
{
    pthread_cond_broadcast(&changed);
}

void fake_call_host_function(CUhostFn function, void *data)
{
    fake_unlock();
    in_host_function = true;
    function(data);
    in_host_function = false;
    fake_lock();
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
    *callback = (Callback){function, argument, NULL};
    *(callbacks != NULL ? &last_callback->next : &callbacks) = callback;
    last_callback = callback;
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

static bool is_drivers(const FakeFunction *function)
{
    return function->variants[0] != 0;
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
    return describes_errors(name);
}

/* Driver 580 lets a few more through, which its header does not promise. */
static bool serves_host_functions(const char *name)
{
    return describes_errors(name) || strcmp(name, "cuThreadExchangeStreamCaptureMode") == 0;
}

static void inject_failure(FakeFunction *function)
{
    if (settings.countdown > 0 && !describes_errors(function->name) && --settings.countdown == 0) {
        fake_refuse(settings.countdown_failure);
    }
    fake_refuse(function->next_failure);
    function->next_failure = CUDA_SUCCESS;
    if (settings.sticky != CUDA_SUCCESS && is_drivers(function) &&
        !survives_faults(function->name)) {
        fake_refuse(settings.sticky);
    }
    bool needs_init = is_drivers(function) && !describes_errors(function->name) &&
                      strcmp(function->name, "cuInit") != 0 &&
                      strcmp(function->name, "cuDriverGetVersion") != 0;
    if (needs_init && !is_initialized) {
        fake_refuse(CUDA_ERROR_NOT_INITIALIZED);
    }
    if (function->spoils_captures) {
        fake_spoil_captures();
    } else if (function->breaks_capture) {
        fake_refuse_during_capture();
    }
}

bool fake_enter(FakeCall *call)
{
    call->name = call->function->name;
    FakeInterceptor before = CUH_LOAD(&settings.before, CUH_ACQUIRE);
    call->status = before != NULL ? before(call) : CUDA_SUCCESS;
    call->is_skipped = call->status == FAKE_SKIP;
    call->status = call->is_skipped ? CUDA_SUCCESS : call->status;
    fake_lock();
    in_progress = call;
    call->function->calls++;
    settings.calls++;
    if (in_callback) {
        fake_violation("called from the destructor of a user object");
    } else if (in_host_function && is_drivers(call->function) &&
               !serves_host_functions(call->name)) {
        fake_refuse(CUDA_ERROR_NOT_PERMITTED);
    }
    inject_failure(call->function);
    call->status = call->function->cannot_fail ? CUDA_SUCCESS : call->status;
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

int fake_leave_library(FakeCall *call, int success)
{
    CUresult status = fake_leave(call);
    return status == CUDA_SUCCESS ? success : (int)status;
}

bool fake_should_act(void)
{
    return in_progress->status == CUDA_SUCCESS && !in_progress->is_skipped;
}

CUresult builtin_cuInit(unsigned int flags)
{
    is_initialized = is_initialized || flags == 0;
    return flags == 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

void fake_fault_device(void)
{
    settings.sticky = CUDA_ERROR_ILLEGAL_ADDRESS;
}

CUresult fake_device_fault(void)
{
    return settings.sticky;
}

bool fake_is_trusting(void)
{
    return settings.is_trusting;
}

#define LOCKED(statement)                                                                          \
    do {                                                                                           \
        fake_lock();                                                                               \
        statement;                                                                                 \
        fake_unlock();                                                                             \
    } while (0)

void fake_on_violation(void (*handler)(const char *message))
{
    LOCKED(violation_handler = handler);
}

void fake_intercept(FakeInterceptor before, FakeInterceptor after)
{
    LOCKED(CUH_STORE(&settings.before, before, CUH_RELEASE); settings.after = after);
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

void fake_trust_arguments(void)
{
    LOCKED(settings.is_trusting = true);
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
    fake_reset_captures();
    fake_finish_all_work();
    settings = (struct Settings){0};
    for (FakeFunction *const *function = fake_functions; *function != NULL; function++) {
        (*function)->calls = 0;
        (*function)->next_failure = CUDA_SUCCESS;
    }
    fake_reset_loading();
    fake_reset_objects();
    fake_unlock();
}
