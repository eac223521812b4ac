/* Everything that the layer asks of the operating system. */
#ifndef CUH_OS_H
#define CUH_OS_H

#include "settings.h"

#include <cuhandle_compiler.h>

#ifndef _WIN32
#include <pthread.h>
#endif

CUH_BEGIN_HIDDEN

#ifdef _WIN32

#define CUH_OS_HAS_DESCRIPTORS false

/* Windows' own lock and condition are one pointer each. This spares every file windows.h. */
typedef struct cuh_Mutex {
    void *native;
} cuh_Mutex;

typedef struct cuh_Signal {
    void *native;
} cuh_Signal;

uintptr_t cuh_os_thread(void);
void cuh_mutex_lock(cuh_Mutex *mutex);
bool cuh_mutex_try_lock(cuh_Mutex *mutex);
void cuh_mutex_unlock(cuh_Mutex *mutex);

/* False under the loader's lock and while the process ends, when the driver could deadlock. */
bool cuh_os_may_call_driver(void);

/* True once an ending process has lost its other threads. */
bool cuh_os_is_exiting(void);

#else

#define CUH_OS_HAS_DESCRIPTORS true

/* In glibc and musl all zeros is an unlocked mutex and an idle signal, as it is on Windows. */
typedef pthread_mutex_t cuh_Mutex;
typedef pthread_cond_t cuh_Signal;

/* Never zero, and unique among the threads that are alive. */
static inline uintptr_t cuh_os_thread(void)
{
#ifdef CUH_THREAD_POINTER
    return (uintptr_t)CUH_THREAD_POINTER();
#else
    return (uintptr_t)pthread_self();
#endif
}

static inline bool cuh_os_may_call_driver(void)
{
    return true;
}

static inline bool cuh_os_is_exiting(void)
{
    return false;
}

static inline void cuh_mutex_lock(cuh_Mutex *mutex)
{
    pthread_mutex_lock(mutex);
}

static inline bool cuh_mutex_try_lock(cuh_Mutex *mutex)
{
    return pthread_mutex_trylock(mutex) == 0;
}

static inline void cuh_mutex_unlock(cuh_Mutex *mutex)
{
    pthread_mutex_unlock(mutex);
}

#endif

/* It may return without a waking, so call it in a loop. Both need the mutex. */
void cuh_signal_wait(cuh_Signal *signal, cuh_Mutex *mutex);
void cuh_signal_wake_all(cuh_Signal *signal);

void cuh_os_sleep(unsigned milliseconds);

/* Runs `handler` in every forked child. */
void cuh_os_after_fork(void (*handler)(void));

typedef enum cuh_ExitSlot {
    CUH_EXIT_OF_CACHE,
    CUH_EXIT_OF_TIES,
    CUH_EXIT_SLOTS
} cuh_ExitSlot;

/*
 * Runs `handler` on `argument`, unless that is null, when the calling thread exits. A later call
 * for the slot replaces the argument, and must name the same handler. False if it cannot be set.
 */
bool cuh_os_at_thread_exit(cuh_ExitSlot slot, void (*handler)(void *), void *argument);

/* Starts a thread that takes no signals, and that nobody joins. */
bool cuh_os_start_thread(void (*function)(void *), void *argument);

/* Null where the variable is unset or empty, or the program is setuid. Paths are in UTF-8. */
const char *cuh_os_trusted_environment(const char *name);

typedef void (*cuh_Function)(void);

/* Libraries are never closed. `why` explains a failure. */
void *cuh_os_open_library(const char *file, bool is_systems, char *why, size_t why_size);
void *cuh_os_find_open_library(const char *file);

/* The nth loaded library, from zero, whose file is `name` and then a dot or a dash. False past the
 * last. */
bool cuh_os_find_nth_open_library(void **library, const char *name, size_t name_length, size_t n);

/* A null `library` means the program and what it links. */
cuh_Function cuh_os_find_function(void *library, const char *name);

/* A program that is not position-independent has a stub for each function that it takes the address
 * of. */
cuh_Function cuh_os_behind_stub(cuh_Function function);

/* Leaves `path` as it is where the file is unknown. */
void cuh_os_file_of(cuh_Function function, char *path, size_t size);

/* Gives the count of return addresses, innermost first. It is zero where the system cannot tell. */
size_t cuh_os_capture_stack(void **frames, size_t capacity);

/* Writes the file and the offset in it, as addr2line takes them, and any exported name. */
void cuh_os_describe_code(void *address, char *text, size_t size);

/* Keeps this code mapped after dlclose, since threads and the driver will call back into it. */
void cuh_os_pin_layer(void);

/* Zero, or the errno. */
int cuh_os_close(int descriptor);

/* A second descriptor for the same file, or -1. */
int cuh_os_duplicate(int descriptor);

CUH_END_HIDDEN

#endif
