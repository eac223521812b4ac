/*
 * What the layer knows about graphs. A graph has a record for as long as it lives in the driver,
 * and a box for as long as somebody holds its handle. A child's box keeps its parent's, so any
 * handle keeps the whole hierarchy, and the root's box owns all the records.
 */
#ifndef CUH_GRAPH_H
#define CUH_GRAPH_H

#include "layer.h"
#include "lock.h"
#include "user_object.h"

CUH_BEGIN_HIDDEN

typedef struct cuh_Graph {
    CUgraph raw;
    struct cuh_GraphBox *box; /* null while nobody holds a handle of it */
    struct cuh_Graph *parent;
    struct cuh_Graph *first_child;
    struct cuh_Graph *previous_sibling;
    struct cuh_Graph *next_sibling;
    CUgraphNode owner_node;
    cuh_Sibling
        by_owner;       /* in the parent's `children`, once published. A conditional has several */
    cuh_Table children; /* from a node to the graphs that it owns */
    cuh_Table attachments; /* of cuh_Attached */
    cuh_Entry *originals;  /* in a snapshot, a list of the source's until they are translated */
} cuh_Graph;

/* A node's current owners. The driver's references to their user object own them. */
typedef struct cuh_Attached {
    cuh_Entry entry; /* the key is the node */
    cuh_Owners *owners;
} cuh_Attached;

typedef struct cuh_GraphBox {
    cuh_GraphHandleBox shared;
    cuh_Graph *graph; /* null once the graph is dead */
    cuh_Box *parent;  /* a reference; null for a root */
    cuh_Box *context; /* a reference, for a root that was made in one of ours */
    cuh_Table nodes;  /* of node boxes; reach it through cuh_graph_nodes */
    uint16_t nodes_generation;
    cuh_Entry as_root; /* in the table of roots; its key is zero unless it is there */
} cuh_GraphBox;

static inline cuh_Graph *cuh_graph_of(cuh_Sibling *by_owner)
{
    return by_owner != NULL ? CUH_OWNER_OF(cuh_Graph, by_owner, by_owner) : NULL;
}

/* Guards the tables of nodes, and the links among records and boxes. No driver call holds it. */
extern cuh_Mutex cuh_graph_mutex;

static inline cuh_GraphBox *cuh_graph_box(cuh_GraphHandle h)
{
    return (cuh_GraphBox *)h.box;
}

/* Null for an empty or dead handle. */
static inline cuh_Graph *cuh_graph_if_live(cuh_GraphHandle h)
{
    return cuh_box_live_raw(h.box) != 0 ? cuh_graph_box(h)->graph : NULL;
}

/* A record that belongs to no hierarchy yet, or null without memory. */
cuh_Graph *cuh_graph_new(CUgraph raw, CUgraphNode owner_node);
void cuh_graph_link(cuh_Graph *child, cuh_Graph *parent);
const cuh_Graph *cuh_graph_root(const cuh_Graph *graph);

/* Walks the tree under `top`, parents first, without recursion. */
cuh_Graph *cuh_graph_next(const cuh_Graph *graph, const cuh_Graph *top);

/* Frees a tree that has no parent, and kills its handles. If it has any, hold the mutex. */
void cuh_graph_free_tree(cuh_Graph *tree);

/* For a tree that the driver has destroyed or is about to, as it reuses the addresses at once. */
void cuh_graph_forget_placements(const cuh_Graph *tree);

/* These need the mutex. */
void cuh_graph_publish(cuh_Graph *tree, cuh_Graph *parent);
void cuh_graph_unlink(cuh_Graph *child);
void cuh_graph_kill(cuh_Graph *tree);
void cuh_graph_list_by_owner(cuh_Graph *child);
cuh_Graph *cuh_graph_find_by_owner(cuh_Graph *parent, CUgraphNode owner_node);
cuh_Table *cuh_graph_nodes(cuh_GraphBox *box);

/* Makes the uninitialised `box` the handle of `graph`. A root has an empty `h_parent`. */
cuh_GraphHandle cuh_graph_start_box(cuh_GraphBox *box, cuh_Graph *graph, cuh_GraphHandle h_parent);

CUH_END_HIDDEN

#endif
