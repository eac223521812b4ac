/* Following the driver when it copies a graph: snapshot the records, translate, then publish. */
#include "graph.h"

typedef struct UpdateBox {
    cuh_Box base;
    cuh_GraphHandle parent;
    cuh_GraphHandle source;
    cuh_GraphHandle old_child;
    cuh_Graph *snapshot;     /* null once published */
    cuh_GraphBox *new_child; /* memory for its handle, as the commit must not allocate */
} UpdateBox;

/* The translation has to do without allocating. */
static bool copy_attachments(cuh_Graph *copy, cuh_Graph *source)
{
    for (cuh_Entry *entry = NULL; (entry = cuh_table_next(&source->attachments, entry)) != NULL;) {
        cuh_Attached *original = malloc(sizeof *original);
        if (original == NULL) {
            return false;
        }
        *original = (cuh_Attached){{entry->key, copy->originals}, ((cuh_Attached *)entry)->owners};
        copy->originals = &original->entry;
    }
    return true;
}

static cuh_Graph *copy_tree(cuh_Graph *top)
{
    cuh_Graph *tree = NULL;
    cuh_Graph *last = NULL;
    cuh_Graph *last_copy = NULL;
    for (cuh_Graph *source = top; source != NULL; source = cuh_graph_next(source, top)) {
        cuh_Graph *copy = cuh_graph_new(source->raw, source->owner_node);
        if (copy == NULL) {
            cuh_graph_free_tree(tree);
            return NULL;
        }
        if (tree == NULL) {
            tree = copy;
        } else {
            for (; last != source->parent; last = last->parent) {
                last_copy = last_copy->parent;
            }
            cuh_graph_link(copy, last_copy);
        }
        if (!copy_attachments(copy, source)) {
            cuh_graph_free_tree(tree);
            return NULL;
        }
        last = source;
        last_copy = copy;
    }
    return tree;
}

/* Unpublished records that still name the source's nodes, or null without memory. */
static cuh_Graph *snapshot(cuh_Graph *source)
{
    cuh_HostPause pause = cuh_lock(&cuh_graph_mutex);
    cuh_Graph *tree = copy_tree(source);
    cuh_unlock(&cuh_graph_mutex, pause);
    return tree;
}

static CUresult translate_attachments(cuh_Graph *graph)
{
    for (cuh_Entry *entry = NULL; (entry = graph->originals) != NULL;) {
        CUgraphNode node = NULL;
        CUresult status =
            cuh_driver.GraphNodeFindInClone(&node, (CUgraphNode)entry->key, graph->raw);
        if (status != CUDA_SUCCESS || node == NULL ||
            cuh_table_find(&graph->attachments, (uintptr_t)node) != NULL) {
            return status != CUDA_SUCCESS ? status : CUDA_ERROR_INVALID_VALUE;
        }
        graph->originals = entry->next;
        entry->key = (uintptr_t)node;
        cuh_table_put(&graph->attachments, entry);
    }
    return CUDA_SUCCESS;
}

static CUresult locate_copy(cuh_Graph *child)
{
    CUgraph original = child->raw;
    CUresult status =
        cuh_driver.GraphNodeFindInClone(&child->owner_node, child->owner_node, child->parent->raw);
    if (status == CUDA_SUCCESS) {
        status = cuh_driver.GraphChildGraphNodeGetGraph(child->owner_node, &child->raw);
    }
    if (status == CUDA_SUCCESS) {
        cuh_placements_copy(child->raw, original);
    }
    return status;
}

static CUresult translate(cuh_Graph *tree, CUgraph copy)
{
    cuh_placements_copy(copy, tree->raw);
    tree->raw = copy;
    CUresult status = translate_attachments(tree);
    for (cuh_Graph *graph = tree->first_child; graph != NULL && status == CUDA_SUCCESS;
         graph = cuh_graph_next(graph, tree)) {
        status = locate_copy(graph);
        if (status == CUDA_SUCCESS) {
            status = translate_attachments(graph);
        }
    }
    return status;
}

/* Moves the snapshot's index and children into a graph that has a record already. */
static void merge(cuh_Graph *clone, cuh_Graph *tree)
{
    cuh_Table empty = clone->attachments;
    clone->attachments = tree->attachments;
    tree->attachments = empty;
    cuh_HostPause pause = cuh_lock(&cuh_graph_mutex);
    while (tree->first_child != NULL) {
        cuh_Graph *child = tree->first_child;
        tree->first_child = child->next_sibling;
        cuh_graph_publish(child, clone);
    }
    cuh_unlock(&cuh_graph_mutex, pause);
}

