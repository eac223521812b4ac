/* What happens around every call: the lock, counting, refusals and callbacks. */
#include "functions.h"

#include <pthread.h>
#include <stdlib.h>

#define H100_MEMORY ((size_t)85017493504)

typedef struct Callback {
    void (*function)(void *);
    void *argument;
    FakeClock clock;
    struct Callback *next;
} Callback;

FakeMachine fake_machine = {.device_count = FAKE_DEVICE_COUNT, .memory = H100_MEMORY};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static Callback *callbacks;
static Callback *last_callback;
static bool is_initialized;

static struct Settings {
    FakeInterceptor before;
    FakeInterceptor after;
    bool callbacks_held;
    bool is_trusting;
    size_t calls;
} settings;

static _Thread_local struct Caller {
    FakeCall *call;
    const FakeSite *site; /* null until somebody asks */
    const void *per_thread_caller;
    bool is_in_callback;
    bool is_in_host_function;
} caller;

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
    fake_forget_threads_of_work();
    unlock_only();
}

CUH_AT_LOAD(watch_forks)
{
    fake_system_around_fork(fake_lock, unlock_only, unlock_in_child);
    /* The first walk of a stack loads a library, which must not happen under the lock. */
    (void)fake_system_stack(&(void *){NULL}, 1);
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
    caller.is_in_host_function = true;
    function(data);
    caller.is_in_host_function = false;
    fake_lock();
}

