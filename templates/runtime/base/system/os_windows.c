/* The operating-system calls on 64-bit Windows. */
#include "os.h"

#ifdef _WIN32

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <windows.h>

/* This needs what windows.h declares. */
#include <psapi.h>

#define MAX_MODULES 2048
#define LONGEST_PATH 4096

/* Windows documents no way to ask about the loader's lock. These have not moved since XP. */
#define PEB_IN_THREAD_BLOCK 0x60
#define LOADER_LOCK_IN_PEB 0x110

/* Only a fiber's slot has a callback. It holds the id of the thread that set it. */
static DWORD exit_slot;
static INIT_ONCE exit_slots_once = INIT_ONCE_STATIC_INIT;
static DWORD exit_arguments[CUH_EXIT_SLOTS];
static void (*exit_handlers[CUH_EXIT_SLOTS])(void *);
static BOOLEAN(NTAPI *is_process_ending)(void);

uintptr_t cuh_os_thread(void)
{
    return GetCurrentThreadId();
}

void cuh_mutex_lock(cuh_Mutex *mutex)
{
    AcquireSRWLockExclusive((SRWLOCK *)&mutex->native);
}

bool cuh_mutex_try_lock(cuh_Mutex *mutex)
{
    return TryAcquireSRWLockExclusive((SRWLOCK *)&mutex->native);
}

void cuh_mutex_unlock(cuh_Mutex *mutex)
{
    ReleaseSRWLockExclusive((SRWLOCK *)&mutex->native);
}

void cuh_signal_wait(cuh_Signal *signal, cuh_Mutex *mutex)
{
    SleepConditionVariableSRW((CONDITION_VARIABLE *)&signal->native, (SRWLOCK *)&mutex->native,
                              INFINITE, 0);
}

void cuh_signal_wake_all(cuh_Signal *signal)
{
    WakeAllConditionVariable((CONDITION_VARIABLE *)&signal->native);
}

void cuh_os_sleep(unsigned milliseconds)
{
    Sleep(milliseconds);
}

CUH_AT_LOAD(find_shutdown_query)
{
    is_process_ending = (BOOLEAN(NTAPI *)(void))cuh_os_find_function(GetModuleHandleA("ntdll.dll"),
                                                                     "RtlDllShutdownInProgress");
}

static void *pointer_at(const void *block, size_t offset)
{
    return *(void *const *)((const char *)block + offset);
}

bool cuh_os_may_call_driver(void)
{
    const CRITICAL_SECTION *loader_lock =
        pointer_at(pointer_at(NtCurrentTeb(), PEB_IN_THREAD_BLOCK), LOADER_LOCK_IN_PEB);
    return (uintptr_t)loader_lock->OwningThread != GetCurrentThreadId() && !cuh_os_is_exiting();
}

bool cuh_os_is_exiting(void)
{
    return is_process_ending != NULL && is_process_ending();
}

/* Windows has no fork. */
void cuh_os_after_fork(void (*handler)(void))
{
    (void)handler;
}

/*
 * This also runs when any thread deletes the fiber, and in an ending process once its other threads
 * have died with their locks held.
 */
static void WINAPI run_exit_handlers(void *thread)
{
    for (int slot = 0; slot < CUH_EXIT_SLOTS; slot++) {
        void *argument = TlsGetValue(exit_arguments[slot]);
        if ((uintptr_t)thread == cuh_os_thread() && argument != NULL && !cuh_os_is_exiting()) {
            TlsSetValue(exit_arguments[slot], NULL);
            CUH_LOAD(&exit_handlers[slot], CUH_RELAXED)(argument);
        }
    }
}

static BOOL CALLBACK create_exit_slots(INIT_ONCE *once, void *argument, void **result)
{
    (void)once, (void)argument, (void)result;
    for (int slot = 0; slot < CUH_EXIT_SLOTS; slot++) {
        if ((exit_arguments[slot] = TlsAlloc()) == TLS_OUT_OF_INDEXES) {
            return FALSE;
        }
    }
    return (exit_slot = FlsAlloc(run_exit_handlers)) != FLS_OUT_OF_INDEXES;
}

bool cuh_os_at_thread_exit(cuh_ExitSlot slot, void (*handler)(void *), void *argument)
{
    CUH_STORE(&exit_handlers[slot], handler, CUH_RELAXED);
    return InitOnceExecuteOnce(&exit_slots_once, create_exit_slots, NULL, NULL) &&
           TlsSetValue(exit_arguments[slot], argument) &&
           FlsSetValue(exit_slot, (void *)cuh_os_thread());
}

/* Nobody looks at what the thread gives. */
bool cuh_os_start_thread(void (*function)(void *), void *argument)
{
    HANDLE thread =
        CreateThread(NULL, 0, (LPTHREAD_START_ROUTINE)(cuh_Function)function, argument, 0, NULL);
    return thread != NULL && CloseHandle(thread);
}

/* The narrow functions of Windows lose every character that the system's code page lacks. */
typedef struct WideText {
    wchar_t text[LONGEST_PATH];
} WideText;

