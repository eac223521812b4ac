#include "arena.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define GRAIN 16
#define HUGE_PAGE ((size_t)2 << 20)

/* A sanitizer sees only what malloc hands out. */
#ifdef __SANITIZE_ADDRESS__
#define LARGEST_BLOCK 0
#else
#define LARGEST_BLOCK 8192
#endif

static void *free_blocks[LARGEST_BLOCK / GRAIN + 1];
static char *unused;
static size_t unused_size;

static size_t grains(size_t size)
{
    return (size + GRAIN - 1) / GRAIN;
}

static void *take(size_t size)
{
    if (size > LARGEST_BLOCK) {
        return malloc(size);
    }
    void *block = free_blocks[grains(size)];
    if (block != NULL) {
        free_blocks[grains(size)] = *(void **)block;
        return block;
    }
    size = grains(size) * GRAIN;
    if (size > unused_size) {
        /* One fault for a huge page costs far less than 512 for small ones. */
        unused = aligned_alloc(HUGE_PAGE, HUGE_PAGE);
        unused_size = unused != NULL ? HUGE_PAGE : 0;
        if (unused == NULL) {
            return NULL;
        }
        (void)madvise(unused, HUGE_PAGE, MADV_HUGEPAGE);
    }
    unused_size -= size;
    return unused + unused_size;
}

static void give_back(void *block, size_t size)
{
    if (size > LARGEST_BLOCK) {
        free(block);
    } else {
        *(void **)block = free_blocks[grains(size)];
        free_blocks[grains(size)] = block;
    }
}

void *arena_resize(void *block, size_t old_size, size_t new_size)
{
    if (block == NULL) {
        return new_size > 0 ? take(new_size) : NULL;
    }
    if (old_size > LARGEST_BLOCK && new_size > LARGEST_BLOCK) {
        return realloc(block, new_size);
    }
    void *moved = new_size > 0 ? take(new_size) : NULL;
    if (moved != NULL) {
        memcpy(moved, block, old_size < new_size ? old_size : new_size);
    }
    if (moved != NULL || new_size == 0) {
        give_back(block, old_size);
    }
    return moved;
}
