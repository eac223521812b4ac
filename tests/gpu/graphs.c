/* What a node uses lives for as long as the real driver can run it. */
#include "kernels.h"

#include <time.h>

/* A device int that holds `value`, and counts in `*holds` while the layer keeps it. */
typedef struct Input {
    CUdeviceptr pointer;
    cuh_OpaqueHandle memory;
    cuh_OpaqueHandle witness;
} Input;

static Input new_input(int value, int *holds)
{
    cuh_DevicePtrHandle memory = new_int();
    Input input = {.pointer = cuh_as_cu(memory), .memory = cuh_as_opaque(memory)};
    gpu_run("store", input.pointer, (uint64_t)value);
    cuh_release(&memory);
    MUST(cuh_make_opaque_py(&input.witness, holds));
    return input;
}

static void drop(Input *input)
{
    cuh_release(&input->memory);
    cuh_release(&input->witness);
}

/* The driver lets go on a thread of its own, some time later. */
static int settled(const int *holds, int expected)
{
    for (int i = 0; i < (expected == 0 ? 1000 : 20) && *holds != 0; i++) {
        nanosleep(&(struct timespec){.tv_nsec = 5000000}, NULL);
        cuh_retry_deferred_cleanup();
    }
    return *holds;
}

#define ASSERT_HOLDS(holds, expected) assert_int_equal(settled(&(holds), expected), expected)

static cuh_GraphHandle new_graph(void)
{
    CUgraph raw = NULL;
    cuh_GraphHandle graph;
    MUST(RAW(cuGraphCreate)(&raw, 0));
    MUST(cuh_create_graph_handle(&graph, raw));
    return graph;
}

static CUDA_KERNEL_NODE_PARAMS kernel_params(const char *name, void **arguments)
{
    cuh_KernelHandle kernel = gpu_kernel(name);
    CUDA_KERNEL_NODE_PARAMS params = {.kernelParams = arguments};
    params.gridDimX = params.gridDimY = params.gridDimZ = 1;
    params.blockDimX = params.blockDimY = params.blockDimZ = 1;
    MUST(RAW(cuKernelGetFunction)(&params.func, cuh_as_cu(kernel)));
    cuh_release(&kernel);
    return params;
}

static CUgraphNode add_copy(cuh_GraphHandle graph, CUdeviceptr result, int value, int *holds)
{
    Input input = new_input(value, holds);
    CUDA_KERNEL_NODE_PARAMS params = kernel_params("copy", (void *[]){&result, &input.pointer});
    cuh_PreparedAttachment prepared;
    CUgraphNode node = NULL;
    MUST(cuh_graph_prepare_attachment(graph, input.memory, input.witness, &prepared));
    MUST(RAW(cuGraphAddKernelNode)(&node, cuh_as_cu(graph), NULL, 0, &params));
    MUST(cuh_graph_commit_attachment(&prepared, node));
    drop(&input);
    return node;
}

static cuh_GraphExecHandle instantiate(cuh_GraphHandle graph)
{
    CUDA_GRAPH_INSTANTIATE_PARAMS params = {0};
    cuh_GraphExecHandle exec;
    MUST(cuh_create_graph_exec_handle(&exec, graph, &params));
    return exec;
}

static int launch(cuh_GraphExecHandle exec, cuh_DevicePtrHandle result)
{
    MUST(RAW(cuGraphLaunch)(cuh_as_cu(exec), NULL));
    return gpu_read(cuh_as_cu(result));
}

static void replace_input(cuh_GraphHandle graph, CUgraphNode node, CUdeviceptr result, Input input)
{
    cuh_PreparedAttachment prepared;
    MUST(cuh_graph_prepare_attachment(graph, input.memory, input.witness, &prepared));
#if CUDA_VERSION >= 12020
    void *arguments[] = {&result, &input.pointer};
    CUgraphNodeParams params = {.type = CU_GRAPH_NODE_TYPE_KERNEL};
    params.kernel.func = kernel_params("copy", NULL).func;
    params.kernel.kernelParams = arguments;
    params.kernel.gridDimX = params.kernel.gridDimY = params.kernel.gridDimZ = 1;
    params.kernel.blockDimX = params.kernel.blockDimY = params.kernel.blockDimZ = 1;
    MUST(cuh_graph_node_set_params(node, &params, primary, NULL));
#else
    (void)result;
    runner_skip("this needs newer headers");
#endif
    MUST(cuh_graph_commit_attachment(&prepared, node));
    drop(&input);
}

GPU_SCENARIO(execs_outlive_replaced_parameters_and_their_source)
{
    static int old_holds, new_holds;
    cuh_DevicePtrHandle result = new_int();
    cuh_GraphHandle graph = new_graph();
    CUgraphNode node = add_copy(graph, cuh_as_cu(result), 1, &old_holds);
    cuh_GraphExecHandle before = instantiate(graph);
    replace_input(graph, node, cuh_as_cu(result), new_input(2, &new_holds));
    cuh_GraphExecHandle after = instantiate(graph);
    cuh_release(&graph);

    ASSERT_HOLDS(old_holds, 1);
    ASSERT_HOLDS(new_holds, 1);
    assert_int_equal(launch(before, result), 1);
    assert_int_equal(launch(after, result), 2);
    cuh_release(&before);
    ASSERT_HOLDS(old_holds, 0);
    ASSERT_HOLDS(new_holds, 1);
    cuh_release(&after);
    ASSERT_HOLDS(new_holds, 0);
    cuh_release(&result);
}

