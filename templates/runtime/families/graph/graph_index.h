/* A graph's index from nodes to their current attachments, which it does not own. */
#ifndef CUH_GRAPH_INDEX_H
#define CUH_GRAPH_INDEX_H

#include <cuhandle_box.h>

CUH_BEGIN_HIDDEN

/* The two owners of one set of node parameters. The driver's references to their object own it. */
typedef struct cuh_Owners cuh_Attachment;

/* All zeros is a free slot. */
typedef struct cuh_IndexSlot {
    CUgraphNode node;
    cuh_Attachment *attachment;
} cuh_IndexSlot;

/* One array, since a large graph's time goes to cache misses. All zeros is an empty index. */
typedef struct cuh_Index {
    cuh_IndexSlot *slots;
    size_t capacity; /* a power of two, or zero */
    size_t size;
} cuh_Index;

/* Makes room for `more` nodes. Without memory it changes nothing, and returns false. */
bool cuh_index_reserve(cuh_Index *index, size_t more);

/* `copy` must be all zeros, and stays so without memory. */
bool cuh_index_copy(cuh_Index *copy, const cuh_Index *source);

/* Each returns the attachment that the node had, or null. A put needs reserved room. */
cuh_Attachment *cuh_index_find(const cuh_Index *index, CUgraphNode node);
cuh_Attachment *cuh_index_put(cuh_Index *index, CUgraphNode node, cuh_Attachment *attachment);
cuh_Attachment *cuh_index_take(cuh_Index *index, CUgraphNode node);

void cuh_index_clear(cuh_Index *index);

CUH_END_HIDDEN

#endif
