/* Roots, the graphs nested in them, and their deaths. */
#include "graph.h"

cuh_Mutex cuh_graph_mutex;

static void forget_mutex(void)
{
    cuh_graph_mutex = (cuh_Mutex){0};
}

__attribute__((constructor)) static void watch_forks(void)
{
    cuh_os_after_fork(forget_mutex);
}

cuh_Table *cuh_graph_nodes(cuh_Graph *graph)
{
    if (graph->nodes_generation != cuh_fork_generation) {
        graph->nodes = (cuh_Table){0};
        graph->nodes_generation = cuh_fork_generation;
    }
    return &graph->nodes;
}

static void clear_indexes(cuh_Graph *graph)
{
    cuh_index_clear(&graph->attachments);
    cuh_index_clear(&graph->originals);
    cuh_table_forget(&graph->children);
}

void cuh_graph_free(cuh_Graph *graph)
{
    clear_indexes(graph);
    free(graph);
}

static CUresult destroy_root_graph(cuh_Box *base)
{
    return cuh_driver.GraphDestroy((CUgraph)base->entry.key);
}

static void destroy_hierarchy(cuh_Box *base)
{
    cuh_Graph *root = (cuh_Graph *)base;
    for (cuh_Graph *graph = root->next_owned; graph != NULL; graph = graph->next_owned) {
        cuh_registry_remove(&graph->box.base);
    }
    if (cuh_graph_raw(root) != NULL) {
        cuh_cleanup(base);
    }
}

static void drop_hierarchy(cuh_Box *base)
{
    cuh_Graph *root = (cuh_Graph *)base;
    while (root->next_owned != NULL) {
        cuh_Graph *graph = root->next_owned;
        root->next_owned = graph->next_owned;
        cuh_graph_free(graph);
    }
    clear_indexes(root);
    cuh_deferred_retry();
}

static const cuh_Kind graph_kind = {
    .head = {cuh_box_release_counted},
    .registry = &cuh_GraphHandle_registry,
    .destroy = destroy_hierarchy,
    .drop = drop_hierarchy,
    .call = destroy_root_graph,
    .call_name = "cuGraphDestroy",
};

cuh_Graph *cuh_graph_new(CUgraph raw, CUgraphNode owner_node)
{
    cuh_Graph *graph = malloc(sizeof *graph);
    if (graph != NULL) {
        *graph = (cuh_Graph){
            .box = {.base = cuh_box_start(&graph_kind), .counter = &graph->box.base},
            .owner_node = owner_node,
            .nodes_generation = cuh_fork_generation,
        };
        graph->box.base.counting = CUH_SHARES_COUNT;
        graph->box.base.entry.key = (uintptr_t)raw;
    }
    return graph;
}

void cuh_graph_publish(cuh_Graph *tree, cuh_Graph *parent)
{
    cuh_Graph *root = (cuh_Graph *)parent->box.counter;
    cuh_graph_link(tree, parent);
    for (cuh_Graph *graph = tree; graph != NULL; graph = cuh_graph_next(graph, tree)) {
        graph->box.counter = &root->box.base;
        graph->next_owned = root->next_owned;
        root->next_owned = graph;
        cuh_graph_list_by_owner(graph);
        cuh_registry_add(&graph->box.base);
    }
}

static void kill_one(cuh_Graph *graph)
{
    for (cuh_Entry *node = cuh_table_take_all(cuh_graph_nodes(graph)); node != NULL;
         node = node->next) {
        __atomic_store_n(&node->key, 0, __ATOMIC_RELAXED);
    }
    clear_indexes(graph);
    cuh_registry_remove(&graph->box.base);
    __atomic_store_n(&graph->box.base.entry.key, 0, __ATOMIC_RELAXED);
}

void cuh_graph_kill(cuh_Graph *tree)
{
    for (cuh_Graph *graph = tree; graph != NULL; graph = cuh_graph_next(graph, tree)) {
        kill_one(graph);
    }
    if (tree->parent != NULL) {
        cuh_graph_unlink(tree);
    }
}

CUresult cuh_graph_adopt(cuh_GraphHandle *out, CUgraph graph)
{
    cuh_Graph *root = cuh_graph_new(graph, NULL);
    if (root == NULL) {
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    cuh_registry_add(&root->box.base);
    *out = (cuh_GraphHandle){graph, &root->box.base};
    return CUDA_SUCCESS;
}

CUresult cuh_graph_adopt_child(cuh_GraphHandle *out, CUgraph child_graph, cuh_GraphHandle h_parent,
                               CUgraphNode owner_node)
{
    cuh_Graph *parent = cuh_graph_if_live(h_parent);
    if (parent == NULL) {
        return CUDA_SUCCESS;
    }
    cuh_mutex_lock(&cuh_graph_mutex);
    cuh_Box *box = cuh_registry_find(&cuh_GraphHandle_registry, (uintptr_t)child_graph, NULL);
    cuh_Graph *child = box == NULL ? cuh_graph_new(child_graph, owner_node) : NULL;
    if (child != NULL) {
        cuh_graph_publish(child, parent);
        box = cuh_box_retain(&child->box.base);
    }
    cuh_mutex_unlock(&cuh_graph_mutex);
    if (box == NULL) {
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    *out = (cuh_GraphHandle){child_graph, box};
    return CUDA_SUCCESS;
}

void cuh_graph_invalidate_children(cuh_GraphHandle h_parent, CUgraphNode owner_node)
{
    cuh_Graph *parent = cuh_graph_if_live(h_parent);
    if (parent == NULL) {
        return;
    }
    cuh_mutex_lock(&cuh_graph_mutex);
    for (cuh_Graph *child = cuh_graph_take_by_owner(parent, owner_node); child != NULL;
         child = child->next_of_owner) {
        if (cuh_graph_raw(child) != NULL) {
            cuh_graph_kill(child);
        }
    }
    cuh_mutex_unlock(&cuh_graph_mutex);
}

void cuh_graph_invalidate_root(cuh_GraphHandle h_root)
{
    cuh_Graph *root = cuh_graph_if_live(h_root);
    if (root != NULL && root->parent == NULL) {
        cuh_mutex_lock(&cuh_graph_mutex);
        cuh_graph_kill(root);
        cuh_mutex_unlock(&cuh_graph_mutex);
    }
}
