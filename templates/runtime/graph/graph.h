/* What the layer records about a graph. A root and all that is nested in it share one count. */
#ifndef CUH_GRAPH_H
#define CUH_GRAPH_H

#include "deferred.h"
#include "graph_index.h"
#include "layer.h"

#pragma GCC visibility push(hidden)

typedef struct cuh_Graph {
    cuh_SharingBox box; /* its counter is the root */
    struct cuh_Graph *parent;
    struct cuh_Graph *first_child;
    struct cuh_Graph *previous_sibling;
    struct cuh_Graph *next_sibling;
    struct cuh_Graph *next_owned; /* the root frees all of these, dead ones too */
    CUgraphNode owner_node;
    cuh_Entry by_owner;              /* in the parent's `children`, once published */
    struct cuh_Graph *next_of_owner; /* an older graph of the same node, which may be dead */
    cuh_Table children;              /* from a node to the newest graph that it owns */
    cuh_Index attachments;
    size_t staged;       /* prepared attachments, for which the index keeps room; atomic */
    cuh_Index originals; /* in a snapshot, the source's index until it is translated */
    cuh_Table nodes;     /* of node boxes; reach it through cuh_graph_nodes */
    uint16_t nodes_generation;
} cuh_Graph;

/* What one set of node parameters uses. The driver's references to `object` own it. */
struct cuh_Attachment {
    cuh_Deferred item;
    CUuserObject object;
    cuh_OpaqueHandle owners[2];
};

/* Guards every node registry and the links between graphs. No driver call is made under it. */
extern cuh_Mutex cuh_graph_mutex;

static inline CUgraph cuh_graph_raw(const cuh_Graph *graph)
{
    return (CUgraph)cuh_box_live_raw(&graph->box.base);
}

/* Null for an empty or dead handle. */
static inline cuh_Graph *cuh_graph_if_live(cuh_GraphHandle h)
{
    return cuh_box_live_raw(h.box) != 0 ? (cuh_Graph *)h.box : NULL;
}

/* A record that belongs to no hierarchy yet, or null without memory. */
cuh_Graph *cuh_graph_new(CUgraph raw, CUgraphNode owner_node);
void cuh_graph_free(cuh_Graph *graph);
void cuh_graph_link(cuh_Graph *child, cuh_Graph *parent);

/* Walks the tree under `top`, parents first, without recursion. */
cuh_Graph *cuh_graph_next(const cuh_Graph *graph, const cuh_Graph *top);

/* These need the mutex. */
void cuh_graph_publish(cuh_Graph *tree, cuh_Graph *parent);
void cuh_graph_kill(cuh_Graph *tree);
void cuh_graph_unlink(cuh_Graph *child);
void cuh_graph_list_by_owner(cuh_Graph *child);
cuh_Graph *cuh_graph_take_by_owner(cuh_Graph *parent, CUgraphNode owner_node);
cuh_Table *cuh_graph_nodes(cuh_Graph *graph);

/* Puts `payload` on `graph` in a new user object. Whatever happens, `payload->run` frees it. */
CUresult cuh_graph_add_user_object(CUuserObject *out, CUgraph graph, cuh_Deferred *payload);

#pragma GCC visibility pop

#endif
