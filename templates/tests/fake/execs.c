/* Executable graphs, and their launches. */
#include "graphs.h"
#include "holds.h"

#include <stdlib.h>

/* The detail of an exec, or of a launch, which has no work of its own. */
typedef struct Exec {
    FakeHolds holds;
    FakeWork *work;
} Exec;

static struct Spoiling {
    bool is_due;
    CUgraphInstantiateResult result;
    bool gives_exec;
} spoiling;

static void empty_exec(Exec *exec)
{
    fake_holds_clear(&exec->holds);
    while (exec->work != NULL) {
        FakeWork *next = exec->work->next;
        free(exec->work);
        exec->work = next;
    }
}

static void free_exec(FakeObject *object)
{
    empty_exec(object->detail);
    free(object->detail);
}

static Exec *exec_of(FakeObject *object)
{
    if (object->detail == NULL) {
        object->detail = calloc(1, sizeof(Exec));
        object->on_destroy = free_exec;
    }
    return object->detail;
}

static void fill_exec(FakeObject *object, FakeObject *source)
{
    Exec *exec = exec_of(object);
    empty_exec(exec);
    fake_graph_flatten(source, &exec->holds, &exec->work);
}

static FakeObject *new_launch(FakeObject *exec)
{
    FakeObject *launch = (FakeObject *)fake_create("launch", false, 0, 0);
    fake_holds_copy(&exec_of(launch)->holds, &exec_of(exec)->holds);
    return launch;
}

uintptr_t fake_graph_launch(CUgraphExec exec)
{
    fake_lock();
    FakeObject *launch = new_launch((FakeObject *)exec);
    fake_unlock();
    return (uintptr_t)launch;
}

void fake_graph_spoil_instantiation(CUgraphInstantiateResult result, bool gives_exec)
{
    spoiling = (struct Spoiling){.is_due = true, .result = result, .gives_exec = gives_exec};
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
    FakeObject *launch = new_launch(object);
    fake_stop_counting(launch);
    for (const FakeWork *work = exec_of(object)->work; work != NULL; work = work->next) {
        fake_submit(queue, *work);
    }
    fake_submit(queue, (FakeWork){.kind = FAKE_END_OF_LAUNCH, .launch = launch});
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
