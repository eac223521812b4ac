#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#include "system.h"

#include <stdlib.h>

static char within_this_library;

#ifdef _WIN32

#include <windows.h>

void fake_system_name_self_in(const char *variable)
{
    HMODULE self = NULL;
    wchar_t path[MAX_PATH];
    wchar_t name[MAX_PATH];
    if (!GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, &within_this_library, &self) ||
        GetModuleFileNameW(self, path, MAX_PATH) == 0 ||
        MultiByteToWideChar(CP_UTF8, 0, variable, -1, name, MAX_PATH) == 0) {
        abort();
    }
    _wputenv_s(name, path);
}

void *fake_system_map(size_t size)
{
    return VirtualAlloc(NULL, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void fake_system_unmap(void *memory, size_t size)
{
    (void)size;
    VirtualFree(memory, 0, MEM_RELEASE);
}

void fake_system_around_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void))
{
    (void)before, (void)in_parent, (void)in_child;
}

#else

#include <dlfcn.h>
#include <pthread.h>
#include <sys/mman.h>

void fake_system_name_self_in(const char *variable)
{
    Dl_info info;
    if (dladdr(&within_this_library, &info) == 0) {
        abort();
    }
    setenv(variable, info.dli_fname, 1);
}

void *fake_system_map(size_t size)
{
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, flags, -1, 0);
    return memory != MAP_FAILED ? memory : NULL;
}

void fake_system_unmap(void *memory, size_t size)
{
    munmap(memory, size);
}

void fake_system_around_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void))
{
    pthread_atfork(before, in_parent, in_child);
}

#endif
