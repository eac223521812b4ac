/* Node attachments: owners that the driver keeps for as long as anything can run the node. */
#include "graph.h"

typedef struct PreparedAttachmentBox {
    cuh_Box base;
    cuh_GraphHandle graph;
    cuh_Attached *staged; /* null for a removal */
} PreparedAttachmentBox;

static CUresult take_off(CUgraph graph, cuh_Owners *attachment)
{
    cuh_HostPause pause = cuh_host_pause();
    cuh_placements_remove(graph, attachment);
    CUresult status = cuh_driver.GraphReleaseUserObject(graph, attachment->object, 1);
    cuh_host_resume(pause);
    return status;
}

static void abandon_attachment(cuh_Box *base)
{
    PreparedAttachmentBox *box = (PreparedAttachmentBox *)base;
    CUgraph graph = (CUgraph)cuh_box_live_raw(box->graph.box);
    if (box->staged != NULL && graph != NULL) {
        uintptr_t raw = (uintptr_t)box->staged->owners->object;
        cuh_report_status("cuGraphReleaseUserObject", &raw, take_off(graph, box->staged->owners),
                          NULL);
    }
}

static void drop_prepared_attachment(cuh_Box *base)
{
    free(((PreparedAttachmentBox *)base)->staged);
}

static const cuh_Kind prepared_attachment_kind = {
    .head = {cuh_box_release_counted},
    .destroy = abandon_attachment,
    .drop = drop_prepared_attachment,
    .keeps_host_lock = true,
    .kept = CUH_KEPT(offsetof(PreparedAttachmentBox, graph.box)),
};

static CUresult stage(PreparedAttachmentBox *box, cuh_Graph *graph, cuh_OpaqueHandle owner0,
                      cuh_OpaqueHandle owner1)
{
    box->staged = malloc(sizeof *box->staged);
    if (box->staged == NULL ||
        (box->staged->owners =
             cuh_owners_new((cuh_OpaqueHandle[]){owner0, owner1}, 2, box->graph.box)) == NULL) {
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    cuh_HostPause pause = cuh_host_pause();
    CUresult status = cuh_graph_add_user_object(graph->raw, box->staged->owners);
    cuh_host_resume(pause);
    return status;
}

CUresult cuh_attachment_prepare(cuh_GraphHandle h_graph, cuh_OpaqueHandle owner0,
                                cuh_OpaqueHandle owner1, cuh_PreparedAttachment *out_prepared)
{
    cuh_Graph *graph = cuh_graph_if_live(h_graph);
    if (graph == NULL) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    PreparedAttachmentBox *box = cuh_box_new(&prepared_attachment_kind, sizeof *box);
    if (box == NULL) {
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    box->graph = cuh_GraphHandle_retain_fast(h_graph);
    if (owner0.box != NULL || owner1.box != NULL) {
        CUresult status = stage(box, graph, owner0, owner1);
        if (status != CUDA_SUCCESS) {
            return cuh_box_discard(&box->base, status);
        }
    }
    out_prepared->box = &box->base;
    return CUDA_SUCCESS;
}

static CUresult commit(PreparedAttachmentBox *box, CUgraphNode node)
{
    cuh_Graph *graph = cuh_graph_if_live(box->graph);
    if (graph == NULL || (node == NULL && box->staged == NULL)) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    if (node == NULL) {
        return CUDA_SUCCESS;
    }
    cuh_Attached *previous = (cuh_Attached *)cuh_table_find(&graph->attachments, (uintptr_t)node);
    if (box->staged != NULL) {
        box->staged->entry.key = (uintptr_t)node;
        cuh_table_put(&graph->attachments, &box->staged->entry);
    } else if (previous != NULL) {
        cuh_table_remove(&graph->attachments, &previous->entry);
    }
    box->staged = previous; /* which goes with the box */
    return previous != NULL ? take_off(graph->raw, previous->owners) : CUDA_SUCCESS;
}

CUresult cuh_attachment_commit(cuh_PreparedAttachment *prepared, CUgraphNode node)
{
    PreparedAttachmentBox *box = (PreparedAttachmentBox *)prepared->box;
    if (box == NULL) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    prepared->box = NULL;
    return cuh_box_discard(&box->base, commit(box, node));
}

CUresult cuh_attachment_get(cuh_GraphHandle h_graph, CUgraphNode node, cuh_OpaqueHandle *owner0,
                            cuh_OpaqueHandle *owner1)
{
    cuh_Graph *graph = cuh_graph_if_live(h_graph);
    if (graph == NULL || node == NULL || (owner0 == NULL && owner1 == NULL)) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    cuh_Attached *found = (cuh_Attached *)cuh_table_find(&graph->attachments, (uintptr_t)node);
    if (found != NULL && owner0 != NULL) {
        *owner0 = cuh_OpaqueHandle_retain_fast(found->owners->handles[0]);
    }
    if (found != NULL && owner1 != NULL) {
        *owner1 = cuh_OpaqueHandle_retain_fast(found->owners->handles[1]);
    }
    return CUDA_SUCCESS;
}
