/* The links between a graph's record and those of its children. */
#include "graph.h"

cuh_Graph *cuh_graph_next(const cuh_Graph *graph, const cuh_Graph *top)
{
    if (graph->first_child != NULL) {
        return graph->first_child;
    }
    while (graph != top && graph->next_sibling == NULL) {
        graph = graph->parent;
    }
    return graph != top ? graph->next_sibling : NULL;
}

void cuh_graph_link(cuh_Graph *child, cuh_Graph *parent)
{
    child->parent = parent;
    child->previous_sibling = NULL;
    child->next_sibling = parent->first_child;
    if (child->next_sibling != NULL) {
        child->next_sibling->previous_sibling = child;
    }
    parent->first_child = child;
}

const cuh_Graph *cuh_graph_root(const cuh_Graph *graph)
{
    while (graph->parent != NULL) {
        graph = graph->parent;
    }
    return graph;
}

static cuh_Graph *graph_of(cuh_Entry *entry)
{
    return entry != NULL ? (cuh_Graph *)((char *)entry - offsetof(cuh_Graph, by_owner)) : NULL;
}

void cuh_graph_list_by_owner(cuh_Graph *child)
{
    child->by_owner.key = (uintptr_t)child->owner_node;
    child->next_of_owner = graph_of(cuh_table_put(&child->parent->children, &child->by_owner));
}

cuh_Graph *cuh_graph_find_by_owner(cuh_Graph *parent, CUgraphNode owner_node)
{
    return graph_of(cuh_table_find(&parent->children, (uintptr_t)owner_node));
}

static void unlist_by_owner(cuh_Graph *child)
{
    cuh_Graph *newer = cuh_graph_find_by_owner(child->parent, child->owner_node);
    if (newer != child) {
        while (newer->next_of_owner != child) {
            newer = newer->next_of_owner;
        }
        newer->next_of_owner = child->next_of_owner;
    } else if (child->next_of_owner != NULL) {
        cuh_table_put(&child->parent->children, &child->next_of_owner->by_owner);
    } else {
        cuh_table_remove(&child->parent->children, &child->by_owner);
    }
}

void cuh_graph_unlink(cuh_Graph *child)
{
    unlist_by_owner(child);
    if (child->previous_sibling != NULL) {
        child->previous_sibling->next_sibling = child->next_sibling;
    } else {
        child->parent->first_child = child->next_sibling;
    }
    if (child->next_sibling != NULL) {
        child->next_sibling->previous_sibling = child->previous_sibling;
    }
    child->parent = NULL;
}
