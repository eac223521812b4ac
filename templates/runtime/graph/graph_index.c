#include "graph_index.h"

#include <stdlib.h>

cuh_IndexEntry *cuh_index_find(cuh_Index *index, CUgraphNode node)
{
    return (cuh_IndexEntry *)cuh_table_find(&index->table, (uintptr_t)node);
}

void cuh_index_add(cuh_Index *index, cuh_IndexEntry *entry, CUgraphNode node)
{
    entry->entry.key = (uintptr_t)node;
    entry->newer = NULL;
    entry->older = index->newest;
    if (entry->older != NULL) {
        entry->older->newer = entry;
    }
    index->newest = entry;
    cuh_table_put(&index->table, &entry->entry);
}

cuh_IndexEntry *cuh_index_take(cuh_Index *index, CUgraphNode node)
{
    cuh_IndexEntry *entry = cuh_index_find(index, node);
    if (entry == NULL) {
        return NULL;
    }
    cuh_table_remove(&index->table, &entry->entry);
    if (entry->newer != NULL) {
        entry->newer->older = entry->older;
    } else {
        index->newest = entry->older;
    }
    if (entry->older != NULL) {
        entry->older->newer = entry->newer;
    }
    return entry;
}

cuh_IndexEntry *cuh_index_take_all(cuh_Index *index)
{
    cuh_IndexEntry *newest = index->newest;
    index->newest = NULL;
    cuh_table_forget(&index->table);
    return newest;
}

void cuh_index_clear(cuh_Index *index)
{
    cuh_IndexEntry *entry = cuh_index_take_all(index);
    while (entry != NULL) {
        cuh_IndexEntry *older = entry->older;
        free(entry);
        entry = older;
    }
}
