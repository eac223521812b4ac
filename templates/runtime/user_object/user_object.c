#include "user_object.h"

#include "layer.h"

size_t cuh_user_object_count;

static void CUDA_CB end_user_object(void *payload)
{
    CUH_SUBTRACT(&cuh_user_object_count, 1, CUH_RELAXED);
    cuh_deferred_push(payload);
}

CUresult cuh_graph_add_user_object(CUuserObject *out, CUgraph graph, cuh_Deferred *payload)
{
    cuh_deferred_expect_more();
    CUuserObject object = NULL;
    CUresult status = cuh_driver.UserObjectCreate(&object, payload, end_user_object, 1,
                                                  CU_USER_OBJECT_NO_DESTRUCTOR_SYNC);
    if (status != CUDA_SUCCESS) {
        payload->run(payload);
        return status;
    }
    CUH_ADD(&cuh_user_object_count, 1, CUH_RELAXED);
    status = cuh_driver.GraphRetainUserObject(graph, object, 1, CU_GRAPH_USER_OBJECT_MOVE);
    if (status != CUDA_SUCCESS) {
        uintptr_t raw = (uintptr_t)object;
        cuh_report_status("cuUserObjectRelease", &raw, cuh_driver.UserObjectRelease(object, 1),
                          NULL);
        return status;
    }
    *out = object;
    return CUDA_SUCCESS;
}
