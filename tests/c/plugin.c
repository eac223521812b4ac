/* A plugin with its own copy of the layer, which leaves work behind for after it is unloaded. */
#include <cuhandle.h>

CUresult plugin_start(CUgraph raw_graph, CUgraphExec *raw_exec);
CUresult plugin_start(CUgraph raw_graph, CUgraphExec *raw_exec)
{
    static cuh_ContextHandle context;
    static cuh_GraphHandle graph;
    static cuh_GraphExecHandle exec;
    CUDA_GRAPH_INSTANTIATE_PARAMS params = {0};
    CUresult status = cuh_get_primary_context(&context, 0);
    cuh_release(&context);
    status = status != CUDA_SUCCESS ? status : cuh_create_graph_handle(&graph, raw_graph);
    status = status != CUDA_SUCCESS ? status : cuh_create_graph_exec_handle(&exec, graph, &params);
    *raw_exec = cuh_as_cu(exec);
    return status;
}
