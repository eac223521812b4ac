/* What the fake asks of the operating system and the C library. */
#ifndef FAKE_SYSTEM_H
#define FAKE_SYSTEM_H

#include <cuhandle_compiler.h>

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef _WIN32
#define FAKE_NULL_FILE "NUL"
#else
#define FAKE_NULL_FILE "/dev/null"
#endif

/* heap.c. Each aborts without memory. */
void *fake_resize(void *block, size_t count, size_t size);
void *fake_zeroed(size_t count, size_t size);
void *fake_copy(const void *bytes, size_t size);

/* Gives the array with room for one more item, whose capacity it derives from the count. */
void *fake_with_room(void *items, size_t count, size_t size);

/* All zeros is an empty text. Free its `text`. */
typedef struct FakeText {
    char *text;
    size_t length;
} FakeText;

CUH_PRINTS(2, 3) void fake_append(FakeText *text, const char *format, ...);
void fake_append_list(FakeText *text, const char *format, va_list arguments);

/* False if the file cannot be read. */
bool fake_read_file(FakeText *contents, const char *path);

static inline int fake_compare(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static inline size_t fake_round_up(size_t size, size_t unit)
{
    return (size + unit - 1) / unit * unit;
}

/* Sets an environment variable to the path of this library. */
void fake_system_name_self_in(const char *variable);

/* Zeroed pages that cost nothing until they are touched, or null. `hint` may be zero. */
void *fake_system_map(size_t size, size_t alignment, uintptr_t hint);
void fake_system_unmap(void *memory, size_t size);

/* Replaces pages with zeroed ones of their own. */
void fake_system_blank(void *memory, size_t size);

/* A file in memory, whose pages several mappings and processes can share, or -1. */
int fake_system_new_file(size_t size);
int fake_system_open_file_of(long process, int descriptor);
bool fake_system_map_file(void *memory, size_t size, int descriptor, size_t offset);

/* All zeros for anything but an ordinary file. */
typedef struct FakeFile {
    size_t size;
    uintptr_t number;
} FakeFile;

FakeFile fake_system_describe_file(int descriptor);

bool fake_system_can_read(const void *bytes, size_t size);

/* Return addresses, innermost first. There are none where the system cannot tell. */
size_t fake_system_stack(void **frames, size_t capacity);

/* Appends an indented line for the call that returns to `address`, and each that it is inlined in.
 */
void fake_system_describe_code(FakeText *lines, const void *address);
bool fake_system_is_c_library(const void *address);

/* Calls `before` ahead of each fork, and one of the others in each process after it. */
void fake_system_around_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void));

#endif
/* Template revision 0.4.0 */
