#include "python_host.h"

#include "python_drain.h"
#include "runtime/ending.h"
#include "runtime/host.h"
#include "runtime/report.h"
#include "runtime/steps.h"
#include "runtime/tracking.h"
#include "runtime/weak.h"

#ifdef CUH_HAS_APIS
#include "runtime/api.h"
#endif

#include <stdio.h>
#ifndef Py_LIMITED_API
#include <frameobject.h>
#endif

typedef struct Message {
    const char *text;
    CUresult status;
    bool is_delivered;
} Message;

static PyObject *warning_category;

/* Where there is a GIL, that guards the category. */
#ifdef Py_GIL_DISABLED
static PyMutex category_mutex;
#define LOCK_CATEGORY() PyMutex_Lock(&category_mutex)
#define UNLOCK_CATEGORY() PyMutex_Unlock(&category_mutex)
#else
#define LOCK_CATEGORY() (void)0
#define UNLOCK_CATEGORY() (void)0
#endif

/* Python clears this flag as finalization begins. */
static bool is_alive(void)
{
    return Py_IsInitialized();
}

#ifdef Py_LIMITED_API

#define RUNNING_VERSION Py_Version

static PyThreadState *(*current_state)(void);

/* The limited API cannot ask whether a thread has the GIL, but every CPython exports this. */
static bool find_current_state(void)
{
    const char *name =
        Py_Version >= 0x030D0000 ? "PyThreadState_GetUnchecked" : "_PyThreadState_UncheckedGet";
    PyObject *ctypes = PyImport_ImportModule("ctypes");
    PyObject *library = ctypes != NULL ? PyObject_GetAttrString(ctypes, "pythonapi") : NULL;
    PyObject *function = library != NULL ? PyObject_GetAttrString(library, name) : NULL;
    PyObject *address =
        function != NULL ? PyObject_CallMethod(ctypes, "addressof", "O", function) : NULL;
    if (address != NULL) {
        current_state = *(PyThreadState * (**)(void)) PyLong_AsVoidPtr(address);
    }
    Py_XDECREF(address);
    Py_XDECREF(function);
    Py_XDECREF(library);
    Py_XDECREF(ctypes);
    PyErr_Clear();
    return current_state != NULL;
}

#else

#define RUNNING_VERSION PY_VERSION_HEX
#define find_current_state() true
#if PY_VERSION_HEX < 0x030D0000
#define current_state _PyThreadState_UncheckedGet
#else
#define current_state PyThreadState_GetUnchecked
#endif

#endif

/* Before 3.12 the state is that of whichever thread holds the GIL. */
static bool holds_gil(void)
{
    PyThreadState *state = current_state();
    return state != NULL &&
           (RUNNING_VERSION >= 0x030C0000 || state == PyGILState_GetThisThreadState());
}

/*
 * Python ends a daemon thread that wants the GIL during finalization. Unwinding it through a
 * handle's destructor would abort the process, so it waits for the exit instead. Windows ends
 * a thread without unwinding it.
 */
#ifdef _WIN32
#define BEGIN_TAKING_GIL() (void)0
#define END_TAKING_GIL() (void)0
#else
#define BEGIN_TAKING_GIL() pthread_cleanup_push(wait_for_exit, NULL)
#define END_TAKING_GIL() pthread_cleanup_pop(0)

static void wait_for_exit(void *unused)
{
    (void)unused;
    for (;;) {
        pause();
    }
}
#endif

static void *unlock(void)
{
    return holds_gil() ? PyEval_SaveThread() : NULL;
}

static void relock(void *token)
{
    BEGIN_TAKING_GIL();
    PyEval_RestoreThread(token);
    END_TAKING_GIL();
}

/* Handles die while exceptions are in flight, so the function runs with that one set aside. */
static void run_locked(void (*function)(void *), void *argument)
{
    BEGIN_TAKING_GIL();
    PyGILState_STATE state = PyGILState_Ensure();
    PyObject *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    function(argument);
    if (PyErr_Occurred()) {
        PyErr_WriteUnraisable(NULL);
    }
    PyErr_Restore(type, value, traceback);
    PyGILState_Release(state);
    END_TAKING_GIL();
}

static void hold_locked(void *object)
{
    Py_INCREF((PyObject *)object);
}

static void hold(void *object)
{
    if (holds_gil()) {
        hold_locked(object);
    } else {
        run_locked(hold_locked, object);
    }
}

static void drop_locked(void *object)
{
    Py_DECREF((PyObject *)object);
}

