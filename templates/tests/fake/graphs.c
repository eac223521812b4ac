/* A graph's nodes, and copies of it. */
#include "graphs.h"

#include "nodes.h"

#include <search.h>
#include <stdlib.h>

static struct Confusion {
    int lookups_left;
    CUgraphNode last_found;
} confusion;

void fake_nodes_add(FakeNodes *nodes, CUgraphNode node)
{
    nodes->items = fake_with_room(nodes->items, nodes->count, sizeof(CUgraphNode));
    nodes->items[nodes->count++] = node;
}

bool fake_nodes_have(FakeNodes nodes, CUgraphNode node)
{
    while (nodes.count > 0 && nodes.items[nodes.count - 1] != node) {
        nodes.count--;
    }
    return nodes.count > 0;
}

void fake_nodes_remove(FakeNodes *nodes, CUgraphNode node)
{
    size_t kept = 0;
    for (size_t i = 0; i < nodes->count; i++) {
        nodes->items[kept] = nodes->items[i];
        kept += nodes->items[i] != node;
    }
    nodes->count = kept;
}

bool fake_are_nodes_of(const FakeObject *graph, FakeNodes nodes)
{
    for (size_t i = 0; i < nodes.count; i++) {
        if (nodes.items == NULL || fake_use("CUgraphNode", (uintptr_t)nodes.items[i]) == NULL ||
            fake_node_of(nodes.items[i])->graph != graph) {
            return false;
        }
    }
    return true;
}

static int compare_originals(const void *left, const void *right)
{
    return fake_compare((uintptr_t)((const FakeNode *)left)->original,
                        (uintptr_t)((const FakeNode *)right)->original);
}

static void free_graph(FakeObject *object)
{
    FakeGraph *graph = object->detail;
    fake_holds_clear(&graph->holds, NULL);
    graph->is_going = true;
    while (graph->nodes != NULL) {
        fake_free(graph->nodes->self);
    }
    free(graph);
}

FakeGraph *fake_graph_of(FakeObject *graph)
{
    return fake_detail(graph, sizeof(FakeGraph), free_graph);
}

void fake_drop_children(FakeNode *node)
{
    while (node->child_count > 0) {
        fake_free((FakeObject *)node->children[--node->child_count]);
    }
}

static void leave_graph(FakeNode *node)
{
    FakeGraph *graph = node->graph->detail;
    LIST_TAKE_OUT(node, of_graph);
    graph->node_count--;
    if (node->original != NULL) {
        tdelete(node, &graph->copies, compare_originals);
    }
    for (size_t i = 0; i < node->dependencies.count && !graph->is_going; i++) {
        fake_nodes_remove(&fake_node_of(node->dependencies.items[i])->dependents,
                          (CUgraphNode)node->self);
    }
    for (size_t i = 0; i < node->dependents.count && !graph->is_going; i++) {
        fake_nodes_remove(&fake_node_of(node->dependents.items[i])->dependencies,
                          (CUgraphNode)node->self);
    }
}

static void free_node(FakeObject *object)
{
    FakeNode *node = object->detail;
    if (node->graph != NULL) {
        leave_graph(node);
    }
    fake_operation_release(node->operation);
    fake_drop_children(node);
    free(node->children);
    free(node->dependencies.items);
    free(node->dependents.items);
    free(node);
}

static FakeOperation *nothing_to_do(void)
{
    static FakeOperation nothing = {CU_GRAPH_NODE_TYPE_EMPTY, .references = 1};
    nothing.references++;
    return &nothing;
}

FakeNode *fake_node_of(CUgraphNode handle)
{
    FakeNode *node = fake_detail((FakeObject *)handle, sizeof(FakeNode), free_node);
    node->self = (FakeObject *)handle;
    node->operation = node->operation != NULL ? node->operation : nothing_to_do();
    return node;
}

/* It is part of something else, and so no leak of its own. */
static FakeObject *create_part(const char *type)
{
    FakeObject *object = (FakeObject *)fake_create(type, false, 0, 0);
    fake_set_counted(object, false);
    return object;
}

void fake_add_edge(CUgraphNode from, CUgraphNode to)
{
    fake_nodes_add(&fake_node_of(from)->dependents, to);
    fake_nodes_add(&fake_node_of(to)->dependencies, from);
}

