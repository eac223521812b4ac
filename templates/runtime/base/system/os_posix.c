/* The operating-system calls on Linux. */
#include "os.h"

#ifndef _WIN32

#include <dlfcn.h>
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/*
 * A header hides these unless _GNU_SOURCE came before the first of them, which a precompiled header
 * or a unity build prevents. They are the same in glibc and musl.
 */
typedef struct OsSymbol {
    const char *file;
    void *base;
    const char *name;
    void *address;
} OsSymbol;

typedef struct OsLibrary {
    uintptr_t base;
    const char *file;
} OsLibrary;

typedef struct OsSignals {
    unsigned long bits[16];
} OsSignals;

enum {
    OS_SIG_SETMASK = 2,
    OS_F_DUPFD_CLOEXEC = 1030,
    OS_RTLD_DL_SYMENT = 1
};

int os_backtrace(void **frames, int capacity) CUH_SYMBOL("backtrace");
int os_dl_iterate_phdr(int (*visit)(OsLibrary *, size_t, void *), void *data)
    CUH_SYMBOL("dl_iterate_phdr");
int os_dladdr(const void *address, OsSymbol *found) CUH_SYMBOL("dladdr");
int os_dladdr1(const void *address, OsSymbol *found, void *more, int what) CUH_SYMBOL("dladdr1");
int os_nanosleep(const struct timespec *time, struct timespec *left) CUH_SYMBOL("nanosleep");
int os_pthread_sigmask(int how, const OsSignals *set, OsSignals *earlier)
    CUH_SYMBOL("pthread_sigmask");
char *os_secure_getenv(const char *name) CUH_SYMBOL("secure_getenv");
int os_sigfillset(OsSignals *set) CUH_SYMBOL("sigfillset");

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
    os_nanosleep(&(struct timespec){milliseconds / 1000, milliseconds % 1000 * 1000000L}, NULL);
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
    OsSignals every_signal;
    OsSignals earlier;
    os_sigfillset(&every_signal);
    os_pthread_sigmask(OS_SIG_SETMASK, &every_signal, &earlier);
    pthread_t thread;
    bool has_started =
        pthread_create(&thread, NULL, (void *(*)(void *))(cuh_Function)function, argument) == 0;
    os_pthread_sigmask(OS_SIG_SETMASK, &earlier, NULL);
    return has_started && pthread_detach(thread) == 0;
}

const char *cuh_os_trusted_environment(const char *name)
{
    const char *value = os_secure_getenv(name);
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

static int match_library(OsLibrary *info, size_t size, void *data)
{
    (void)size;
    Search *search = data;
    const char *slash = strrchr(info->file, '/');
    const char *file = slash != NULL ? slash + 1 : info->file;
    bool is_named =
        search->name_length == 0 || (strncmp(file, search->name, search->name_length) == 0 &&
                                     strchr(".-", file[search->name_length]) != NULL);
    if (!is_named || search->to_skip-- > 0) {
        return 0;
    }
    snprintf(search->path, sizeof search->path, "%s", info->file);
    return 1;
}

/* The library is opened after the walk, since opening one during it can deadlock the loader. */
bool cuh_os_find_nth_open_library(void **library, const char *name, size_t name_length, size_t n)
{
    Search search = {.name = name, .name_length = name_length, .to_skip = n};
    bool exists = os_dl_iterate_phdr(match_library, &search) != 0;
    *library = exists ? cuh_os_find_open_library(search.path) : NULL;
    return exists;
}

cuh_Function cuh_os_find_function(void *library, const char *name)
{
    return (cuh_Function)(uintptr_t)dlsym(library, name);
}

/* Libraries come in the order in which the loader searched them for the stub's target. */
cuh_Function cuh_os_behind_stub(cuh_Function function)
{
#ifdef __GLIBC__
    OsSymbol info;
    const Elf64_Sym *symbol = NULL;
    bool is_stub =
        os_dladdr1((void *)(uintptr_t)function, &info, &symbol, OS_RTLD_DL_SYMENT) != 0 &&
        symbol != NULL && symbol->st_shndx == SHN_UNDEF;
    void *library = NULL;
    for (size_t n = 1; is_stub && cuh_os_find_nth_open_library(&library, "", 0, n); n++) {
        cuh_Function found = library != NULL ? cuh_os_find_function(library, info.name) : NULL;
        if (found != NULL) {
            return found;
        }
    }
#endif
    return function;
}

void cuh_os_file_of(cuh_Function function, char *path, size_t size)
{
    OsSymbol info;
    if (os_dladdr((void *)(uintptr_t)function, &info) != 0) {
        snprintf(path, size, "%s", info.file);
    }
}

size_t cuh_os_capture_stack(void **frames, size_t capacity)
{
#ifdef __GLIBC__
    return (size_t)os_backtrace(frames, (int)capacity);
#else
    (void)frames, (void)capacity;
    return 0;
#endif
}

void cuh_os_describe_code(void *address, char *text, size_t size)
{
    OsSymbol info = {.file = "?"};
    (void)os_dladdr(address, &info);
    /* A program that is not position-independent has its addresses in its file as they are. */
    const Elf64_Ehdr *file = info.base;
    uintptr_t base = file != NULL && file->e_type != ET_EXEC ? (uintptr_t)file : 0;
    /* One byte back from a return address is within the call itself. */
    size_t offset = (uintptr_t)address - base - 1;
    snprintf(text, size, "%s+0x%zx%s%s", info.file, offset, info.name != NULL ? " " : "",
             info.name != NULL ? info.name : "");
}

void cuh_os_pin_layer(void)
{
    OsSymbol info;
    if (os_dladdr((void *)(uintptr_t)cuh_os_pin_layer, &info) != 0) {
        /* This fails, harmlessly, where the layer is part of the program itself. */
        (void)dlopen(info.file, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
    }
}

int cuh_os_close(int descriptor)
{
    return close(descriptor) == 0 ? 0 : errno;
}

int cuh_os_duplicate(int descriptor)
{
    return fcntl(descriptor, OS_F_DUPFD_CLOEXEC, 0);
}

#endif
