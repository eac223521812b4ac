/* A graph's nodes, and copies of it. */
#include "graphs.h"

#include "holds.h"

#include <search.h>
#include <stdlib.h>

/* The detail of a graph, which has the first part, or of a node. */
typedef struct Detail {
    FakeObject *self;
    FakeHolds holds;
    struct Detail *nodes;
    void *copies; /* a search tree of the nodes that have an original */

    LINKS(Detail) of_graph;
    FakeObject *graph;
    FakeObject *child;
    FakeObject *original;
    size_t order; /* in which a node runs */
    FakeWork *work;
} Detail;

static struct Confusion {
    int lookups_left;
    CUgraphNode last_found;
} confusion;

static int compare_originals(const void *left, const void *right)
{
    uintptr_t a = (uintptr_t)((const Detail *)left)->original;
    uintptr_t b = (uintptr_t)((const Detail *)right)->original;
    return (a > b) - (a < b);
}

static FakeWork *copy_of_work(const FakeWork *work)
{
    FakeWork *copy = malloc(sizeof *copy);
    *copy = *work;
    copy->next = NULL;
    return copy;
}

static void free_detail(FakeObject *object)
{
    Detail *detail = object->detail;
    free(detail->work);
    fake_holds_clear(&detail->holds);
    while (detail->nodes != NULL) {
        fake_free(detail->nodes->self);
    }
    if (detail->graph != NULL) {
        LIST_TAKE_OUT(detail, of_graph);
        tdelete(detail, &((Detail *)detail->graph->detail)->copies, compare_originals);
    }
    if (detail->child != NULL) {
        fake_free(detail->child);
    }
    free(detail);
}

static Detail *detail_of(FakeObject *object)
{
    if (object->detail == NULL) {
        object->detail = calloc(1, sizeof(Detail));
        ((Detail *)object->detail)->self = object;
        object->on_destroy = free_detail;
    }
    return object->detail;
}

FakeHolds *fake_graph_holds(FakeObject *graph)
{
    return &detail_of(graph)->holds;
}

static FakeObject *create(const char *type)
{
    return (FakeObject *)fake_create(type, false, 0, 0);
}

static Detail *add_node(FakeObject *graph)
{
    Detail *node = detail_of(create("CUgraphNode"));
    fake_stop_counting(node->self);
    node->graph = graph;
    node->order = node->self->serial;
    LIST_ADD(&detail_of(graph)->nodes, node, of_graph);
    return node;
}

static FakeObject *copy_graph(FakeObject *source, bool is_embedded)
{
    FakeObject *graph = create("CUgraph");
    if (is_embedded) {
        fake_stop_counting(graph);
        graph->is_view = true;
    }
    fake_holds_copy(fake_graph_holds(graph), fake_graph_holds(source));
    Detail *original = NULL;
    LIST_FOREACH (original, &detail_of(source)->nodes, of_graph) {
        Detail *node = add_node(graph);
        node->original = original->self;
        node->order = original->order;
        node->work = original->work != NULL ? copy_of_work(original->work) : NULL;
        tsearch(node, &detail_of(graph)->copies, compare_originals);
        node->child = original->child != NULL ? copy_graph(original->child, true) : NULL;
    }
    return graph;
}

static CUgraphNode find_copy(CUgraphNode original, FakeObject *graph)
{
    Detail wanted = {.original = (FakeObject *)original};
    Detail **found = tfind(&wanted, &detail_of(graph)->copies, compare_originals);
    return found != NULL ? (CUgraphNode)(*found)->self : NULL;
}

static size_t order_of(const void *node)
{
    return ((const Detail *)((FakeObject *)*(const CUgraphNode *)node)->detail)->order;
}

static int compare_orders(const void *left, const void *right)
{
    size_t a = order_of(left);
    size_t b = order_of(right);
    return (a > b) - (a < b);
}

/* In the order of their making, which respects every edge that was given with a node. */
static CUgraphNode *nodes_in_order(FakeObject *graph, size_t *count)
{
    Detail *node = NULL;
    *count = 0;
    LIST_FOREACH (node, &detail_of(graph)->nodes, of_graph) {
        ++*count;
    }
    CUgraphNode *nodes = calloc(*count + 1, sizeof(CUgraphNode));
    size_t placed = 0;
    LIST_FOREACH (node, &detail_of(graph)->nodes, of_graph) {
        nodes[placed++] = (CUgraphNode)node->self;
    }
    qsort(nodes, *count, sizeof(CUgraphNode), compare_orders);
    return nodes;
}

FakeWork **fake_graph_flatten(FakeObject *graph, FakeHolds *holds, FakeWork **end)
{
    fake_holds_copy(holds, fake_graph_holds(graph));
    size_t count = 0;
    CUgraphNode *nodes = nodes_in_order(graph, &count);
    for (size_t i = 0; i < count; i++) {
        const Detail *node = ((FakeObject *)nodes[i])->detail;
        if (node->child != NULL) {
            end = fake_graph_flatten(node->child, holds, end);
        } else if (node->work != NULL) {
            *end = copy_of_work(node->work);
            end = &(*end)->next;
        }
    }
    free(nodes);
    return end;
}

