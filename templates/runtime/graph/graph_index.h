/* A graph's index from nodes to their current attachments. It owns its entries, and no attachment.
 */
#ifndef CUH_GRAPH_INDEX_H
#define CUH_GRAPH_INDEX_H

#include "table.h"

#pragma GCC visibility push(hidden)

typedef struct cuh_IndexEntry {
    cuh_Entry entry; /* the key is the node */
    struct cuh_Attachment *attachment;
    struct cuh_IndexEntry *newer;
    struct cuh_IndexEntry *older;
} cuh_IndexEntry;

/* All zeros is empty. Walking a large one by age follows memory, where the table's order does not.
 */
typedef struct cuh_Index {
    cuh_Table table;
    cuh_IndexEntry *newest;
} cuh_Index;

cuh_IndexEntry *cuh_index_find(cuh_Index *index, CUgraphNode node);

/* The node must have no entry. */
void cuh_index_add(cuh_Index *index, cuh_IndexEntry *entry, CUgraphNode node);

/* The node's entry, which is now the caller's, or null. */
cuh_IndexEntry *cuh_index_take(cuh_Index *index, CUgraphNode node);

/* Empties the index, and returns its newest entry, which leads to the others. */
cuh_IndexEntry *cuh_index_take_all(cuh_Index *index);

void cuh_index_clear(cuh_Index *index);

#pragma GCC visibility pop

#endif
