/* Executable graphs, each of which has a copy of its source. */
#include "graphs.h"
#include "nodes.h"

#include <stdlib.h>

/* The detail of an exec, or of a launch, which has only the holds. */
typedef struct Exec {
    FakeHolds holds;
    FakeObject *graph;
    unsigned long long flags;
    FakeMark *last_launch;
    FakeObject *stream; /* of a launch that a test has made, where it waits for the next member */
    uint32_t is_over;
} Exec;

static struct Spoiling {
    bool is_due;
    CUgraphInstantiateResult result;
    bool gives_exec;
} spoiling;

static void empty_exec(Exec *exec, const FakeClock *clock)
{
    fake_holds_clear(&exec->holds, clock);
    if (exec->graph != NULL) {
        fake_free(exec->graph);
        exec->graph = NULL;
    }
}

static void free_exec(FakeObject *object)
{
    Exec *exec = object->detail;
    if (exec->stream != NULL) {
        exec->is_over = 1;
        fake_run_what_is_ready();
        fake_free(exec->stream);
    }
    empty_exec(exec, NULL);
    fake_mark_release(exec->last_launch);
    free(exec);
}

static Exec *exec_of(FakeObject *object)
{
    return fake_detail(object, sizeof(Exec), free_exec);
}

static void take_holds(FakeHolds *holds, FakeObject *graph)
{
    fake_holds_copy(holds, &fake_graph_of(graph)->holds);
    fake_holds_clear(&fake_graph_of(graph)->holds, NULL);
    const FakeNode *node = NULL;
    LIST_FOREACH (node, &fake_graph_of(graph)->nodes, of_graph) {
        for (size_t i = 0; i < node->child_count; i++) {
            take_holds(holds, (FakeObject *)node->children[i]);
        }
    }
}

static void fill_exec(FakeObject *object, FakeObject *source)
{
    Exec *exec = exec_of(object);
    empty_exec(exec, NULL);
    exec->graph = fake_copy_graph(source);
    fake_set_counted(exec->graph, false);
    take_holds(&exec->holds, exec->graph);
}

static FakeObject *new_launch(FakeObject *exec)
{
    FakeObject *launch = (FakeObject *)fake_create("launch", false, 0, 0);
    fake_holds_copy(&exec_of(launch)->holds, &exec_of(exec)->holds);
    return launch;
}

void fake_end_launch(FakeObject *launch, const FakeClock *clock)
{
    empty_exec(exec_of(launch), clock);
    fake_free(launch);
}

size_t fake_graph_user_objects(CUgraphExec exec)
{
    size_t count = 0;
    FAKE_LOCKED(count = fake_holds_count(&exec_of((FakeObject *)exec)->holds));
    return count;
}

void fake_graph_spoil_instantiation(CUgraphInstantiateResult result, bool gives_exec)
{
    spoiling = (struct Spoiling){.is_due = true, .result = result, .gives_exec = gives_exec};
}

static bool has_cycle(FakeObject *graph)
{
    FakeNodes ordered = fake_nodes_in_order(graph);
    free(ordered.items);
    return ordered.count < fake_graph_of(graph)->node_count;
}

