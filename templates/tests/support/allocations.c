#include "allocations.h"

#include <cuhandle_compiler.h>

void *real_malloc(size_t size) CUH_SYMBOL("__real_malloc");
void *real_calloc(size_t count, size_t size) CUH_SYMBOL("__real_calloc");
void *real_realloc(void *block, size_t size) CUH_SYMBOL("__real_realloc");
void real_free(void *block) CUH_SYMBOL("__real_free");

void *counted_malloc(size_t size) CUH_SYMBOL("__wrap_malloc");
void *counted_calloc(size_t count, size_t size) CUH_SYMBOL("__wrap_calloc");
void *counted_realloc(void *block, size_t size) CUH_SYMBOL("__wrap_realloc");
void counted_free(void *block) CUH_SYMBOL("__wrap_free");

/* Relaxed, so that counting hides no race from ThreadSanitizer. */
static long live;
static long made;
static size_t last_size;
static bool (*interceptor)(void);

static bool admit(size_t size, long new_blocks)
{
    if (interceptor != NULL && interceptor()) {
        return false;
    }
    CUH_ADD(&live, new_blocks, CUH_RELAXED);
    CUH_ADD(&made, 1, CUH_RELAXED);
    CUH_STORE(&last_size, size, CUH_RELAXED);
    return true;
}

void *counted_malloc(size_t size)
{
    return admit(size, 1) ? real_malloc(size) : NULL;
}

void *counted_calloc(size_t count, size_t size)
{
    return admit(count * size, 1) ? real_calloc(count, size) : NULL;
}

void *counted_realloc(void *block, size_t size)
{
    return admit(size, block == NULL) ? real_realloc(block, size) : NULL;
}

void counted_free(void *block)
{
    CUH_SUBTRACT(&live, block != NULL, CUH_RELAXED);
    real_free(block);
}

long allocations_live(void)
{
    return CUH_LOAD(&live, CUH_RELAXED);
}

long allocations_made(void)
{
    return CUH_LOAD(&made, CUH_RELAXED);
}

size_t allocations_last_size(void)
{
    return CUH_LOAD(&last_size, CUH_RELAXED);
}

void allocations_intercept(bool (*fails)(void))
{
    interceptor = fails;
}
