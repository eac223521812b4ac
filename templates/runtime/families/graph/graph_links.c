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

void cuh_graph_list_by_owner(cuh_Graph *child)
{
    child->by_owner.entry.key = (uintptr_t)child->owner_node;
    cuh_table_push(&child->parent->children, &child->by_owner);
}

cuh_Graph *cuh_graph_find_by_owner(cuh_Graph *parent, CUgraphNode owner_node)
{
    return cuh_graph_of((cuh_Sibling *)cuh_table_find(&parent->children, (uintptr_t)owner_node));
}

void cuh_graph_unlink(cuh_Graph *child)
{
    cuh_table_pull(&child->parent->children, &child->by_owner);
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
