#include "layer.h"

CUresult cuh_graph_create(cuh_GraphHandle *out, unsigned int flags)
{
    CUgraph raw = NULL;
    CUresult status = cuh_driver.GraphCreate(&raw, flags);
    if (status == CUDA_SUCCESS) {
        status = cuh_graph_adopt(out, raw);
        if (status != CUDA_SUCCESS) {
            CUH_UNDO("cuGraphDestroy", raw, cuh_driver.GraphDestroy(raw));
        }
    }
    return status;
}
