/* Graphs, execs and user objects. */
#include "graphs.h"

#include "queues.h"

#include <search.h>
#include <stdlib.h>

/* One reference to a user object, from a graph, an exec or a launch. */
typedef struct Hold {
    FakeObject *holder;
    FakeObject *object;
    LINKS(Hold) of_holder;
    LINKS(Hold) of_object;
} Hold;

/* The detail of every object in this file. Each type uses its own part. */
typedef struct Detail {
    FakeObject *self;
    struct Hold *holds;
    struct Detail *nodes;
    void *copies; /* a search tree of the nodes that have an original */

    LINKS(Detail) of_graph;
    FakeObject *graph;
    FakeObject *child;
    FakeObject *original;
    size_t order;   /* in which a node runs */
    FakeWork *work; /* of a node, or a list of all that an exec does */

    struct Hold *holders;
    unsigned own_references;
    CUhostFn destructor;
    void *payload;
} Detail;

static struct Spoiling {
    bool is_due;
    CUgraphInstantiateResult result;
    bool gives_exec;
    int confused_lookups;
    CUgraphNode last_found;
} spoiling;

static int compare_originals(const void *left, const void *right)
{
    uintptr_t a = (uintptr_t)((const Detail *)left)->original;
    uintptr_t b = (uintptr_t)((const Detail *)right)->original;
    return (a > b) - (a < b);
}

static void end_if_unreferenced(FakeObject *object)
{
    const Detail *detail = object->detail;
    if (detail->own_references == 0 && detail->holders == NULL) {
        fake_free(object);
    }
}

static void remove_hold(Hold *hold)
{
    FakeObject *object = hold->object;
    LIST_TAKE_OUT(hold, of_holder);
    LIST_TAKE_OUT(hold, of_object);
    free(hold);
    end_if_unreferenced(object);
}

static void remove_holds(Detail *holder)
{
    for (Hold *hold = holder->holds, *next = NULL; hold != NULL; hold = next) {
        next = hold->of_holder.next;
        remove_hold(hold);
    }
    holder->holds = NULL; /* It is already, but the static analyzer cannot follow the links. */
}