FakeNode *fake_add_node(FakeObject *graph, FakeOperation *operation, FakeNodes dependencies)
{
    FakeNode *node = fake_node_of((CUgraphNode)create_part("CUgraphNode"));
    if (operation != NULL) {
        fake_operation_release(node->operation);
        node->operation = operation;
    }
    node->graph = graph;
    LIST_ADD(&fake_graph_of(graph)->nodes, node, of_graph);
    fake_graph_of(graph)->node_count++;
    for (size_t i = 0; i < dependencies.count; i++) {
        fake_add_edge(dependencies.items[i], (CUgraphNode)node->self);
    }
    return node;
}

void fake_add_child(FakeNode *node, FakeObject *graph)
{
    fake_set_counted(graph, false);
    graph->is_view = true;
    node->children = fake_with_room(node->children, node->child_count, sizeof(CUgraph));
    node->children[node->child_count++] = (CUgraph)graph;
}

FakeNodes fake_nodes_of(FakeObject *graph)
{
    size_t count = fake_graph_of(graph)->node_count;
    FakeNodes nodes = {fake_zeroed(count, sizeof(CUgraphNode)), count};
    FakeNode *node = NULL;
    LIST_FOREACH (node, &fake_graph_of(graph)->nodes, of_graph) {
        nodes.items[--count] = (CUgraphNode)node->self;
    }
    return nodes;
}

FakeNodes fake_nodes_in_order(FakeObject *graph)
{
    FakeNodes all = fake_nodes_of(graph);
    FakeNodes ordered = {0};
    for (size_t i = 0; i < all.count; i++) {
        FakeNode *node = fake_node_of(all.items[i]);
        node->unvisited = node->dependencies.count;
        if (node->unvisited == 0) {
            fake_nodes_add(&ordered, all.items[i]);
        }
    }
    for (size_t done = 0; done < ordered.count; done++) {
        FakeNodes dependents = fake_node_of(ordered.items[done])->dependents;
        for (size_t i = 0; i < dependents.count; i++) {
            if (--fake_node_of(dependents.items[i])->unvisited == 0) {
                fake_nodes_add(&ordered, dependents.items[i]);
            }
        }
    }
    free(all.items);
    return ordered;
}

static void copy_node(FakeObject *graph, FakeNode *original)
{
    original->operation->references++;
    FakeNode *node = original->copy = fake_add_node(graph, original->operation, (FakeNodes){0});
    node->original = original->self;
    tsearch(node, &fake_graph_of(graph)->copies, compare_originals);
    for (size_t i = 0; i < original->child_count; i++) {
        fake_add_child(node, fake_copy_graph((FakeObject *)original->children[i]));
    }
}

FakeObject *fake_copy_graph(FakeObject *source)
{
    FakeObject *graph = (FakeObject *)fake_create("CUgraph", false, 0, 0);
    fake_holds_copy(&fake_graph_of(graph)->holds, &fake_graph_of(source)->holds);
    FakeNodes originals = fake_nodes_of(source);
    for (size_t i = 0; i < originals.count; i++) {
        copy_node(graph, fake_node_of(originals.items[i]));
    }
    for (size_t i = 0; i < originals.count; i++) {
        const FakeNode *original = fake_node_of(originals.items[i]);
        for (size_t j = 0; j < original->dependencies.count; j++) {
            fake_add_edge((CUgraphNode)fake_node_of(original->dependencies.items[j])->copy->self,
                          (CUgraphNode)original->copy->self);
        }
    }
    free(originals.items);
    return graph;
}

FakeNode *fake_find_copy(CUgraphNode original, FakeObject *graph)
{
    FakeNode wanted = {.original = (FakeObject *)original};
    FakeNode **found = tfind(&wanted, &fake_graph_of(graph)->copies, compare_originals);
    return found != NULL ? *found : NULL;
}

void fake_rename_originals(FakeObject *object, FakeNodes originals)
{
    FakeGraph *graph = fake_graph_of(object);
    FakeNode *node = NULL;
    if (originals.count != graph->node_count) {
        return;
    }
    LIST_FOREACH (node, &graph->nodes, of_graph) {
        tdelete(node, &graph->copies, compare_originals);
    }
    LIST_FOREACH (node, &graph->nodes, of_graph) {
        node->original = (FakeObject *)originals.items[--originals.count];
        tsearch(node, &graph->copies, compare_originals);
    }
}

