#include "allocations.h"

void *real_malloc(size_t size) __asm__("__real_malloc");
void *real_calloc(size_t count, size_t size) __asm__("__real_calloc");
void *real_realloc(void *block, size_t size) __asm__("__real_realloc");
void real_free(void *block) __asm__("__real_free");

void *counted_malloc(size_t size) __asm__("__wrap_malloc");
void *counted_calloc(size_t count, size_t size) __asm__("__wrap_calloc");
void *counted_realloc(void *block, size_t size) __asm__("__wrap_realloc");
void counted_free(void *block) __asm__("__wrap_free");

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
    __atomic_fetch_add(&live, new_blocks, __ATOMIC_RELAXED);
    __atomic_fetch_add(&made, 1, __ATOMIC_RELAXED);
    __atomic_store_n(&last_size, size, __ATOMIC_RELAXED);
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
    __atomic_fetch_sub(&live, block != NULL, __ATOMIC_RELAXED);
    real_free(block);
}

long allocations_live(void)
{
    return __atomic_load_n(&live, __ATOMIC_RELAXED);
}

long allocations_made(void)
{
    return __atomic_load_n(&made, __ATOMIC_RELAXED);
}

size_t allocations_last_size(void)
{
    return __atomic_load_n(&last_size, __ATOMIC_RELAXED);
}

void allocations_intercept(bool (*fails)(void))
{
    interceptor = fails;
}