static void free_work(Detail *detail)
{
    while (detail->work != NULL) {
        FakeWork *next = detail->work->next;
        free(detail->work);
        detail->work = next;
    }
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
    free_work(detail);
    remove_holds(detail);
    for (Hold *hold = detail->holders, *next = NULL; hold != NULL; hold = next) {
        next = hold->of_object.next;
        remove_hold(hold);
    }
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
    if (detail->destructor != NULL) {
        fake_queue_callback(detail->destructor, detail->payload);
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

static FakeObject *create(const char *type)
{
    return (FakeObject *)fake_create(type, false, 0, 0);
}

static void add_hold(FakeObject *holder, FakeObject *object)
{
    Hold *hold = calloc(1, sizeof *hold);
    hold->holder = holder;
    hold->object = object;
    LIST_ADD(&detail_of(holder)->holds, hold, of_holder);
    LIST_ADD(&detail_of(object)->holders, hold, of_object);
}

static void copy_holds(FakeObject *holder, FakeObject *source, bool of_children_too)
{
    Hold *hold = NULL;
    LIST_FOREACH (hold, &detail_of(source)->holds, of_holder) {
        add_hold(holder, hold->object);
    }
    Detail *node = NULL;
    LIST_FOREACH (node, &detail_of(source)->nodes, of_graph) {
        if (of_children_too && node->child != NULL) {
            copy_holds(holder, node->child, true);
        }
    }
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
    copy_holds(graph, source, false);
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

/* Appends all that a graph does at `end`, and gives the new end. */
static FakeWork **list_work(FakeObject *graph, FakeWork **end)
{
    size_t count = 0;
    CUgraphNode *nodes = nodes_in_order(graph, &count);
    for (size_t i = 0; i < count; i++) {
        const Detail *node = ((FakeObject *)nodes[i])->detail;
        if (node->child != NULL) {
            end = list_work(node->child, end);
        } else if (node->work != NULL) {
            *end = copy_of_work(node->work);
            end = &(*end)->next;
        }
    }
    free(nodes);
    return end;
}

static void fill_exec(FakeObject *exec, FakeObject *source)
{
    remove_holds(detail_of(exec));
    copy_holds(exec, source, true);
    free_work(detail_of(exec));
    list_work(source, &detail_of(exec)->work);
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

uintptr_t fake_graph_launch(CUgraphExec exec)
{
    fake_lock();
    FakeObject *launch = create("launch");
    copy_holds(launch, (FakeObject *)exec, false);
    fake_unlock();
    return (uintptr_t)launch;
}

void fake_graph_spoil_instantiation(CUgraphInstantiateResult result, bool gives_exec)
{
    spoiling = (struct Spoiling){.is_due = true, .result = result, .gives_exec = gives_exec};
}

void fake_graph_confuse_clone(void)
{
    spoiling = (struct Spoiling){.confused_lookups = 2};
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
    if (spoiling.confused_lookups > 0) {
        *copy = spoiling.last_found = --spoiling.confused_lookups > 0 ? *copy : spoiling.last_found;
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

CUresult builtin_cuGraphInstantiateWithParams(CUgraphExec *exec, CUgraph graph,
                                              CUDA_GRAPH_INSTANTIATE_PARAMS *params)
{
    FakeObject *source = fake_use("CUgraph", (uintptr_t)graph);
    if (source == NULL) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    params->result_out = spoiling.is_due ? spoiling.result : CUDA_GRAPH_INSTANTIATE_SUCCESS;
    if (!spoiling.is_due || spoiling.gives_exec) {
        *exec = (CUgraphExec)fake_create("CUgraphExec", true, 0, 0);
        fill_exec((FakeObject *)*exec, source);
    }
    spoiling.is_due = false;
    return CUDA_SUCCESS;
}

CUresult builtin_cuGraphInstantiateWithFlags(CUgraphExec *exec, CUgraph graph,
                                             unsigned long long flags)
{
    return builtin_cuGraphInstantiateWithParams(exec, graph,
                                                &(CUDA_GRAPH_INSTANTIATE_PARAMS){.flags = flags});
}

/* The launch holds the exec's user objects until its last node has run. */
CUresult builtin_cuGraphLaunch(CUgraphExec exec, CUstream stream)
{
    FakeObject *object = fake_use("CUgraphExec", (uintptr_t)exec);
    FakeQueue *queue = object != NULL ? fake_queue_for_work(stream) : NULL;
    if (queue == NULL || !fake_check_not_capturing(queue)) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    FakeObject *launch = create("launch");
    fake_stop_counting(launch);
    copy_holds(launch, object, false);
    for (const FakeWork *work = detail_of(object)->work; work != NULL; work = work->next) {
        fake_submit(queue, *work);
    }
    fake_submit(queue, (FakeWork){.kind = FAKE_END_OF_LAUNCH, .launch = launch});
    return CUDA_SUCCESS;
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

CUresult builtin_cuGraphExecUpdate(CUgraphExec exec, CUgraph graph,
                                   CUgraphExecUpdateResultInfo *info)
{
    FakeObject *object = fake_use("CUgraphExec", (uintptr_t)exec);
    FakeObject *source = fake_use("CUgraph", (uintptr_t)graph);
    if (object == NULL || source == NULL) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    fill_exec(object, source);
    info->result = CU_GRAPH_EXEC_UPDATE_SUCCESS;
    return CUDA_SUCCESS;
}

CUresult builtin_cuUserObjectCreate(CUuserObject *out, void *payload, CUhostFn destructor,
                                    unsigned int references, unsigned int flags)
{
    if (references == 0 || flags != CU_USER_OBJECT_NO_DESTRUCTOR_SYNC) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    Detail *detail = detail_of(create("CUuserObject"));
    detail->own_references = references;
    detail->destructor = destructor;
    detail->payload = payload;
    *out = (CUuserObject)detail->self;
    return CUDA_SUCCESS;
}

static void give_up_references(FakeObject *object, unsigned int count)
{
    if (detail_of(object)->own_references < count) {
        fake_violation("the caller has fewer references to this user object");
        return;
    }
    detail_of(object)->own_references -= count;
    end_if_unreferenced(object);
}

CUresult builtin_cuUserObjectRelease(CUuserObject user_object, unsigned int count)
{
    FakeObject *object = fake_use("CUuserObject", (uintptr_t)user_object);
    if (object == NULL) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    give_up_references(object, count);
    return CUDA_SUCCESS;
}

CUresult builtin_cuGraphRetainUserObject(CUgraph graph, CUuserObject user_object,
                                         unsigned int count, unsigned int flags)
{
    FakeObject *holder = fake_use("CUgraph", (uintptr_t)graph);
    FakeObject *object = fake_use("CUuserObject", (uintptr_t)user_object);
    if (holder == NULL || object == NULL) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    for (unsigned int i = 0; i < count; i++) {
        add_hold(holder, object);
    }
    give_up_references(object, flags == CU_GRAPH_USER_OBJECT_MOVE ? count : 0);
    return CUDA_SUCCESS;
}

CUresult builtin_cuGraphReleaseUserObject(CUgraph graph, CUuserObject user_object,
                                          unsigned int count)
{
    FakeObject *holder = fake_use("CUgraph", (uintptr_t)graph);
    FakeObject *object = fake_use("CUuserObject", (uintptr_t)user_object);
    if (holder == NULL || object == NULL || count != 1) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    Hold *hold = NULL;
    LIST_FOREACH (hold, &detail_of(object)->holders, of_object) {
        if (hold->holder == holder) {
            remove_hold(hold);
            return CUDA_SUCCESS;
        }
    }
    fake_violation("the graph holds no reference to this user object");
    return CUDA_ERROR_INVALID_VALUE;
}
