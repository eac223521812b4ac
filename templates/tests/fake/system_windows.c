/* Windows gives the fake no shared pages and no source lines. */
#include "system.h"

#ifdef _WIN32

#include <stdlib.h>
#include <windows.h>

static HMODULE module_with(const void *address)
{
    HMODULE module = NULL;
    GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, address, &module);
    return module;
}

void fake_system_name_self_in(const char *variable)
{
    static char within_this_library;
    wchar_t path[MAX_PATH];
    wchar_t name[MAX_PATH];
    if (GetModuleFileNameW(module_with(&within_this_library), path, MAX_PATH) == 0 ||
        MultiByteToWideChar(CP_UTF8, 0, variable, -1, name, MAX_PATH) == 0) {
        abort();
    }
    _wputenv_s(name, path);
}

void *fake_system_map(size_t size, size_t alignment, uintptr_t hint)
{
    (void)alignment, (void)hint;
    return VirtualAlloc(NULL, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void fake_system_unmap(void *memory, size_t size)
{
    (void)size;
    VirtualFree(memory, 0, MEM_RELEASE);
}

void fake_system_blank(void *memory, size_t size)
{
    VirtualFree(memory, size, MEM_DECOMMIT);
    VirtualAlloc(memory, size, MEM_COMMIT, PAGE_READWRITE);
}

int fake_system_new_file(size_t size)
{
    (void)size;
    return -1;
}

int fake_system_open_file_of(long process, int descriptor)
{
    (void)process, (void)descriptor;
    return -1;
}

bool fake_system_map_file(void *memory, size_t size, int descriptor, size_t offset)
{
    (void)memory, (void)size, (void)descriptor, (void)offset;
    return false;
}

FakeFile fake_system_describe_file(int descriptor)
{
    (void)descriptor;
    return (FakeFile){0};
}

bool fake_system_can_read(const void *bytes, size_t size)
{
    return !IsBadReadPtr(bytes, size);
}

size_t fake_system_stack(void **frames, size_t capacity)
{
    return RtlCaptureStackBackTrace(0, (DWORD)capacity, frames, NULL);
}

void fake_system_describe_code(FakeText *lines, const void *address)
{
    char path[MAX_PATH] = "?";
    HMODULE module = module_with(address);
    GetModuleFileNameA(module, path, sizeof path);
    fake_append(lines, "      %s+0x%lx\n", path,
                (unsigned long)((uintptr_t)address - (uintptr_t)module - 1));
}

bool fake_system_is_c_library(const void *address)
{
    return module_with(address) == GetModuleHandleA("kernel32.dll");
}

void fake_system_around_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void))
{
    (void)before, (void)in_parent, (void)in_child;
}

#endif