CUresult builtin_cuGraphInstantiateWithParams(CUgraphExec *out, CUgraph graph,
                                              CUDA_GRAPH_INSTANTIATE_PARAMS *params)
{
    if (out == NULL || graph == NULL || params == NULL) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    if (has_cycle((FakeObject *)graph)) {
        params->result_out = CUDA_GRAPH_INSTANTIATE_INVALID_STRUCTURE;
        return CUDA_ERROR_INVALID_VALUE;
    }
    params->result_out = spoiling.is_due ? spoiling.result : CUDA_GRAPH_INSTANTIATE_SUCCESS;
    FakeObject *exec = !spoiling.is_due || spoiling.gives_exec
                           ? (FakeObject *)fake_create("CUgraphExec", true, 0, 0)
                           : NULL;
    if (exec != NULL) {
        fill_exec(exec, (FakeObject *)graph);
        exec_of(exec)->flags = params->flags & ~(cuuint64_t)CUDA_GRAPH_INSTANTIATE_FLAG_UPLOAD;
        *out = (CUgraphExec)exec;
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

CUresult builtin_cuGraphExecGetFlags(CUgraphExec exec, cuuint64_t *flags)
{
    return exec != NULL ? FAKE_ANSWER(flags, exec_of((FakeObject *)exec)->flags)
                        : CUDA_ERROR_INVALID_VALUE;
}

/* An exec's launches and uploads follow each other, on whichever streams they are. */
static FakeQueue *queue_behind_launches(CUgraphExec handle, CUstream stream)
{
    FakeQueue *queue = handle != NULL ? fake_queue_for_work(stream) : NULL;
    if (queue == NULL || !fake_check_not_capturing(queue)) {
        return NULL;
    }
    FakeMark *last = exec_of((FakeObject *)handle)->last_launch;
    fake_submit(queue,
                (FakeWork){FAKE_WAIT, .awaited = last != NULL ? last->moment : (FakeMoment){0},
                           .mark = fake_mark_retain(last)});
    return queue;
}

static void mark_as_last(Exec *exec, FakeQueue *queue)
{
    fake_mark_release(exec->last_launch);
    exec->last_launch = fake_mark_queue(queue, NULL);
}

static FakeObject *launch_until_deleted(CUgraphExec exec)
{
    FakeObject *launch = new_launch((FakeObject *)exec);
    Exec *detail = exec_of(launch);
    detail->stream = (FakeObject *)fake_create("CUstream", false, 0, 0);
    FakeQueue *queue = queue_behind_launches(exec, (CUstream)detail->stream);
    fake_submit(queue, (FakeWork){FAKE_WAIT_FOR_VALUE, .to.address = (uintptr_t)&detail->is_over,
                                  .value = 1, .value_size = sizeof detail->is_over,
                                  .condition = CU_STREAM_WAIT_VALUE_EQ});
    mark_as_last(exec_of((FakeObject *)exec), queue);
    return launch;
}

uintptr_t fake_graph_launch(CUgraphExec exec)
{
    FakeObject *launch = NULL;
    FAKE_LOCKED(launch = launch_until_deleted(exec));
    return (uintptr_t)launch;
}

CUresult builtin_cuGraphUpload(CUgraphExec exec, CUstream stream)
{
    FakeQueue *queue = queue_behind_launches(exec, stream);
    if (queue == NULL) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    mark_as_last(exec_of((FakeObject *)exec), queue);
    return CUDA_SUCCESS;
}

/* What the last launch allocated must have been freed, unless the exec does that itself. */
static bool clear_allocations(const Exec *exec, FakeQueue *queue)
{
    const FakeNode *node = NULL;
    LIST_FOREACH (node, &fake_graph_of(exec->graph)->nodes, of_graph) {
        const FakeOperation *operation = node->operation;
        if (operation->type != CU_GRAPH_NODE_TYPE_MEM_ALLOC ||
            operation->allocation.pages->region->object == NULL) {
            continue;
        }
        if (!(exec->flags & CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH)) {
            return false;
        }
        fake_queue_free(queue, operation->allocation.pages->start, (FakeAct){.site = fake_site()});
    }
    return true;
}

/* The launch holds the exec's user objects until its last node has run. */
CUresult builtin_cuGraphLaunch(CUgraphExec handle, CUstream stream)
{
    FakeQueue *queue = queue_behind_launches(handle, stream);
    Exec *exec = queue != NULL ? exec_of((FakeObject *)handle) : NULL;
    if (exec == NULL || (exec->graph != NULL && !clear_allocations(exec, queue))) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    if (fake_call_failed()) {
        return CUDA_SUCCESS;
    }
    FakeObject *launch = new_launch((FakeObject *)handle);
    fake_set_counted(launch, false);
    if (exec->graph != NULL) {
        fake_queue_graph(queue, exec->graph, fake_site());
    }
    fake_submit(queue, (FakeWork){.kind = FAKE_END_OF_LAUNCH, .launch = launch});
    mark_as_last(exec, queue);
    return CUDA_SUCCESS;
}

static CUgraphExecUpdateResult compare_shapes(FakeObject *old, FakeObject *new)
{
    if (fake_graph_of(old)->node_count != fake_graph_of(new)->node_count) {
        return CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED;
    }
    const FakeNode *before = fake_graph_of(old)->nodes;
    const FakeNode *after = fake_graph_of(new)->nodes;
    for (; before != NULL; before = before->of_graph.next, after = after->of_graph.next) {
        if (before->operation->type != after->operation->type) {
            return CU_GRAPH_EXEC_UPDATE_ERROR_NODE_TYPE_CHANGED;
        }
        if (before->dependencies.count != after->dependencies.count) {
            return CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED;
        }
    }
    return CU_GRAPH_EXEC_UPDATE_SUCCESS;
}

CUresult builtin_cuGraphExecUpdate(CUgraphExec exec, CUgraph graph,
                                   CUgraphExecUpdateResultInfo *info)
{
    if (exec == NULL || graph == NULL || info == NULL) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    FakeObject *old = exec_of((FakeObject *)exec)->graph;
    *info = (CUgraphExecUpdateResultInfo){.result = fake_machine.stands_in
                                                        ? compare_shapes(old, (FakeObject *)graph)
                                                        : CU_GRAPH_EXEC_UPDATE_SUCCESS};
    if (info->result != CU_GRAPH_EXEC_UPDATE_SUCCESS) {
        return CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE;
    }
    /* The program still names the exec's nodes by those of its first source. */
    FakeNodes names = old != NULL ? fake_nodes_of(old) : (FakeNodes){0};
    for (size_t i = 0; i < names.count; i++) {
        names.items[i] = (CUgraphNode)fake_node_of(names.items[i])->original;
    }
    fill_exec((FakeObject *)exec, (FakeObject *)graph);
    fake_rename_originals(exec_of((FakeObject *)exec)->graph, names);
    free(names.items);
    return CUDA_SUCCESS;
}

static FakeNode *find_in_hierarchy(CUgraphNode original, FakeObject *graph)
{
    FakeNode *found = fake_find_copy(original, graph);
    const FakeNode *node = found == NULL ? fake_graph_of(graph)->nodes : NULL;
    for (; node != NULL && found == NULL; node = node->of_graph.next) {
        for (size_t i = 0; i < node->child_count && found == NULL; i++) {
            found = find_in_hierarchy(original, (FakeObject *)node->children[i]);
        }
    }
    return found;
}

FakeNode *fake_node_in_exec(CUgraphExec exec, CUgraphNode node)
{
    FakeObject *graph = exec != NULL ? exec_of((FakeObject *)exec)->graph : NULL;
    return graph != NULL ? find_in_hierarchy(node, graph) : NULL;
}

CUresult builtin_cuGraphNodeSetEnabled(CUgraphExec exec, CUgraphNode node, unsigned int is_enabled)
{
    FakeNode *own = fake_node_in_exec(exec, node);
    return own != NULL ? FAKE_ANSWER(&own->is_disabled, !is_enabled) : CUDA_ERROR_INVALID_VALUE;
}

CUresult builtin_cuGraphNodeGetEnabled(CUgraphExec exec, CUgraphNode node, unsigned int *is_enabled)
{
    const FakeNode *own = fake_node_in_exec(exec, node);
    return own != NULL ? FAKE_ANSWER(is_enabled, !own->is_disabled) : CUDA_ERROR_INVALID_VALUE;
}
/* Template revision 0.4.0 */
