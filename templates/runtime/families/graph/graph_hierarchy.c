/* Roots, the graphs nested in them, and their deaths. */
#include "graph.h"

cuh_Mutex cuh_graph_mutex;
CUH_FORGET_AT_FORK(cuh_graph_mutex, NULL)

/* The roots that the layer owns, so that adopting one again gives the same handle. */
static cuh_Table roots;
CUH_FORGET_AT_FORK(roots, NULL)

static void unlist_root(cuh_GraphBox *box)
{
    if (box->as_root.key != 0) {
        cuh_table_remove(&roots, &box->as_root);
        box->as_root.key = 0;
    }
}

void cuh_graph_forget_placements(const cuh_Graph *tree)
{
    for (const cuh_Graph *graph = tree; graph != NULL; graph = cuh_graph_next(graph, tree)) {
        cuh_placements_remove(graph->raw, NULL);
    }
}

cuh_Table *cuh_graph_nodes(cuh_GraphBox *box)
{
    if (box->nodes_generation != cuh_fork_generation) {
        box->nodes = (cuh_Table){0};
        box->nodes_generation = cuh_fork_generation;
    }
    return &box->nodes;
}

cuh_Graph *cuh_graph_new(CUgraph raw, CUgraphNode owner_node)
{
    cuh_Graph *graph = malloc(sizeof *graph);
    if (graph != NULL) {
        *graph = (cuh_Graph){.raw = raw, .owner_node = owner_node};
    }
    return graph;
}

static void kill_handles(cuh_GraphBox *box)
{
    for (cuh_Entry *node = cuh_table_take_all(cuh_graph_nodes(box)); node != NULL;
         node = node->next) {
        CUH_STORE(&node->key, 0, CUH_RELAXED);
    }
    unlist_root(box);
    CUH_STORE(&box->shared.base.entry.key, 0, CUH_RELAXED);
    box->graph->box = NULL;
    box->graph = NULL;
}

static void free_record(cuh_Graph *graph)
{
    if (graph->box != NULL) {
        kill_handles(graph->box);
    }
    cuh_entries_free(cuh_table_take_all(&graph->attachments));
    cuh_entries_free(graph->originals);
    cuh_table_forget(&graph->children);
    free(graph);
}

void cuh_graph_free_tree(cuh_Graph *tree)
{
    while (tree != NULL) {
        cuh_Graph *child = tree->first_child;
        if (child != NULL) {
            tree->first_child = child->next_sibling;
            tree = child;
        } else {
            cuh_Graph *parent = tree->parent;
            free_record(tree);
            tree = parent;
        }
    }
}

void cuh_graph_publish(cuh_Graph *tree, cuh_Graph *parent)
{
    cuh_graph_link(tree, parent);
    for (cuh_Graph *graph = tree; graph != NULL; graph = cuh_graph_next(graph, tree)) {
        cuh_graph_list_by_owner(graph);
    }
}

void cuh_graph_kill(cuh_Graph *tree)
{
    if (tree->parent != NULL) {
        cuh_graph_unlink(tree);
    }
    cuh_graph_free_tree(tree);
}

static CUresult call_graph_destroy(cuh_Box *base)
{
    return cuh_driver.GraphDestroy((CUgraph)base->entry.key);
}

static cuh_Outcome destroy_if_root(cuh_Box *base)
{
    if (((cuh_GraphBox *)base)->parent != NULL || cuh_box_live_raw(base) == 0) {
        return CUH_ENDED;
    }
    cuh_HostPause pause = cuh_host_pause();
    cuh_graph_forget_placements(((cuh_GraphBox *)base)->graph);
    cuh_Outcome outcome = cuh_cleanup_attempt(base);
    cuh_host_resume(pause);
    return outcome;
}

static void drop_graph(cuh_Box *base)
{
    cuh_GraphBox *box = (cuh_GraphBox *)base;
    cuh_HostPause pause = cuh_lock(&cuh_graph_mutex);
    if (box->parent == NULL) {
        cuh_graph_free_tree(box->graph);
    } else if (box->graph != NULL) {
        kill_handles(box);
    }
    cuh_unlock(&cuh_graph_mutex, pause);
    if (box->parent == NULL) {
        cuh_collect_in_graph_call();
    }
}

static const cuh_Kind graph_kind = {
    .head = {cuh_box_release_counted},
    .attempt = destroy_if_root,
    .drop = drop_graph,
    .call = call_graph_destroy,
    .call_name = "cuGraphDestroy",
    .keeps_host_lock = true,
    .kept = CUH_KEPT(offsetof(cuh_GraphBox, parent), offsetof(cuh_GraphBox, context)),
};

cuh_GraphHandle cuh_graph_start_box(cuh_GraphBox *box, cuh_Graph *graph, cuh_GraphHandle h_parent)
{
    if (graph->box != NULL) {
        kill_handles(graph->box); /* its last release has begun on another thread */
    }
    *box = (cuh_GraphBox){
        .shared.base = cuh_box_start(&graph_kind),
        .graph = graph,
        .parent = cuh_box_retain(h_parent.box),
        .nodes_generation = cuh_fork_generation,
    };
    /* A lookup can find the box through its record, so no release may assume that it is alone. */
    box->shared.base.counting = CUH_COUNTS_ITSELF;
    box->shared.base.entry.key = (uintptr_t)graph->raw;
    graph->box = box;
    return (cuh_GraphHandle){graph->raw, &box->shared.base};
}