CUresult cuh_graph_copy_records(cuh_GraphHandle h_clone, cuh_GraphHandle h_source)
{
    cuh_Graph *clone = cuh_graph_if_live(h_clone);
    cuh_Graph *source = cuh_graph_if_live(h_source);
    if (clone == NULL || source == NULL || clone->attachments.size > 0) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    cuh_Graph *tree = snapshot(source);
    if (tree == NULL) {
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    bool calls_driver = tree->originals != NULL || tree->first_child != NULL;
    cuh_HostPause pause = calls_driver ? cuh_host_pause() : (cuh_HostPause){NULL};
    CUresult status = translate(tree, clone->raw);
    cuh_host_resume(pause);
    if (status == CUDA_SUCCESS) {
        merge(clone, tree);
    }
    cuh_graph_free_tree(tree);
    return status;
}

static void drop_update(cuh_Box *base)
{
    UpdateBox *box = (UpdateBox *)base;
    cuh_graph_free_tree(box->snapshot);
    free(box->new_child);
}

static const cuh_Kind update_kind = {
    .head = {cuh_box_release_counted},
    .drop = drop_update,
    .kept = CUH_KEPT(offsetof(UpdateBox, old_child.box), offsetof(UpdateBox, source.box),
                     offsetof(UpdateBox, parent.box)),
};

CUresult cuh_child_update_prepare(cuh_GraphHandle h_parent, cuh_GraphHandle h_old_child,
                                  CUgraphNode owner_node, cuh_GraphHandle h_source,
                                  cuh_PreparedChildGraphUpdate *out_prepared)
{
    cuh_Graph *parent = cuh_graph_if_live(h_parent);
    cuh_Graph *old_child = cuh_graph_if_live(h_old_child);
    cuh_Graph *source = cuh_graph_if_live(h_source);
    if (parent == NULL || old_child == NULL || source == NULL || old_child->parent != parent ||
        old_child->owner_node != owner_node || cuh_graph_root(source) == cuh_graph_root(parent)) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    UpdateBox *box = cuh_box_new(&update_kind, sizeof *box);
    if (box == NULL) {
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    box->parent = cuh_GraphHandle_retain_fast(h_parent);
    box->source = cuh_GraphHandle_retain_fast(h_source);
    box->old_child = cuh_GraphHandle_retain_fast(h_old_child);
    box->snapshot = snapshot(source);
    box->new_child = box->snapshot != NULL ? malloc(sizeof *box->new_child) : NULL;
    if (box->new_child == NULL) {
        return cuh_box_discard(&box->base, CUDA_ERROR_OUT_OF_MEMORY);
    }
    box->snapshot->owner_node = owner_node;
    out_prepared->box = &box->base;
    return CUDA_SUCCESS;
}

static CUresult commit_update(UpdateBox *box, cuh_GraphHandle *out_child)
{
    cuh_Graph *parent = cuh_graph_if_live(box->parent);
    cuh_Graph *old_child = cuh_graph_if_live(box->old_child);
    cuh_Graph *child = box->snapshot;
    if (parent == NULL || old_child == NULL) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    cuh_graph_forget_placements(old_child);
    CUgraph raw = NULL;
    CUresult status = cuh_driver.GraphChildGraphNodeGetGraph(child->owner_node, &raw);
    if (status == CUDA_SUCCESS) {
        status = translate(child, raw);
    }
    cuh_HostPause pause = cuh_lock(&cuh_graph_mutex);
    cuh_graph_kill(old_child); /* the driver has replaced it either way */
    if (status == CUDA_SUCCESS) {
        cuh_graph_publish(child, parent);
        *out_child = cuh_graph_start_box(box->new_child, child, box->parent);
        box->snapshot = NULL;
        box->new_child = NULL;
    }
    cuh_unlock(&cuh_graph_mutex, pause);
    return status;
}

CUresult cuh_child_update_commit(cuh_PreparedChildGraphUpdate *prepared, cuh_GraphHandle *out_child)
{
    UpdateBox *box = (UpdateBox *)prepared->box;
    if (box == NULL) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    prepared->box = NULL;
    return cuh_box_discard(&box->base, commit_update(box, out_child));
}
