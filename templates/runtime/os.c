#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#include "os.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define SPINS_BEFORE_SLEEPING 4000

static pthread_once_t exit_key_once = PTHREAD_ONCE_INIT;
static pthread_key_t exit_key;
static bool has_exit_key;

void cuh_lock_contended(cuh_Lock *lock)
{
    do {
        for (int spins = 0; __atomic_load_n(&lock->is_held, __ATOMIC_RELAXED); spins++) {
            if (spins == SPINS_BEFORE_SLEEPING) {
                nanosleep(&(struct timespec){.tv_nsec = 1000}, NULL);
                spins = 0;
            }
        }
    } while (__atomic_exchange_n(&lock->is_held, true, __ATOMIC_ACQUIRE));
}

void cuh_mutex_lock(cuh_Mutex *mutex)
{
    pthread_mutex_lock(&mutex->native);
}

void cuh_mutex_unlock(cuh_Mutex *mutex)
{
    pthread_mutex_unlock(&mutex->native);
}

void cuh_signal_wait(cuh_Signal *signal, cuh_Mutex *mutex)
{
    pthread_cond_wait(&signal->native, &mutex->native);
}

void cuh_signal_wake_all(cuh_Signal *signal)
{
    pthread_cond_broadcast(&signal->native);
}

void cuh_os_after_fork(void (*handler)(void))
{
    pthread_atfork(NULL, NULL, handler);
}

static void run_exit_handler(void *handler)
{
    ((cuh_Function)(uintptr_t)handler)();
}

static void create_exit_key(void)
{
    has_exit_key = pthread_key_create(&exit_key, run_exit_handler) == 0;
}

bool cuh_os_at_thread_exit(void (*handler)(void))
{
    pthread_once(&exit_key_once, create_exit_key);
    return has_exit_key && pthread_setspecific(exit_key, (void *)(uintptr_t)handler) == 0;
}

const char *cuh_os_trusted_environment(const char *name)
{
    const char *value = secure_getenv(name);
    return value != NULL && value[0] != '\0' ? value : NULL;
}

void *cuh_os_open_library(const char *file, char *why, size_t why_size)
{
    void *library = dlopen(file, RTLD_NOW | RTLD_LOCAL);
    if (library == NULL && why != NULL) {
        const char *reason = dlerror();
        snprintf(why, why_size, "%s", reason != NULL ? reason : file);
    }
    return library;
}

void *cuh_os_find_open_library(const char *file)
{
    return dlopen(file, RTLD_LAZY | RTLD_NOLOAD);
}

cuh_Function cuh_os_find_function(void *library, const char *name)
{
    return (cuh_Function)(uintptr_t)dlsym(library != NULL ? library : RTLD_DEFAULT, name);
}

const char *cuh_os_file_of(cuh_Function function)
{
    Dl_info info;
    return dladdr((void *)(uintptr_t)function, &info) != 0 ? info.dli_fname : NULL;
}

void cuh_os_pin_layer(void)
{
    const char *file = cuh_os_file_of(cuh_os_pin_layer);
    if (file != NULL) {
        /* This fails, harmlessly, where the layer is part of the program itself. */
        (void)dlopen(file, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
    }
}

int cuh_os_close(int descriptor)
{
    return close(descriptor) == 0 ? 0 : errno;
}

void cuh_os_write_error_line(const char *text)
{
    fprintf(stderr, "cuhandle: %s\n", text);
    fflush(stderr);
}
