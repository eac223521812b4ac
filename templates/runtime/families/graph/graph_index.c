/* Open addressing with linear probing, at most three quarters full. */
#include "graph_index.h"

#include "table.h"

#include <stdlib.h>
#include <string.h>

#define SMALLEST_CAPACITY 4

/* Hashed twice: nodes lie at even strides, and one round leaves some strides in long runs. */
static size_t home_of(const cuh_Index *index, CUgraphNode node)
{
    return cuh_hash(cuh_hash((uintptr_t)node)) & (index->capacity - 1);
}

/* Where the node is, or the free slot where it would go. */
static size_t place_of(const cuh_Index *index, CUgraphNode node)
{
    size_t place = home_of(index, node);
    while (index->slots[place].node != NULL && index->slots[place].node != node) {
        place = (place + 1) & (index->capacity - 1);
    }
    return place;
}

/* The old slots go last, so that a child forked meanwhile does not free them again. */
static void replace(cuh_Index *index, cuh_Index replacement)
{
    cuh_IndexSlot *old = index->slots;
    *index = replacement;
    free(old);
}

bool cuh_index_reserve(cuh_Index *index, size_t more)
{
    size_t needed = index->size + more;
    if (needed <= index->capacity / 4 * 3) {
        return true;
    }
    cuh_Index larger = {.capacity = SMALLEST_CAPACITY};
    while (needed > larger.capacity / 4 * 3) {
        larger.capacity *= 2;
    }
    larger.slots = calloc(larger.capacity, sizeof *larger.slots);
    if (larger.slots == NULL) {
        return false;
    }
    for (size_t i = 0; i < index->capacity; i++) {
        if (index->slots[i].node != NULL) {
            cuh_index_put(&larger, index->slots[i].node, index->slots[i].attachment);
        }
    }
    replace(index, larger);
    return true;
}

bool cuh_index_copy(cuh_Index *copy, const cuh_Index *source)
{
    if (source->size == 0) {
        return true;
    }
    cuh_IndexSlot *slots = malloc(source->capacity * sizeof *slots);
    if (slots == NULL) {
        return false;
    }
    memcpy(slots, source->slots, source->capacity * sizeof *slots);
    *copy = (cuh_Index){slots, source->capacity, source->size};
    return true;
}

cuh_Attachment *cuh_index_find(const cuh_Index *index, CUgraphNode node)
{
    return index->size > 0 ? index->slots[place_of(index, node)].attachment : NULL;
}

cuh_Attachment *cuh_index_put(cuh_Index *index, CUgraphNode node, cuh_Attachment *attachment)
{
    cuh_IndexSlot *slot = &index->slots[place_of(index, node)];
    cuh_Attachment *previous = slot->attachment;
    *slot = (cuh_IndexSlot){node, attachment};
    if (previous == NULL) {
        index->size++;
    }
    return previous;
}

/* A free slot ends a search, so each later node of the run moves back if its search passes here. */
static void close_gap(cuh_Index *index, size_t gap)
{
    size_t mask = index->capacity - 1;
    for (size_t i = (gap + 1) & mask; index->slots[i].node != NULL; i = (i + 1) & mask) {
        size_t from_home = (i - home_of(index, index->slots[i].node)) & mask;
        if (from_home >= ((i - gap) & mask)) {
            index->slots[gap] = index->slots[i];
            gap = i;
        }
    }
    index->slots[gap] = (cuh_IndexSlot){0};
}

cuh_Attachment *cuh_index_take(cuh_Index *index, CUgraphNode node)
{
    cuh_Attachment *previous = cuh_index_find(index, node);
    if (previous != NULL) {
        close_gap(index, place_of(index, node));
        index->size--;
    }
    return previous;
}

void cuh_index_clear(cuh_Index *index)
{
    replace(index, (cuh_Index){0});
}
