/* Everything that the layer asks of the operating system. */
#ifndef CUH_OS_H
#define CUH_OS_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#pragma GCC visibility push(hidden)

/* All zeros is an unlocked mutex and an idle signal, which is how a forked child resets them. */
typedef struct cuh_Mutex {
    pthread_mutex_t native;
} cuh_Mutex;

typedef struct cuh_Signal {
    pthread_cond_t native;
} cuh_Signal;

/* Never zero, and unique among the threads that are alive. */
static inline uintptr_t cuh_os_thread(void)
{
#if __GNUC__ >= 11 || (defined(__clang__) && __clang_major__ >= 14)
    return (uintptr_t)__builtin_thread_pointer();
#else
    return (uintptr_t)pthread_self();
#endif
}

/* A waiter sleeps in the kernel. One that spins can starve a holder of lower priority. */
static inline void cuh_mutex_lock(cuh_Mutex *mutex)
{
    pthread_mutex_lock(&mutex->native);
}

static inline bool cuh_mutex_try_lock(cuh_Mutex *mutex)
{
    return pthread_mutex_trylock(&mutex->native) == 0;
}

static inline void cuh_mutex_unlock(cuh_Mutex *mutex)
{
    pthread_mutex_unlock(&mutex->native);
}

void cuh_signal_wait(cuh_Signal *signal, cuh_Mutex *mutex);
void cuh_signal_wake_all(cuh_Signal *signal);

/* Runs `handler` in every forked child, in the order of registration. */
void cuh_os_after_fork(void (*handler)(void));

/* Runs `handler` when the calling thread exits. A thread has one; false if it cannot be set. */
bool cuh_os_at_thread_exit(void (*handler)(void));

/* Null where the variable is unset or empty, or the program is setuid. */
const char *cuh_os_trusted_environment(const char *name);

typedef void (*cuh_Function)(void);

/* Libraries are never closed. On failure `why`, if given, has the reason. */
void *cuh_os_open_library(const char *file, char *why, size_t why_size);
void *cuh_os_find_open_library(const char *file);

/* The nth loaded library, from zero, whose file name starts like `name`. False past the last. */
bool cuh_os_find_nth_open_library(void **library, const char *name, size_t name_length, size_t n);

/* A null `library` means the program and what it links. */
cuh_Function cuh_os_find_function(void *library, const char *name);
const char *cuh_os_file_of(cuh_Function function);

/* Keeps this code mapped after dlclose, since threads and the driver will call back into it. */
void cuh_os_pin_layer(void);

/* Zero, or the errno. */
int cuh_os_close(int descriptor);
void cuh_os_write_error_line(const char *text);

#pragma GCC visibility pop

#endif