/* A graph whose nodes have lost their context can be neither cloned nor instantiated. */
CUresult cuh_graph_adopt(cuh_GraphHandle *out, CUgraph graph)
{
    CUcontext context = NULL;
    CUresult status = cuh_driver.CtxGetCurrent(&context);
    if (status != CUDA_SUCCESS) {
        return status;
    }
    cuh_GraphBox *box = malloc(sizeof *box);
    cuh_Graph *root = box != NULL ? cuh_graph_new(graph, NULL) : NULL;
    if (root == NULL) {
        free(box);
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    cuh_Box *context_box = cuh_context_find_box(context);
    cuh_mutex_lock(&cuh_graph_mutex);
    cuh_Entry *listing = cuh_table_find(&roots, (uintptr_t)graph);
    cuh_Box *owner =
        listing != NULL ? &CUH_OWNER_OF(cuh_GraphBox, as_root, listing)->shared.base : NULL;
    bool is_owned = owner != NULL && cuh_box_try_retain(owner);
    *out = is_owned ? (cuh_GraphHandle){graph, owner}
                    : cuh_graph_start_box(box, root, (cuh_GraphHandle){0});
    if (!is_owned) {
        box->context = context_box;
        box->as_root.key = (uintptr_t)graph;
        cuh_table_put(&roots, &box->as_root);
    }
    cuh_mutex_unlock(&cuh_graph_mutex);
    if (is_owned) {
        free(root);
        free(box);
        cuh_box_release(context_box);
    }
    return CUDA_SUCCESS;
}

/* The driver reuses a graph's address at once, so only the parent and the node identify a child. */
static CUresult find_or_add_child(cuh_GraphHandle *out, CUgraph raw, cuh_GraphHandle h_parent,
                                  CUgraphNode owner_node)
{
    cuh_Graph *parent = cuh_graph_if_live(h_parent);
    if (parent == NULL) {
        return CUDA_SUCCESS;
    }
    cuh_Graph *child = cuh_graph_find_by_owner(parent, owner_node);
    while (child != NULL && child->raw != raw) {
        child = cuh_graph_of(child->by_owner.older);
    }
    if (child != NULL && child->box != NULL && cuh_box_try_retain(&child->box->shared.base)) {
        *out = (cuh_GraphHandle){raw, &child->box->shared.base};
        return CUDA_SUCCESS;
    }
    cuh_GraphBox *box = malloc(sizeof *box);
    if (box != NULL && child == NULL) {
        child = cuh_graph_new(raw, owner_node);
        if (child != NULL) {
            cuh_graph_publish(child, parent);
        }
    }
    if (box == NULL || child == NULL) {
        free(box);
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    *out = cuh_graph_start_box(box, child, h_parent);
    return CUDA_SUCCESS;
}

CUresult cuh_graph_adopt_child(cuh_GraphHandle *out, CUgraph child_graph, cuh_GraphHandle h_parent,
                               CUgraphNode owner_node)
{
    cuh_HostPause pause = cuh_lock(&cuh_graph_mutex);
    CUresult status = find_or_add_child(out, child_graph, h_parent, owner_node);
    cuh_unlock(&cuh_graph_mutex, pause);
    return status;
}

CUresult cuh_graph_move(cuh_GraphHandle h_child, cuh_GraphHandle h_parent, CUgraphNode owner_node)
{
    cuh_Graph *child = cuh_graph_if_live(h_child);
    cuh_Graph *parent = cuh_graph_if_live(h_parent);
    if (child == NULL || parent == NULL || owner_node == NULL || child->parent != NULL ||
        cuh_graph_root(parent) == child) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    cuh_box_reclaim(h_child.box);
    cuh_HostPause pause = cuh_lock(&cuh_graph_mutex);
    unlist_root(child->box);
    child->owner_node = owner_node;
    child->box->parent = cuh_box_retain(h_parent.box);
    cuh_graph_link(child, parent);
    cuh_graph_list_by_owner(child);
    cuh_unlock(&cuh_graph_mutex, pause);
    return CUDA_SUCCESS;
}

void cuh_graph_invalidate_children(cuh_GraphHandle h_parent, CUgraphNode owner_node)
{
    cuh_HostPause pause = cuh_lock(&cuh_graph_mutex);
    cuh_Graph *parent = cuh_graph_if_live(h_parent);
    cuh_Graph *child = parent != NULL ? cuh_graph_find_by_owner(parent, owner_node) : NULL;
    while (child != NULL) {
        cuh_Graph *next = cuh_graph_of(child->by_owner.older);
        cuh_graph_forget_placements(child);
        cuh_graph_kill(child);
        child = next;
    }
    cuh_unlock(&cuh_graph_mutex, pause);
}

void cuh_graph_invalidate_root(cuh_GraphHandle h_root)
{
    cuh_HostPause pause = cuh_lock(&cuh_graph_mutex);
    cuh_Graph *root = cuh_graph_if_live(h_root);
    if (root != NULL && root->parent == NULL) {
        cuh_graph_forget_placements(root);
        cuh_graph_kill(root);
    }
    cuh_unlock(&cuh_graph_mutex, pause);
}
