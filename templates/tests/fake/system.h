/* What the fake asks of the operating system. */
#ifndef FAKE_SYSTEM_H
#define FAKE_SYSTEM_H

#include <stddef.h>

#ifdef _WIN32
#define FAKE_NULL_FILE "NUL"
#else
#define FAKE_NULL_FILE "/dev/null"
#endif

/* Sets an environment variable to the path of this library. */
void fake_system_name_self_in(const char *variable);

/* Zeroed pages that cost nothing until they are touched, or null. */
void *fake_system_map(size_t size);
void fake_system_unmap(void *memory, size_t size);

/* Calls `before` ahead of each fork, and one of the others in each process after it. */
void fake_system_around_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void));

#endif
