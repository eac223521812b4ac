/* Execs, and the owners that each holds for its launches. */
#include "exec_owners.h"
#include "graph.h"
#include "pending.h"

typedef struct ExecBox {
    cuh_Box base;
    cuh_Box *context; /* destroying an exec after its context crashes */
    cuh_Life life;
    cuh_ExecOwners *held;
} ExecBox;

typedef struct PreparedOwnersBox {
    cuh_Box base;
    cuh_GraphExecHandle exec;
    cuh_Owners *owners; /* null where there are none, and once the exec has them */
} PreparedOwnersBox;

static CUresult destroy_exec(cuh_Box *base)
{
    ExecBox *box = (ExecBox *)base;
    CUresult status = cuh_exec_owners_retire(box->held, (CUgraphExec)base->entry.key, box->life);
    if (status != CUDA_SUCCESS && status != CUDA_ERROR_NOT_PERMITTED &&
        !cuh_report_is_moot(status)) {
        cuh_report_status("cuGraphUpload", &base->entry.key, status,
                          "failed, so the exec's owners leaked, as its launches may be running");
        cuh_pending_add(&box->held->base, CUH_LEAKED);
        box->held = NULL;
    }
    return status == CUDA_ERROR_NOT_PERMITTED
               ? status
               : cuh_driver.GraphExecDestroy((CUgraphExec)base->entry.key);
}

static void drop_exec(cuh_Box *base)
{
    cuh_box_release((cuh_Box *)((ExecBox *)base)->held);
    cuh_collect_in_graph_call();
}

static const cuh_Kind exec_kind = {
    .head = {cuh_box_release_counted},
    .attempt = cuh_cleanup_attempt,
    .drop = drop_exec,
    .call = destroy_exec,
    .call_name = "cuGraphExecDestroy",
    .life_offset = offsetof(ExecBox, life),
    .breaks_capture = true,
    .kept = CUH_KEPT(offsetof(ExecBox, context)),
};

static CUresult instantiate(ExecBox *box, CUgraph source, CUDA_GRAPH_INSTANTIATE_PARAMS *params)
{
    CUgraphExec raw = NULL;
    CUresult status = cuh_driver.GraphInstantiateWithParams(&raw, source, params);
    box->base.entry.key = status == CUDA_SUCCESS ? (uintptr_t)raw : 0;
    bool is_usable = raw != NULL && params->result_out == CUDA_GRAPH_INSTANTIATE_SUCCESS;
    return status == CUDA_SUCCESS && !is_usable ? CUDA_ERROR_INVALID_VALUE : status;
}

CUresult cuh_exec_instantiate(cuh_GraphExecHandle *out, cuh_GraphHandle h_source,
                              CUDA_GRAPH_INSTANTIATE_PARAMS *params)
{
    const cuh_Graph *source = cuh_graph_if_live(h_source);
    if (source == NULL) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    CUcontext context = NULL;
    CUresult status = cuh_driver.CtxGetCurrent(&context);
    if (status != CUDA_SUCCESS) {
        return status;
    }
    ExecBox *box = cuh_box_new(&exec_kind, sizeof *box);
    if (box == NULL) {
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    box->context = cuh_context_find_box(context);
    (void)cuh_life_of_stream(&box->life, CU_STREAM_PER_THREAD, NULL);
    status = cuh_exec_owners_take_off(&box->held, source);
    if (status == CUDA_SUCCESS) {
        status = instantiate(box, source->raw, params);
        cuh_exec_owners_put_back(box->held);
    }
    if (status != CUDA_SUCCESS) {
        if (box->base.entry.key != 0) {
            CUH_UNDO_GUARDED("cuGraphExecDestroy", box->base.entry.key,
                             cuh_driver.GraphExecDestroy((CUgraphExec)box->base.entry.key));
        }
        return cuh_box_discard(&box->base, status);
    }
    *out = (cuh_GraphExecHandle){(CUgraphExec)box->base.entry.key, &box->base};
    return CUDA_SUCCESS;
}

/* Earlier owners that cannot be retired stay for as long as the new ones. */
CUresult cuh_exec_update(cuh_GraphExecHandle h_exec, cuh_GraphHandle h_source,
                         CUgraphExecUpdateResultInfo *result_info)
{
    ExecBox *box = (ExecBox *)h_exec.box;
    const cuh_Graph *source = cuh_graph_if_live(h_source);
    cuh_ExecOwners *newer = NULL;
    CUresult status =
        source != NULL ? cuh_exec_owners_take_off(&newer, source) : CUDA_ERROR_INVALID_VALUE;
    if (status != CUDA_SUCCESS) {
        return status;
    }
    status = cuh_driver.GraphExecUpdate(h_exec.raw, source->raw, result_info);
    cuh_exec_owners_put_back(newer);
    cuh_ExecOwners *leaving = status == CUDA_SUCCESS ? box->held : newer;
    box->held = status == CUDA_SUCCESS ? newer : box->held;
    if (status == CUDA_SUCCESS &&
        cuh_exec_owners_retire(leaving, h_exec.raw, box->life) != CUDA_SUCCESS) {
        newer->earlier = &leaving->base;
    } else {
        cuh_box_release(&leaving->base);
    }
    cuh_collect_in_graph_call();
    return status;
}

static const cuh_Kind prepared_owners_kind = {
    .head = {cuh_box_release_counted},
    .kept = CUH_KEPT(offsetof(PreparedOwnersBox, owners), offsetof(PreparedOwnersBox, exec.box)),
};

CUresult cuh_exec_attachment_prepare(cuh_GraphExecHandle h_exec, cuh_OpaqueHandle owner0,
                                     cuh_OpaqueHandle owner1,
                                     cuh_PreparedExecAttachment *out_prepared)
{
    PreparedOwnersBox *box = cuh_box_new(&prepared_owners_kind, sizeof *box);
    if (box == NULL) {
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    box->exec = cuh_GraphExecHandle_retain_fast(h_exec);
    bool has_any = owner0.box != NULL || owner1.box != NULL;
    cuh_OpaqueHandle both[] = {owner0, owner1};
    if (has_any && (box->owners = cuh_owners_new(both, 2, h_exec.box)) == NULL) {
        return cuh_box_discard(&box->base, CUDA_ERROR_OUT_OF_MEMORY);
    }
    out_prepared->box = &box->base;
    return CUDA_SUCCESS;
}

void cuh_exec_attachment_commit(cuh_PreparedExecAttachment *prepared)
{
    PreparedOwnersBox *box = (PreparedOwnersBox *)prepared->box;
    prepared->box = NULL;
    if (box != NULL && box->owners != NULL) {
        cuh_ExecOwners *held = ((ExecBox *)box->exec.box)->held;
        box->owners->older = held->added;
        held->added = box->owners;
        box->owners = NULL;
    }
    cuh_box_release((cuh_Box *)box);
}