static CUgraphNode find_copy(CUgraphNode original, FakeObject *graph)
{
    const FakeNode *copy = fake_find_copy(original, graph);
    return copy != NULL ? (CUgraphNode)copy->self : NULL;
}

uintptr_t fake_graph_new_node(uintptr_t graph)
{
    return (uintptr_t)fake_add_node((FakeObject *)graph, NULL, (FakeNodes){0})->self;
}

CUgraphNode fake_graph_add_node(CUgraph graph)
{
    uintptr_t node = 0;
    FAKE_LOCKED(node = fake_graph_new_node((uintptr_t)graph));
    return (CUgraphNode)node;
}

CUgraph fake_graph_clone(CUgraph graph)
{
    FakeObject *clone = NULL;
    FAKE_LOCKED(clone = fake_copy_graph((FakeObject *)graph));
    return (CUgraph)clone;
}

CUgraph fake_graph_embed(CUgraphNode node, CUgraph source)
{
    fake_lock();
    fake_drop_children(fake_node_of(node));
    FakeObject *child = fake_copy_graph((FakeObject *)source);
    fake_add_child(fake_node_of(node), child);
    fake_unlock();
    return (CUgraph)child;
}

void fake_graph_move(CUgraphNode node, CUgraph graph)
{
    FAKE_LOCKED(fake_add_child(fake_node_of(node), (FakeObject *)graph));
}

CUgraphNode fake_graph_find_copy(CUgraphNode original, CUgraph copy)
{
    CUgraphNode node = NULL;
    FAKE_LOCKED(node = find_copy(original, (FakeObject *)copy));
    return node;
}

void fake_graph_confuse_clone(void)
{
    confusion = (struct Confusion){.lookups_left = 2};
}

CUresult builtin_cuGraphClone(CUgraph *clone, CUgraph original)
{
    if (clone == NULL || original == NULL) {
        return fake_go_on_if(false);
    }
    if (fake_has_memory_nodes((FakeObject *)original)) {
        return CUDA_ERROR_NOT_SUPPORTED;
    }
    return FAKE_ANSWER(clone, (CUgraph)fake_copy_graph((FakeObject *)original));
}

bool fake_has_memory_nodes(FakeObject *graph)
{
    const FakeNode *node = fake_graph_of(graph)->nodes;
    while (node != NULL && node->operation->type != CU_GRAPH_NODE_TYPE_MEM_ALLOC &&
           node->operation->type != CU_GRAPH_NODE_TYPE_MEM_FREE) {
        node = node->of_graph.next;
    }
    return node != NULL;
}

/* What a test made with fake_new has no history, so it can stand for any node or clone. */
static bool is_bare(const FakeObject *object)
{
    return object != NULL && object->detail == NULL;
}

CUresult builtin_cuGraphNodeFindInClone(CUgraphNode *out, CUgraphNode original, CUgraph clone)
{
    FakeObject *graph = (FakeObject *)clone;
    if (is_bare(graph) && is_bare((FakeObject *)original)) {
        return FAKE_ANSWER(
            out, (CUgraphNode)fake_view("CUgraphNode", (uintptr_t)clone, (uintptr_t)original));
    }
    CUgraphNode copy = graph != NULL ? find_copy(original, graph) : NULL;
    if (confusion.lookups_left > 0) {
        copy = confusion.last_found = --confusion.lookups_left > 0 ? copy : confusion.last_found;
    }
    fake_refuse(copy != NULL ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE);
    return FAKE_ANSWER(out, copy);
}

CUresult builtin_cuGraphChildGraphNodeGetGraph(CUgraphNode node, CUgraph *graph)
{
    if (is_bare((FakeObject *)node)) {
        return FAKE_ANSWER(graph, (CUgraph)fake_view("CUgraph", (uintptr_t)node, 0));
    }
    if (node == NULL || fake_node_of(node)->child_count == 0) {
        fake_refuse(CUDA_ERROR_INVALID_VALUE);
        return CUDA_SUCCESS;
    }
    return FAKE_ANSWER(graph, fake_node_of(node)->children[0]);
}

CUresult builtin_cuGraphDestroyNode(CUgraphNode node)
{
    if (node == NULL) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    fake_free((FakeObject *)node);
    return CUDA_SUCCESS;
}
/* Template revision 0.4.0 */