static WideText widened(const char *text)
{
    WideText wide = {{0}};
    MultiByteToWideChar(CP_UTF8, 0, text, -1, wide.text, LONGEST_PATH - 1);
    return wide;
}

static void narrow(const wchar_t *wide, char *text, size_t size)
{
    WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, (int)size, NULL, NULL);
    text[size - 1] = '\0';
}

static void file_of_module(HMODULE module, char *path, size_t size)
{
    WideText wide = {{0}};
    GetModuleFileNameW(module, wide.text, LONGEST_PATH);
    narrow(wide.text, path, size);
}

/* It is asked only while the layer or the driver is being loaded, so one buffer is enough. */
const char *cuh_os_trusted_environment(const char *name)
{
    static char value[LONGEST_PATH];
    WideText variable = widened(name);
    WideText wide = {{0}};
    GetEnvironmentVariableW(variable.text, wide.text, LONGEST_PATH);
    narrow(wide.text, value, sizeof value);
    return value[0] != '\0' ? value : NULL;
}

/* The usual search would let a file beside the program stand in for the driver. */
void *cuh_os_open_library(const char *file, bool is_systems, char *why, size_t why_size)
{
    WideText wide = widened(file);
    HMODULE library =
        LoadLibraryExW(wide.text, NULL, is_systems ? LOAD_LIBRARY_SEARCH_SYSTEM32 : 0);
    if (library == NULL) {
        snprintf(why, why_size, "%s cannot be loaded: Windows error %lu", file,
                 (unsigned long)GetLastError());
    }
    return library;
}

void *cuh_os_find_open_library(const char *file)
{
    HMODULE library = NULL;
    WideText wide = widened(file);
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN, wide.text, &library);
    return library;
}

bool cuh_os_find_nth_open_library(void **library, const char *name, size_t name_length, size_t n)
{
    HMODULE modules[MAX_MODULES];
    DWORD size = 0;
    K32EnumProcessModules(GetCurrentProcess(), modules, sizeof modules, &size);
    for (size_t i = 0; i < size / sizeof(HMODULE) && i < MAX_MODULES; i++) {
        char path[LONGEST_PATH] = "";
        file_of_module(modules[i], path, sizeof path);
        const char *slash = strrchr(path, '\\');
        if (slash != NULL && _strnicmp(slash + 1, name, name_length) == 0 &&
            strchr(".-", slash[1 + name_length]) != NULL && n-- == 0) {
            *library = cuh_os_find_open_library(path);
            return true;
        }
    }
    return false;
}

/* Windows has no global scope of symbols, so this asks the program and each DLL that it imports. */
static FARPROC find_in_program(const char *name)
{
    const char *image = (const char *)GetModuleHandleA(NULL);
    const IMAGE_NT_HEADERS *headers =
        (const IMAGE_NT_HEADERS *)(image + ((const IMAGE_DOS_HEADER *)image)->e_lfanew);
    DWORD imports =
        headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress;
    FARPROC found = GetProcAddress((HMODULE)image, name);
    for (const IMAGE_IMPORT_DESCRIPTOR *dll = (const IMAGE_IMPORT_DESCRIPTOR *)(image + imports);
         found == NULL && dll->Name != 0; dll++) {
        found = GetProcAddress(GetModuleHandleA(image + dll->Name), name);
    }
    return found;
}

cuh_Function cuh_os_find_function(void *library, const char *name)
{
    return (cuh_Function)(library != NULL ? GetProcAddress(library, name) : find_in_program(name));
}

static HMODULE module_at(uintptr_t address, DWORD flags)
{
    HMODULE module = NULL;
    GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | flags, (const char *)address,
                       &module);
    return module;
}

cuh_Function cuh_os_behind_stub(cuh_Function function)
{
    return function;
}

void cuh_os_file_of(cuh_Function function, char *path, size_t size)
{
    HMODULE module = module_at((uintptr_t)function, GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT);
    if (module != NULL) {
        file_of_module(module, path, size);
    }
}

size_t cuh_os_capture_stack(void **frames, size_t capacity)
{
    return RtlCaptureStackBackTrace(0, (DWORD)capacity, frames, NULL);
}

void cuh_os_describe_code(void *address, char *text, size_t size)
{
    char path[MAX_PATH] = "?";
    cuh_os_file_of((cuh_Function)(uintptr_t)address, path, sizeof path);
    HMODULE module = module_at((uintptr_t)address, GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT);
    snprintf(text, size, "%s+0x%zx", path, (size_t)((uintptr_t)address - (uintptr_t)module - 1));
}

void cuh_os_pin_layer(void)
{
    module_at((uintptr_t)cuh_os_pin_layer, GET_MODULE_HANDLE_EX_FLAG_PIN);
}

int cuh_os_close(int descriptor)
{
    (void)descriptor;
    return ENOSYS;
}

int cuh_os_duplicate(int descriptor)
{
    (void)descriptor;
    return -1;
}

#endif
