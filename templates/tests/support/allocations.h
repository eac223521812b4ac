/* Counts and fails the layer's allocations. Link with --wrap for malloc, calloc, realloc, free. */
#ifndef ALLOCATIONS_H
#define ALLOCATIONS_H

#include <stdbool.h>
#include <stddef.h>

long allocations_live(void);
long allocations_made(void);
size_t allocations_last_size(void);

/* Asked before each allocation; true fails it. Null asks nobody. */
void allocations_intercept(bool (*fails)(void));

#endif