static void unlock_and_call_back(bool even_if_held)
{
    Callback *due = NULL;
    if (even_if_held || !settings.callbacks_held) {
        due = callbacks;
        callbacks = NULL;
    }
    for (Callback *callback = due; callback != NULL; callback = callback->next) {
        fake_clock_join(&fake_host_clock, &callback->clock);
        fake_clock_clear(&callback->clock);
    }
    unlock_only();
    while (due != NULL) {
        Callback *next = due->next;
        caller.is_in_callback = true;
        due->function(due->argument);
        caller.is_in_callback = false;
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

void fake_queue_callback(void (*function)(void *), void *argument, const FakeClock *clock)
{
    Callback *callback = fake_copy(&(Callback){function, .argument = argument}, sizeof *callback);
    fake_clock_join(&callback->clock, clock);
    *(callbacks != NULL ? &last_callback->next : &callbacks) = callback;
    last_callback = callback;
}

void fake_refuse(CUresult status)
{
    if (caller.call != NULL && caller.call->status == CUDA_SUCCESS) {
        caller.call->status = status;
    }
}

bool fake_call_failed(void)
{
    return caller.call != NULL && caller.call->status != CUDA_SUCCESS;
}

bool fake_has_answered(CUresult status)
{
    bool is_about_arguments =
        status == CUDA_ERROR_INVALID_VALUE || status == CUDA_ERROR_NOT_FOUND ||
        status == CUDA_ERROR_INVALID_HANDLE || status == CUDA_ERROR_INVALID_IMAGE;
    bool goes_on = status == FAKE_GO_ON || (settings.is_trusting && is_about_arguments);
    fake_refuse(goes_on ? CUDA_SUCCESS : status);
    return !goes_on || fake_call_failed();
}

const FakeSite *fake_site(void)
{
    static const FakeSite of_a_test = {.function = "the test"};
    if (caller.call != NULL && caller.site == NULL) {
        caller.site = fake_site_of_call(caller.call->name, caller.call->caller);
    }
    return caller.call != NULL ? caller.site : &of_a_test;
}

void fake_report_misuse(CUresult status, FakeFinding *finding)
{
    finding->kind = "misuse";
    finding->parts[0] = (FakePart){"call", {.site = fake_site()}};
    fake_report(finding);
    fake_refuse(status);
}

static void report_call(CUresult status, const FakeObject *object, const char *format,
                        va_list arguments)
{
    FakeFinding finding = {0};
    fake_append(&finding.message, "%s: ", fake_site()->function);
    fake_append_list(&finding.message, format, arguments);
    if (object != NULL) {
        finding.parts[1] = (FakePart){"destroyed", {.site = object->ended_at}};
        finding.parts[2] = (FakePart){"made", {.site = object->made_at}};
    }
    fake_report_misuse(status, &finding);
}

void fake_misuse(CUresult status, const FakeObject *object, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report_call(status, object, format, arguments);
    va_end(arguments);
}

void fake_violation(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report_call(CUDA_ERROR_INVALID_HANDLE, NULL, format, arguments);
    va_end(arguments);
}

CUresult fake_not_modelled(const char *name)
{
    FAKE_LOCKED(fake_say_once("%s is not modelled, and gives CUDA_ERROR_NOT_SUPPORTED", name));
    return CUDA_ERROR_NOT_SUPPORTED;
}

void fake_use_per_thread_stream(const void *address)
{
    caller.per_thread_caller = address;
}

bool fake_null_is_per_thread(void)
{
    return caller.per_thread_caller != NULL;
}

static bool works_before_init(const char *name)
{
    return strncmp(name, "cuGetError", strlen("cuGetError")) == 0 ||
           strcmp(name, "cuDriverGetVersion") == 0 || strcmp(name, "cuInit") == 0;
}

/* Driver 580 lets a few more through, which its header does not promise. */
static bool serves_host_functions(const char *name)
{
    return strncmp(name, "cuGetError", strlen("cuGetError")) == 0 ||
           strcmp(name, "cuThreadExchangeStreamCaptureMode") == 0;
}

static bool is_captured_free(const FakeCall *call)
{
    return strcmp(call->name, "cuMemFreeAsync") == 0 && !fake_call_failed() &&
           fake_is_capturing((CUstream)call->arguments[1]);
}

static void admit(const FakeCall *call)
{
    FakeFunction *function = call->function;
    bool is_drivers = function->variants[0].version != 0;
    if (caller.is_in_callback) {
        fake_violation("called from the destructor of a user object");
    } else if (caller.is_in_host_function && is_drivers && !serves_host_functions(function->name)) {
        if (fake_machine.stands_in) {
            fake_misuse(CUDA_ERROR_NOT_PERMITTED, NULL, "called from a host function");
        }
        fake_refuse(CUDA_ERROR_NOT_PERMITTED);
    }
    fake_inject_failure(function);
    if (!is_initialized && is_drivers && !works_before_init(function->name)) {
        fake_refuse(CUDA_ERROR_NOT_INITIALIZED);
    }
    if (function->spoils_captures) {
        fake_spoil_captures();
    } else if (function->breaks_capture && !is_captured_free(call)) {
        fake_refuse_during_capture();
    }
}

bool fake_enter(FakeCall *call)
{
    const void *per_thread_caller = caller.per_thread_caller;
    call->name = call->function->name;
    call->caller = per_thread_caller != NULL ? per_thread_caller : call->caller;
    FakeInterceptor before = CUH_LOAD(&settings.before, CUH_ACQUIRE);
    call->status = before != NULL ? before(call) : CUDA_SUCCESS;
    call->is_skipped = call->status == FAKE_SKIP;
    call->status = call->is_skipped ? CUDA_SUCCESS : call->status;
    fake_lock();
    caller.call = call;
    caller.site = NULL;
    caller.per_thread_caller = per_thread_caller;
    call->function->calls++;
    settings.calls++;
    admit(call);
    if (fake_machine.note_call != NULL) {
        fake_machine.note_call(call);
    }
    call->status = call->function->cannot_fail ? CUDA_SUCCESS : call->status;
    return call->status == CUDA_SUCCESS;
}

CUresult fake_leave(FakeCall *call)
{
    FakeInterceptor after = settings.after;
    call->status = call->late_failure != CUDA_SUCCESS ? call->late_failure : call->status;
    caller.call = NULL;
    caller.per_thread_caller = NULL;
    fake_unlock();
    if (after != NULL) {
        (void)after(call);
    }
    return call->status;
}

int64_t fake_leave_library(FakeCall *call, int64_t success, bool fails_if_negative)
{
    int code = (int)fake_leave(call);
    return code == 0 ? success : fails_if_negative ? -abs(code) : code;
}

bool fake_should_act(void)
{
    return caller.call->status == CUDA_SUCCESS && !caller.call->is_skipped;
}

bool fake_should_act_despite_failure(void)
{
    caller.call->late_failure = caller.call->status;
    caller.call->status = CUDA_SUCCESS;
    return fake_should_act();
}

CUresult builtin_cuInit(unsigned int flags)
{
    is_initialized = is_initialized || flags == 0;
    return flags == 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

bool fake_is_trusting(void)
{
    return settings.is_trusting;
}

void fake_intercept(FakeInterceptor before, FakeInterceptor after)
{
    FAKE_LOCKED(CUH_STORE(&settings.before, before, CUH_RELEASE); settings.after = after);
}

void fake_trust_arguments(void)
{
    FAKE_LOCKED(settings.is_trusting = true);
}

void fake_hold_callbacks(bool held)
{
    FAKE_LOCKED(settings.callbacks_held = held);
}

size_t fake_call_count(const char *name)
{
    size_t count = 0;
    FAKE_LOCKED(count = name != NULL ? fake_function(name)->calls : settings.calls);
    return count;
}

void fake_set_memory(size_t bytes)
{
    FAKE_LOCKED(fake_machine.memory = bytes);
}

void fake_reset(void)
{
    fake_lock();
    fake_reset_captures();
    fake_finish_work_in(NULL);
    settings = (struct Settings){0};
    fake_machine.memory = H100_MEMORY;
    for (FakeFunction *const *function = fake_functions; *function != NULL; function++) {
        (*function)->calls = 0;
    }
    fake_reset_failures();
    fake_reset_loading();
    fake_reset_objects();
    fake_unlock();
}
/* Template revision 0.4.0 */