uintptr_t fake_graph_new_node(uintptr_t graph)
{
    return (uintptr_t)add_node((FakeObject *)graph)->self;
}

CUgraphNode fake_graph_add_work(FakeObject *graph, FakeWork work)
{
    Detail *node = add_node(graph);
    node->work = copy_of_work(&work);
    return (CUgraphNode)node->self;
}

CUgraphNode fake_graph_add_node(CUgraph graph)
{
    fake_lock();
    FakeObject *node = add_node((FakeObject *)graph)->self;
    fake_unlock();
    return (CUgraphNode)node;
}

CUgraph fake_graph_clone(CUgraph graph)
{
    fake_lock();
    FakeObject *clone = copy_graph((FakeObject *)graph, false);
    fake_unlock();
    return (CUgraph)clone;
}

CUgraph fake_graph_embed(CUgraphNode node, CUgraph source)
{
    fake_lock();
    Detail *detail = detail_of((FakeObject *)node);
    if (detail->child != NULL) {
        fake_free(detail->child);
    }
    FakeObject *child = detail->child = copy_graph((FakeObject *)source, true);
    fake_unlock();
    return (CUgraph)child;
}

void fake_graph_move(CUgraphNode node, CUgraph graph)
{
    fake_lock();
    FakeObject *child = detail_of((FakeObject *)node)->child = (FakeObject *)graph;
    fake_stop_counting(child);
    child->is_view = true;
    fake_unlock();
}

CUgraphNode fake_graph_find_copy(CUgraphNode original, CUgraph copy)
{
    fake_lock();
    CUgraphNode node = find_copy(original, (FakeObject *)copy);
    fake_unlock();
    return node;
}

void fake_graph_confuse_clone(void)
{
    confusion = (struct Confusion){.lookups_left = 2};
}

CUresult builtin_cuGraphClone(CUgraph *clone, CUgraph original)
{
    *clone =
        (CUgraph)(original != NULL ? copy_graph((FakeObject *)original, false) : create("CUgraph"));
    return CUDA_SUCCESS;
}

/* What a test made with fake_new has no history, so it can stand for any node or clone. */
static bool is_bare(const FakeObject *object)
{
    return object != NULL && object->detail == NULL;
}

CUresult builtin_cuGraphNodeFindInClone(CUgraphNode *copy, CUgraphNode original, CUgraph clone)
{
    FakeObject *graph = fake_use("CUgraph", (uintptr_t)clone);
    if (is_bare(graph) && is_bare(fake_use("CUgraphNode", (uintptr_t)original))) {
        *copy = (CUgraphNode)fake_view("CUgraphNode", (uintptr_t)clone, (uintptr_t)original);
        return CUDA_SUCCESS;
    }
    *copy = graph != NULL ? find_copy(original, graph) : NULL;
    if (confusion.lookups_left > 0) {
        *copy = confusion.last_found = --confusion.lookups_left > 0 ? *copy : confusion.last_found;
    }
    return *copy != NULL ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult builtin_cuGraphChildGraphNodeGetGraph(CUgraphNode node, CUgraph *graph)
{
    FakeObject *object = fake_use("CUgraphNode", (uintptr_t)node);
    if (is_bare(object)) {
        *graph = (CUgraph)fake_view("CUgraph", (uintptr_t)node, 0);
        return CUDA_SUCCESS;
    }
    *graph = object != NULL ? (CUgraph)detail_of(object)->child : NULL;
    return *graph != NULL ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult builtin_cuGraphGetNodes(CUgraph graph, CUgraphNode *nodes, size_t *count)
{
    FakeObject *object = fake_use("CUgraph", (uintptr_t)graph);
    if (object == NULL || count == NULL) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    size_t found = 0;
    CUgraphNode *all = nodes_in_order(object, &found);
    for (size_t i = 0; nodes != NULL && i < *count; i++) {
        nodes[i] = i < found ? all[i] : NULL;
    }
    *count = nodes == NULL || found < *count ? found : *count;
    free(all);
    return CUDA_SUCCESS;
}

CUresult builtin_cuGraphNodeGetType(CUgraphNode node, CUgraphNodeType *type)
{
    FakeObject *object = fake_use("CUgraphNode", (uintptr_t)node);
    if (object == NULL) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    const Detail *detail = detail_of(object);
    *type = detail->child != NULL  ? CU_GRAPH_NODE_TYPE_GRAPH
            : detail->work != NULL ? detail->work->node_type
                                   : CU_GRAPH_NODE_TYPE_EMPTY;
    return CUDA_SUCCESS;
}

CUresult builtin_cuGraphAddChildGraphNode(CUgraphNode *node, CUgraph graph,
                                          const CUgraphNode *dependencies, size_t count,
                                          CUgraph child)
{
    (void)dependencies, (void)count;
    if (graph == NULL || child == NULL) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    FakeObject *copy = copy_graph((FakeObject *)child, true);
    Detail *added = add_node((FakeObject *)graph);
    added->child = copy;
    *node = (CUgraphNode)added->self;
    return CUDA_SUCCESS;
}