GPU_SCENARIO(running_launch_keeps_its_owners)
{
    static int holds;
    uint64_t a_second = 1000000000;
    cuh_DevicePtrHandle result = new_int();
    cuh_GraphHandle graph = new_graph();
    CUgraphNode copy = add_copy(graph, cuh_as_cu(result), 3, &holds);
    CUDA_KERNEL_NODE_PARAMS params = kernel_params("pause", (void *[]){&a_second});
    CUgraphNode pause = NULL;
    MUST(RAW(cuGraphAddKernelNode)(&pause, cuh_as_cu(graph), &copy, 1, &params));
    cuh_GraphExecHandle exec = instantiate(graph);
    MUST(RAW(cuGraphLaunch)(cuh_as_cu(exec), NULL));
    cuh_release(&exec);
    cuh_release(&graph);

    int seen = settled(&holds, 1);
    assert_true(seen == 1 || RAW(cuStreamQuery)(NULL) == CUDA_SUCCESS);
    assert_int_equal(gpu_read(cuh_as_cu(result)), 3);
    ASSERT_HOLDS(holds, 0);
    cuh_release(&result);
}

GPU_SCENARIO(clone_carries_attachments_through_a_child_update)
{
    static int old_holds, new_holds;
    cuh_DevicePtrHandle result = new_int();
    cuh_GraphHandle parent = new_graph();
    cuh_GraphHandle source = new_graph();
    cuh_GraphHandle child;
    CUgraphNode owner = NULL;
    CUgraph raw = NULL;
    add_copy(source, cuh_as_cu(result), 4, &old_holds);
    MUST(RAW(cuGraphAddChildGraphNode)(&owner, cuh_as_cu(parent), NULL, 0, cuh_as_cu(source)));
    MUST(RAW(cuGraphChildGraphNodeGetGraph)(owner, &raw));
    MUST(cuh_create_child_graph_handle(&child, raw, parent, owner));
    MUST(cuh_graph_clone_attachments(child, source));
    cuh_release(&source);

    cuh_GraphHandle clone;
    MUST(RAW(cuGraphClone)(&raw, cuh_as_cu(parent)));
    MUST(cuh_create_graph_handle(&clone, raw));
    MUST(cuh_graph_clone_attachments(clone, parent));

    cuh_PreparedChildGraphUpdate update;
    cuh_GraphHandle new_child;
    source = new_graph();
    add_copy(source, cuh_as_cu(result), 5, &new_holds);
    MUST(cuh_graph_prepare_child_graph_update(parent, child, owner, source, &update));
#if CUDA_VERSION >= 12020
    CUgraphNodeParams params = {.type = CU_GRAPH_NODE_TYPE_GRAPH};
    params.graph.graph = cuh_as_cu(source);
    MUST(cuh_graph_node_set_params(owner, &params, (cuh_ContextHandle){0}, NULL));
#endif
    MUST(cuh_graph_commit_child_graph_update(&update, &new_child));
    assert_null(cuh_as_cu(child));
    cuh_release(&source);
    cuh_release(&child);
    cuh_release(&new_child);

    cuh_GraphExecHandle of_clone = instantiate(clone);
    cuh_GraphExecHandle of_parent = instantiate(parent);
    cuh_release(&clone);
    cuh_release(&parent);
    ASSERT_HOLDS(old_holds, 1);
    assert_int_equal(launch(of_clone, result), 4);
    assert_int_equal(launch(of_parent, result), 5);
    cuh_release(&of_clone);
    ASSERT_HOLDS(old_holds, 0);
    ASSERT_HOLDS(new_holds, 1);
    cuh_release(&of_parent);
    ASSERT_HOLDS(new_holds, 0);
    cuh_release(&result);
}

GPU_SCENARIO(whole_graph_update_retires_an_execs_owners)
{
    static int graph_holds, exec_holds;
    cuh_DevicePtrHandle result = new_int();
    cuh_GraphHandle graph = new_graph();
    CUgraphNode node = add_copy(graph, cuh_as_cu(result), 6, &graph_holds);
    cuh_GraphExecHandle exec = instantiate(graph);

    Input input = new_input(7, &exec_holds);
    CUDA_KERNEL_NODE_PARAMS params = kernel_params("copy", (void *[]){&result.raw, &input.pointer});
    cuh_PreparedExecAttachment prepared;
    MUST(cuh_graph_prepare_exec_attachment(exec, input.memory, input.witness, &prepared));
    MUST(RAW(cuGraphExecKernelNodeSetParams)(cuh_as_cu(exec), node, &params));
    cuh_graph_commit_exec_attachment(&prepared);
    drop(&input);
    ASSERT_HOLDS(exec_holds, 1);
    assert_int_equal(launch(exec, result), 7);

    CUgraphExecUpdateResultInfo info = {0};
    MUST(cuh_graph_exec_update(exec, graph, &info));
    cuh_release(&graph);
    assert_int_equal(launch(exec, result), 6);
    ASSERT_HOLDS(exec_holds, 0);
    ASSERT_HOLDS(graph_holds, 1);
    cuh_release(&exec);
    ASSERT_HOLDS(graph_holds, 0);
    cuh_release(&result);
}
