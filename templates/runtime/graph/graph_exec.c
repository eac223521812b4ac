/* Execs, and the list of owners that each carries in a user object. */
#include "graph.h"

typedef struct OwnerList {
    cuh_Deferred item;
    cuh_Box **owners;
    size_t count;
    size_t capacity;
} OwnerList;

typedef struct ExecBox {
    cuh_Box base;
    OwnerList *list;  /* owned by the driver, which keeps it while the exec lives */
    cuh_Box *context; /* destroying an exec after its context crashes */
} ExecBox;

typedef struct PreparedOwnersBox {
    cuh_Box base;
    cuh_GraphExecHandle exec;
    size_t earlier_count;
} PreparedOwnersBox;

static void truncate_list(OwnerList *list, size_t count)
{
    while (list->count > count) {
        cuh_Box *owner = list->owners[--list->count];
        cuh_tracking_let_go(owner, list);
        cuh_box_release(owner);
    }
}

static void free_list(cuh_Deferred *item)
{
    OwnerList *list = (OwnerList *)item;
    truncate_list(list, 0);
    free(list->owners);
    free(list);
}

/* A user object reaches an exec only by being on the source while the driver reads it. */
typedef struct Loan {
    CUgraph source;
    CUuserObject object;
    OwnerList *list;
} Loan;

static CUresult lend_new_list(Loan *loan, cuh_GraphHandle h_source)
{
    cuh_Graph *source = cuh_graph_if_live(h_source);
    if (source == NULL) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    *loan = (Loan){.source = source->raw, .list = malloc(sizeof(OwnerList))};
    if (loan->list == NULL) {
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    *loan->list = (OwnerList){.item = {.run = free_list, .only_releases = true}};
    return cuh_graph_add_user_object(&loan->object, loan->source, &loan->list->item);
}

/* `status` is that of the call the loan was for. Its failure outranks the release's. */
static CUresult end_loan(const Loan *loan, CUresult status)
{
    CUresult released = cuh_driver.GraphReleaseUserObject(loan->source, loan->object, 1);
    if (status == CUDA_SUCCESS) {
        return released;
    }
    uintptr_t raw = (uintptr_t)loan->object;
    cuh_report_status("cuGraphReleaseUserObject", &raw, released, NULL);
    return status;
}

static CUresult destroy_exec(cuh_Box *base)
{
    return cuh_driver.GraphExecDestroy((CUgraphExec)base->entry.key);
}

static void drop_exec(cuh_Box *base)
{
    cuh_deferred_retry_without_waiting();
    cuh_box_release(((ExecBox *)base)->context);
}

static const cuh_Kind exec_kind = {
    .head = {cuh_box_release_counted},
    .attempt = cuh_cleanup_attempt,
    .drop = drop_exec,
    .call = destroy_exec,
    .call_name = "cuGraphExecDestroy",
    .breaks_capture = true,
    .kept = CUH_KEPT(offsetof(ExecBox, context)),
};

CUresult cuh_exec_instantiate(cuh_GraphExecHandle *out, cuh_GraphHandle h_source,
                              CUDA_GRAPH_INSTANTIATE_PARAMS *params)
{
    if (cuh_graph_if_live(h_source) == NULL) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    CUcontext context = NULL;
    CUresult status = cuh_driver.CtxGetCurrent(&context);
    if (status != CUDA_SUCCESS) {
        return status;
    }
    ExecBox *box = malloc(sizeof *box);
    if (box == NULL) {
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    *box = (ExecBox){.base = cuh_box_start(&exec_kind), .context = cuh_context_find_box(context)};
    Loan loan;
    status = lend_new_list(&loan, h_source);
    if (status != CUDA_SUCCESS) {
        return cuh_box_discard(&box->base, status);
    }

    CUgraphExec raw = NULL;
    status = cuh_driver.GraphInstantiateWithParams(&raw, loan.source, params);
    bool exists = status == CUDA_SUCCESS && raw != NULL;
    if (status == CUDA_SUCCESS &&
        (!exists || params->result_out != CUDA_GRAPH_INSTANTIATE_SUCCESS)) {
        status = CUDA_ERROR_INVALID_VALUE;
    }
    status = end_loan(&loan, status);
    box->base.entry.key = (uintptr_t)raw;
    if (status != CUDA_SUCCESS) {
        if (exists) {
            cuh_cleanup_undo(&box->base);
        }
        return cuh_box_discard(&box->base, status);
    }
    box->list = loan.list;
    *out = (cuh_GraphExecHandle){raw, &box->base};
    return CUDA_SUCCESS;
}

CUresult cuh_exec_update(cuh_GraphExecHandle h_exec, cuh_GraphHandle h_source,
                         CUgraphExecUpdateResultInfo *result_info)
{
    Loan loan;
    CUresult status = lend_new_list(&loan, h_source);
    if (status != CUDA_SUCCESS) {
        return status;
    }
    status = cuh_driver.GraphExecUpdate(h_exec.raw, loan.source, result_info);
    if (status == CUDA_SUCCESS) {
        ((ExecBox *)h_exec.box)->list = loan.list;
    }
    return end_loan(&loan, status);
}

static void abandon_owners(cuh_Box *base)
{
    PreparedOwnersBox *box = (PreparedOwnersBox *)base;
    truncate_list(((ExecBox *)box->exec.box)->list, box->earlier_count);
}

static void drop_prepared_owners(cuh_Box *base)
{
    cuh_box_release(((PreparedOwnersBox *)base)->exec.box);
}

static const cuh_Kind prepared_owners_kind = {
    .head = {cuh_box_release_counted},
    .destroy = abandon_owners,
    .drop = drop_prepared_owners,
    .keeps_host_lock = true,
    .kept = CUH_KEPT(offsetof(PreparedOwnersBox, exec.box)),
};

static bool make_room_for_two(OwnerList *list)
{
    if (list->count + 2 <= list->capacity) {
        return true;
    }
    size_t capacity = list->capacity * 2 + 2;
    cuh_Box **owners = realloc(list->owners, capacity * sizeof(cuh_Box *));
    if (owners == NULL) {
        return false;
    }
    list->owners = owners;
    list->capacity = capacity;
    return true;
}

static void append(OwnerList *list, cuh_OpaqueHandle owner, cuh_GraphExecHandle h_exec)
{
    if (owner.box != NULL) {
        list->owners[list->count++] = cuh_box_retain(owner.box);
        cuh_tracking_hold(owner.box, list, h_exec.box);
    }
}

CUresult cuh_exec_attachment_prepare(cuh_GraphExecHandle h_exec, cuh_OpaqueHandle owner0,
                                     cuh_OpaqueHandle owner1,
                                     cuh_PreparedExecAttachment *out_prepared)
{
    OwnerList *list = ((ExecBox *)h_exec.box)->list;
    PreparedOwnersBox *box = make_room_for_two(list) ? malloc(sizeof *box) : NULL;
    if (box == NULL) {
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    *box = (PreparedOwnersBox){
        .base = cuh_box_start(&prepared_owners_kind),
        .exec = cuh_GraphExecHandle_retain_fast(h_exec),
        .earlier_count = list->count,
    };
    append(list, owner0, h_exec);
    append(list, owner1, h_exec);
    out_prepared->box = &box->base;
    return CUDA_SUCCESS;
}

void cuh_exec_attachment_commit(cuh_PreparedExecAttachment *prepared)
{
    cuh_Box *box = prepared->box;
    if (box != NULL) {
        prepared->box = NULL;
        (void)cuh_box_discard(box, CUDA_SUCCESS);
    }
}
