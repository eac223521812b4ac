/* The operating-system calls on Linux. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#include "os.h"

#ifndef _WIN32

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <execinfo.h>
#endif

static pthread_once_t exit_keys_once = PTHREAD_ONCE_INIT;
static pthread_key_t exit_keys[CUH_EXIT_SLOTS];
static bool has_exit_keys;
static void (*exit_handlers[CUH_EXIT_SLOTS])(void *);

void cuh_signal_wait(cuh_Signal *signal, cuh_Mutex *mutex)
{
    pthread_cond_wait(signal, mutex);
}

void cuh_signal_wake_all(cuh_Signal *signal)
{
    pthread_cond_broadcast(signal);
}

void cuh_os_sleep(unsigned milliseconds)
{
    nanosleep(&(struct timespec){milliseconds / 1000, milliseconds % 1000 * 1000000L}, NULL);
}

void cuh_os_after_fork(void (*handler)(void))
{
    pthread_atfork(NULL, NULL, handler);
}

static void exit_cache(void *argument)
{
    CUH_LOAD(&exit_handlers[CUH_EXIT_OF_CACHE], CUH_RELAXED)(argument);
}

static void exit_ties(void *argument)
{
    CUH_LOAD(&exit_handlers[CUH_EXIT_OF_TIES], CUH_RELAXED)(argument);
}

static void create_exit_keys(void)
{
    has_exit_keys = pthread_key_create(&exit_keys[CUH_EXIT_OF_CACHE], exit_cache) == 0 &&
                    pthread_key_create(&exit_keys[CUH_EXIT_OF_TIES], exit_ties) == 0;
}

bool cuh_os_at_thread_exit(cuh_ExitSlot slot, void (*handler)(void *), void *argument)
{
    CUH_STORE(&exit_handlers[slot], handler, CUH_RELAXED);
    pthread_once(&exit_keys_once, create_exit_keys);
    return has_exit_keys && pthread_setspecific(exit_keys[slot], argument) == 0;
}

/* No system that we run on looks at what a detached thread gives. */
bool cuh_os_start_thread(void (*function)(void *), void *argument)
{
    sigset_t every_signal;
    sigset_t earlier;
    sigfillset(&every_signal);
    pthread_sigmask(SIG_SETMASK, &every_signal, &earlier);
    pthread_t thread;
    bool has_started =
        pthread_create(&thread, NULL, (void *(*)(void *))(cuh_Function)function, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &earlier, NULL);
    return has_started && pthread_detach(thread) == 0;
}

const char *cuh_os_trusted_environment(const char *name)
{
    const char *value = secure_getenv(name);
    return value != NULL && value[0] != '\0' ? value : NULL;
}

void *cuh_os_open_library(const char *file, bool is_systems, char *why, size_t why_size)
{
    (void)is_systems;
    void *library = dlopen(file, RTLD_NOW | RTLD_LOCAL);
    if (library == NULL) {
        const char *reason = dlerror();
        snprintf(why, why_size, "%s", reason != NULL ? reason : file);
    }
    return library;
}

void *cuh_os_find_open_library(const char *file)
{
    return dlopen(file, RTLD_LAZY | RTLD_NOLOAD);
}

typedef struct Search {
    const char *name;
    size_t name_length;
    size_t to_skip;
    char path[4096];
} Search;

static int match_library(struct dl_phdr_info *info, size_t size, void *data)
{
    (void)size;
    Search *search = data;
    const char *slash = strrchr(info->dlpi_name, '/');
    const char *file = slash != NULL ? slash + 1 : info->dlpi_name;
    bool is_named =
        search->name_length == 0 || (strncmp(file, search->name, search->name_length) == 0 &&
                                     strchr(".-", file[search->name_length]) != NULL);
    if (!is_named || search->to_skip-- > 0) {
        return 0;
    }
    snprintf(search->path, sizeof search->path, "%s", info->dlpi_name);
    return 1;
}

/* The library is opened after the walk, since opening one during it can deadlock the loader. */
bool cuh_os_find_nth_open_library(void **library, const char *name, size_t name_length, size_t n)
{
    Search search = {.name = name, .name_length = name_length, .to_skip = n};
    bool exists = dl_iterate_phdr(match_library, &search) != 0;
    *library = exists ? cuh_os_find_open_library(search.path) : NULL;
    return exists;
}

cuh_Function cuh_os_find_function(void *library, const char *name)
{
    return (cuh_Function)(uintptr_t)dlsym(library != NULL ? library : RTLD_DEFAULT, name);
}

/* Libraries come in the order in which the loader searched them for the stub's target. */
cuh_Function cuh_os_behind_stub(cuh_Function function)
{
#ifdef __GLIBC__
    Dl_info info;
    const ElfW(Sym) *symbol = NULL;
    bool is_stub =
        dladdr1((void *)(uintptr_t)function, &info, (void **)&symbol, RTLD_DL_SYMENT) != 0 &&
        symbol != NULL && symbol->st_shndx == SHN_UNDEF;
    void *library = NULL;
    for (size_t n = 1; is_stub && cuh_os_find_nth_open_library(&library, "", 0, n); n++) {
        cuh_Function found = library != NULL ? cuh_os_find_function(library, info.dli_sname) : NULL;
        if (found != NULL) {
            return found;
        }
    }
#endif
    return function;
}

void cuh_os_file_of(cuh_Function function, char *path, size_t size)
{
    Dl_info info;
    if (dladdr((void *)(uintptr_t)function, &info) != 0) {
        snprintf(path, size, "%s", info.dli_fname);
    }
}

size_t cuh_os_capture_stack(void **frames, size_t capacity)
{
#ifdef __GLIBC__
    return (size_t)backtrace(frames, (int)capacity);
#else
    (void)frames, (void)capacity;
    return 0;
#endif
}

void cuh_os_describe_code(void *address, char *text, size_t size)
{
    Dl_info info = {.dli_fname = "?"};
    (void)dladdr(address, &info);
    /* A program that is not position-independent has its addresses in its file as they are. */
    const ElfW(Ehdr) *file = info.dli_fbase;
    uintptr_t base = file != NULL && file->e_type != ET_EXEC ? (uintptr_t)file : 0;
    /* One byte back from a return address is within the call itself. */
    size_t offset = (uintptr_t)address - base - 1;
    snprintf(text, size, "%s+0x%zx%s%s", info.dli_fname, offset, info.dli_sname != NULL ? " " : "",
             info.dli_sname != NULL ? info.dli_sname : "");
}

void cuh_os_pin_layer(void)
{
    Dl_info info;
    if (dladdr((void *)(uintptr_t)cuh_os_pin_layer, &info) != 0) {
        /* This fails, harmlessly, where the layer is part of the program itself. */
        (void)dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
    }
}

int cuh_os_close(int descriptor)
{
    return close(descriptor) == 0 ? 0 : errno;
}

int cuh_os_duplicate(int descriptor)
{
    return fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
}

#endif
