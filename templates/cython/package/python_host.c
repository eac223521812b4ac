#include "python_host.h"

#include "runtime/host.h"
#include "runtime/library.h"
#include "runtime/report.h"
#include "runtime/steps.h"

#include <pthread.h>
#include <unistd.h>

typedef struct Message {
    const char *text;
    CUresult status;
    bool is_delivered;
} Message;

/* Guarded by the GIL. */
static PyObject *warning_category;

/* Python clears this flag as finalization begins. */
static bool is_alive(void)
{
    return Py_IsInitialized();
}

#if PY_VERSION_HEX < 0x030D0000
#define PyThreadState_GetUnchecked _PyThreadState_UncheckedGet
#endif

/* Before 3.12 the state is that of whichever thread holds the GIL. */
static bool holds_gil(void)
{
    PyThreadState *state = PyThreadState_GetUnchecked();
    return state != NULL &&
           (PY_VERSION_HEX >= 0x030C0000 || state == PyGILState_GetThisThreadState());
}

/*
 * Python ends a daemon thread that wants the GIL during finalization. Unwinding it through a
 * handle's destructor would abort the process, so it waits for the exit instead.
 */
static void wait_for_exit(void *unused)
{
    (void)unused;
    for (;;) {
        pause();
    }
}

static void *unlock(void)
{
    return holds_gil() ? PyEval_SaveThread() : NULL;
}

static void relock(void *token)
{
    pthread_cleanup_push(wait_for_exit, NULL);
    PyEval_RestoreThread(token);
    pthread_cleanup_pop(0);
}

/* Handles die while exceptions are in flight, so the function runs with that one set aside. */
static void run_locked(void (*function)(void *), void *argument)
{
    pthread_cleanup_push(wait_for_exit, NULL);
    PyGILState_STATE state = PyGILState_Ensure();
    PyObject *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    function(argument);
    if (PyErr_Occurred()) {
        PyErr_WriteUnraisable(NULL);
    }
    PyErr_Restore(type, value, traceback);
    PyGILState_Release(state);
    pthread_cleanup_pop(0);
}

static void hold_locked(void *object)
{
    Py_INCREF((PyObject *)object);
}

static void hold(void *object)
{
    run_locked(hold_locked, object);
}

static void drop_locked(void *object)
{
    Py_DECREF((PyObject *)object);
}

static void drop(void *object)
{
    run_locked(drop_locked, object);
}

/* A warning that a filter turns into an error is left set, for the unraisable hook. */
static void warn_locked(void *argument)
{
    Message *message = argument;
    PyObject *category = Py_XNewRef(warning_category);
    if (category != NULL) {
        PyErr_WarnFormat(category, 1, "%s", message->text);
        Py_DECREF(category);
        message->is_delivered = true;
    }
}

static void report(const char *text, CUresult status)
{
    Message message = {text, status, false};
    cuh_host_run(warn_locked, &message);
    if (!message.is_delivered) {
        cuh_report_to_stderr(text, status);
    }
}

#ifdef CUH_HAS_DEFERRED
static int drain(void *unused)
{
    (void)unused;
    cuh_deferred_drain();
    return 0;
}

static bool schedule_drain(void)
{
    return Py_AddPendingCall(drain, NULL) == 0;
}
#endif

typedef struct Choice {
    const cuh_Library *library;
    void *destroy;
} Choice;

/* Only a module that is imported already can have made an object. */
static void choose_copy_locked(void *argument)
{
    Choice *choice = argument;
    PyObject *module =
        PyMapping_GetItemString(PyImport_GetModuleDict(), choice->library->cython_module);
    PyObject *functions = module != NULL ? PyObject_GetAttrString(module, "__pyx_capi__") : NULL;
    PyObject *capsule =
        functions != NULL ? PyMapping_GetItemString(functions, choice->library->symbols[0]) : NULL;
    if (capsule != NULL) {
        choice->destroy = PyCapsule_GetPointer(capsule, PyCapsule_GetName(capsule));
    }
    Py_XDECREF(capsule);
    Py_XDECREF(functions);
    Py_XDECREF(module);
    PyErr_Clear();
}

/* The destroy function of cuda.bindings forwards to the copy that cuda.bindings loaded. */
static cuh_Function choose_copy(const cuh_Library *library)
{
    Choice choice = {library, NULL};
    if (library->cython_module != NULL) {
        cuh_host_run(choose_copy_locked, &choice);
    }
    return (cuh_Function)(uintptr_t)choice.destroy;
}

CUresult cuh_python_install_host(void)
{
    const cuh_Host host = {
        .size = sizeof host,
        .hold = hold,
        .drop = drop,
        .unlock = unlock,
        .relock = relock,
        .report = report,
#ifdef CUH_HAS_DEFERRED
        .schedule_drain = schedule_drain,
#endif
        .is_alive = is_alive,
        .run_locked = run_locked,
    };
    CUresult status = cuh_host() != NULL ? CUDA_SUCCESS : cuh_set_host(&host);
    if (status == CUDA_SUCCESS) {
        cuh_LockProbe probe = (cuh_LockProbe)PyThreadState_GetUnchecked;
        CUH_STORE(&cuh_host_lock_probe, probe, CUH_RELEASE);
        CUH_STORE(&cuh_library_chooser, choose_copy, CUH_RELEASE);
    }
    return status;
}

static void set_category_locked(void *category)
{
    PyObject *previous = warning_category;
    warning_category = category != Py_None ? Py_XNewRef((PyObject *)category) : NULL;
    Py_XDECREF(previous);
}

void cuh_python_set_category(PyObject *category)
{
    cuh_host_run(set_category_locked, category);
}

static void add_note_locked(void *argument)
{
    Message *message = argument;
    PyObject *handled = PyErr_GetHandledException();
    if (handled != NULL) {
        PyObject *result = PyObject_CallMethod(handled, "add_note", "s", message->text);
        message->is_delivered = result != NULL;
        Py_XDECREF(result);
        Py_DECREF(handled);
        PyErr_Clear();
    }
}

void cuh_python_note_rollback(const char *operation, CUresult status, const char *detail)
{
    if (!cuh_report_is_due(status)) {
        return;
    }
    char text[CUH_REPORT_SIZE];
    cuh_report_format(text, operation, NULL, status, detail);

    Message message = {text, status, false};
    cuh_host_run(add_note_locked, &message);
    if (!message.is_delivered) {
        report(text, status);
    }
}

void cuh_python_describe(char *text, size_t size, CUresult status)
{
    cuh_describe_status(text, size, status);
}
