#include "arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define GRAIN 16
#define LARGEST_BLOCK 131072
#define HUGE_PAGE ((size_t)2 << 20)

/*
 * A freed block serves only its own size, so a spec could waste memory without bound. Past this
 * size malloc takes over. A sanitizer sees only what malloc hands out.
 */
#ifdef __SANITIZE_ADDRESS__
#define ARENA_SIZE ((size_t)GRAIN)
#else
#define ARENA_SIZE ((size_t)64 << 20)
#endif

static _Alignas(GRAIN) char arena[ARENA_SIZE];
static size_t used;
static void *free_blocks[LARGEST_BLOCK / GRAIN + 1];

/* One fault for a huge page costs far less than 512 for small ones. */
__attribute__((constructor)) static void ask_for_huge_pages(void)
{
    used = -(uintptr_t)arena % HUGE_PAGE;
    if (used < ARENA_SIZE) {
        (void)madvise(arena + used, ARENA_SIZE - HUGE_PAGE, MADV_HUGEPAGE);
    }
}

static size_t grains(size_t size)
{
    return (size + GRAIN - 1) / GRAIN;
}

static void *take(size_t size)
{
    void *block = size <= LARGEST_BLOCK ? free_blocks[grains(size)] : NULL;
    if (block != NULL) {
        free_blocks[grains(size)] = *(void **)block;
        return block;
    }
    if (size > LARGEST_BLOCK || used + grains(size) * GRAIN > ARENA_SIZE) {
        return malloc(size);
    }
    block = arena + used;
    used += grains(size) * GRAIN;
    return block;
}

void *arena_resize(void *block, size_t old_size, size_t new_size)
{
    if (block == NULL) {
        return new_size > 0 ? take(new_size) : NULL;
    }
    if ((uintptr_t)block - (uintptr_t)arena >= ARENA_SIZE) {
        if (new_size > 0) {
            return realloc(block, new_size);
        }
        free(block);
        return NULL;
    }
    void *moved = new_size > 0 ? take(new_size) : NULL;
    if (moved != NULL) {
        memcpy(moved, block, old_size < new_size ? old_size : new_size);
    }
    if (moved != NULL || new_size == 0) {
        *(void **)block = free_blocks[grains(old_size)];
        free_blocks[grains(old_size)] = block;
    }
    return moved;
}