/* Only the last reference runs code. Without a GIL, any one may turn out to be the last. */
static bool drop_runs_nothing(PyObject *object)
{
#ifdef Py_GIL_DISABLED
    (void)object;
    return false;
#else
    return holds_gil() && Py_REFCNT(object) > 1;
#endif
}

static void drop(void *object)
{
    if (drop_runs_nothing(object)) {
        drop_locked(object);
    } else {
        run_locked(drop_locked, object);
    }
}

/* A warning that a filter turns into an error is left set, for the unraisable hook. */
static void warn_locked(void *argument)
{
    Message *message = argument;
    LOCK_CATEGORY();
    PyObject *category = Py_XNewRef(warning_category);
    UNLOCK_CATEGORY();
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

#ifdef CUH_HAS_APIS
typedef struct Choice {
    const char *module;
    const char *function;
    void *address;
} Choice;

/* Only a module that is imported already can have made an object. */
static void choose_copy_locked(void *argument)
{
    Choice *choice = argument;
    PyObject *module = PyMapping_GetItemString(PyImport_GetModuleDict(), choice->module);
    PyObject *functions = module != NULL ? PyObject_GetAttrString(module, "__pyx_capi__") : NULL;
    PyObject *capsule =
        functions != NULL ? PyMapping_GetItemString(functions, choice->function) : NULL;
    if (capsule != NULL) {
        choice->address = PyCapsule_GetPointer(capsule, PyCapsule_GetName(capsule));
    }
    Py_XDECREF(capsule);
    Py_XDECREF(functions);
    Py_XDECREF(module);
    PyErr_Clear();
}

/* A function of cuda.bindings forwards to the copy that cuda.bindings loaded. */
static cuh_Function choose_copy(const char *cython_module, const char *function)
{
    Choice choice = {cython_module, function, NULL};
    cuh_host_run(choose_copy_locked, &choice);
    return (cuh_Function)(uintptr_t)choice.address;
}
#endif

typedef struct Line {
    char *text;
    size_t size;
} Line;

static void describe_caller_locked(void *argument)
{
    const Line *line = argument;
    PyFrameObject *frame = PyEval_GetFrame();
    if (frame != NULL) {
        PyObject *code = (PyObject *)PyFrame_GetCode(frame);
        PyObject *name = PyObject_GetAttrString(code, "co_filename");
        const char *file = name != NULL ? PyUnicode_AsUTF8AndSize(name, NULL) : NULL;
        snprintf(line->text, line->size, "%s:%d", file != NULL ? file : "?",
                 PyFrame_GetLineNumber(frame));
        Py_XDECREF(name);
        Py_DECREF(code);
        PyErr_Clear();
    }
}

static void describe_caller(char *text, size_t size)
{
    cuh_host_run(describe_caller_locked, &(Line){text, size});
}

const void *cuh_python_weak_functions(void)
{
    static cuh_Box *(*const functions[])(cuh_Box *) = {cuh_weak_new, cuh_weak_lock};
    return functions;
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
        .schedule_drain = cuh_python_schedule_drain,
        .is_alive = is_alive,
        .run_locked = run_locked,
    };
    if (!find_current_state()) {
        return CUDA_ERROR_NOT_SUPPORTED;
    }
    CUresult status = cuh_host() != NULL ? CUDA_SUCCESS : cuh_set_host(&host);
    if (status == CUDA_SUCCESS) {
        cuh_LockProbe probe = (cuh_LockProbe)current_state;
        CUH_STORE(&cuh_host_lock_probe, probe, CUH_RELEASE);
#ifdef CUH_HAS_APIS
        CUH_STORE(&cuh_library_chooser, choose_copy, CUH_RELEASE);
#endif
        CUH_STORE(&cuh_tracking_describe_caller, describe_caller, CUH_RELEASE);
        CUH_STORE(&cuh_ending_work_may_need_host, true, CUH_RELAXED);
        cuh_python_install_drain();
    }
    return status;
}

static void set_category_locked(void *category)
{
    LOCK_CATEGORY();
    PyObject *previous = warning_category;
    warning_category = category != Py_None ? Py_XNewRef((PyObject *)category) : NULL;
    UNLOCK_CATEGORY();
    Py_XDECREF(previous);
}

void cuh_python_set_category(PyObject *category)
{
    cuh_host_run(set_category_locked, category);
}

static void add_note_locked(void *argument)
{
    Message *message = argument;
    PyObject *type, *handled, *traceback;
    PyErr_GetExcInfo(&type, &handled, &traceback);
    Py_XDECREF(type);
    Py_XDECREF(traceback);
    /* None, and any exception before Python 3.11, has no add_note. */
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
