#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#include "system.h"

#ifndef _WIN32

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <execinfo.h>
#endif

#define PRIVATE_PAGES (MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE)

static size_t page_size(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

void fake_system_name_self_in(const char *variable)
{
    static char within_this_library;
    Dl_info info;
    if (dladdr(&within_this_library, &info) == 0) {
        abort();
    }
    setenv(variable, info.dli_fname, 1);
}

static char *map_near(uintptr_t hint, size_t size)
{
    void *memory = mmap((void *)hint, size, PROT_READ | PROT_WRITE, PRIVATE_PAGES, -1, 0);
    return memory != MAP_FAILED ? memory : NULL;
}

void *fake_system_map(size_t size, size_t alignment, uintptr_t hint)
{
    char *memory = map_near(hint, size);
    if (alignment == 0 || (uintptr_t)memory % alignment == 0) {
        return memory;
    }
    munmap(memory, size);
    memory = map_near(0, size + alignment);
    if (memory == NULL) {
        return NULL;
    }
    size_t skipped = fake_round_up((uintptr_t)memory, alignment) - (uintptr_t)memory;
    munmap(memory, skipped);
    munmap(memory + skipped + size, alignment - skipped);
    return memory + skipped;
}

void fake_system_unmap(void *memory, size_t size)
{
    munmap(memory, size);
}

void fake_system_blank(void *memory, size_t size)
{
    (void)mmap(memory, size, PROT_READ | PROT_WRITE, PRIVATE_PAGES | MAP_FIXED, -1, 0);
}

int fake_system_new_file(size_t size)
{
    int descriptor = memfd_create("fake device memory", MFD_CLOEXEC);
    if (descriptor >= 0 && ftruncate(descriptor, (off_t)size) != 0) {
        close(descriptor);
        return -1;
    }
    return descriptor;
}

int fake_system_open_file_of(long process, int descriptor)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%ld/fd/%d", process, descriptor);
    return open(path, O_RDWR | O_CLOEXEC);
}

bool fake_system_map_file(void *memory, size_t size, int descriptor, size_t offset)
{
    return mmap(memory, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, descriptor,
                (off_t)offset) != MAP_FAILED;
}

FakeFile fake_system_describe_file(int descriptor)
{
    struct stat about;
    bool is_file = fstat(descriptor, &about) == 0 && S_ISREG(about.st_mode);
    return is_file ? (FakeFile){(size_t)about.st_size, about.st_ino} : (FakeFile){0};
}

/* The kernel gives EFAULT for a path that it cannot read, where the fake itself would crash. */
bool fake_system_can_read(const void *bytes, size_t size)
{
    uintptr_t end = (uintptr_t)bytes + size;
    size_t page = page_size();
    for (uintptr_t at = (uintptr_t)bytes / page * page; at < end; at += page) {
        if (syscall(SYS_faccessat, -1, at, F_OK) != 0 && errno == EFAULT) {
            return false;
        }
    }
    return end >= (uintptr_t)bytes;
}

size_t fake_system_stack(void **frames, size_t capacity)
{
#ifdef __GLIBC__
    return (size_t)backtrace(frames, (int)capacity);
#else
    (void)frames, (void)capacity;
    return 0;
#endif
}

/* Gives the file with addr2line's answer, which is empty if there is no addr2line. */
static FILE *ask_addr2line(const char *path, size_t offset)
{
    char number[32];
    snprintf(number, sizeof number, "%zx", offset);
    char *arguments[] = {"addr2line", "-Cfie", (char *)path, number, NULL};
    FILE *answer = tmpfile();
    if (answer == NULL) {
        return NULL;
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(answer), STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, FAKE_NULL_FILE, O_WRONLY, 0);
    pid_t child = 0;
    if (posix_spawnp(&child, arguments[0], &actions, NULL, arguments, environ) == 0) {
        while (waitpid(child, NULL, 0) < 0 && errno == EINTR) {
        }
    }
    posix_spawn_file_actions_destroy(&actions);
    rewind(answer);
    return answer;
}

static void append_source_lines(FakeText *lines, const char *path, size_t offset)
{
    FILE *answer = ask_addr2line(path, offset);
    char function[4096];
    char place[4096];
    while (answer != NULL && fscanf(answer, "%4095[^\n] %4095[^\n] ", function, place) == 2) {
        const char *colon = strrchr(place, ':');
        long line = colon != NULL ? strtol(colon + 1, NULL, 10) : 0;
        if (line > 0) {
            fake_append(lines, "      %s at %.*s:%ld\n", function, (int)(colon - place), place,
                        line);
        }
    }
    if (answer != NULL) {
        fclose(answer);
    }
}

typedef struct Code {
    uintptr_t address;
    const char *path; /* empty for the program itself */
    uintptr_t base;
} Code;

static int find_code(struct dl_phdr_info *file, size_t size, void *data)
{
    (void)size;
    Code *code = data;
    for (size_t i = 0; i < file->dlpi_phnum; i++) {
        const ElfW(Phdr) *part = &file->dlpi_phdr[i];
        if (part->p_type == PT_LOAD &&
            code->address - (file->dlpi_addr + part->p_vaddr) < part->p_memsz) {
            code->path = file->dlpi_name;
            code->base = file->dlpi_addr;
            return 1;
        }
    }
    return 0;
}

/* One byte back from a return address is within the call itself. */
static Code code_before(const void *address)
{
    Code code = {.address = (uintptr_t)address - 1, .path = "?"};
    dl_iterate_phdr(find_code, &code);
    return code;
}

void fake_system_describe_code(FakeText *lines, const void *address)
{
    Code code = code_before(address);
    char *program = realpath("/proc/self/exe", NULL);
    const char *path = code.path[0] == '\0' && program != NULL ? program : code.path;
    append_source_lines(lines, path, code.address - code.base);
    if (lines->text == NULL) {
        fake_append(lines, "      %s+0x%zx\n", path, (size_t)(code.address - code.base));
    }
    free(program);
}

bool fake_system_is_c_library(const void *address)
{
    return strstr(code_before(address).path, "/libc.so") != NULL;
}

void fake_system_around_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void))
{
    pthread_atfork(before, in_parent, in_child);
}

#endif
