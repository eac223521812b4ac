/* Work on a stream as an owner: through a mark, or during a capture through the graph. */
#include "layer.h"
#include "user_object.h"

static void release_owners(cuh_Deferred *item)
{
    cuh_Owners *owners = (cuh_Owners *)item;
    while (owners->count > 0) {
        cuh_Box *box = owners->boxes[--owners->count];
        cuh_tracking_let_go(box, owners);
        cuh_box_release(box);
    }
    free(owners);
}

/* Gives null without memory. */
static cuh_Owners *retain_owners(const cuh_OpaqueHandle *handles, size_t count, size_t counted)
{
    cuh_Owners *owners = malloc(sizeof *owners + counted * sizeof(cuh_Box *));
    if (owners == NULL) {
        return NULL;
    }
    *owners = (cuh_Owners){.item = {.run = release_owners, .only_releases = true}};
    for (size_t i = 0; i < count; i++) {
        if (cuh_box_is_counted(handles[i].box)) {
            owners->boxes[owners->count++] = cuh_box_retain_fast(handles[i].box);
            cuh_tracking_hold(handles[i].box, owners, NULL);
        }
    }
    return owners;
}

/* Whatever happens, `owners` is no longer the caller's. */
static CUresult hand_to_work(cuh_Owners *owners, CUstream stream, CUresult *restore_status)
{
    cuh_Capture capture;
    CUresult status = cuh_capture_find(&capture, stream);
    if (status == CUDA_SUCCESS && capture.graph != NULL) {
        return cuh_graph_add_user_object(&(CUuserObject){NULL}, capture.graph, &owners->item);
    }
    if (status == CUDA_SUCCESS) {
        status = capture.is_open
                     ? CUDA_ERROR_STREAM_CAPTURE_INVALIDATED
                     : cuh_timeline_mark(stream, (cuh_Sequel){.owners = owners}, restore_status);
    }
    if (status != CUDA_SUCCESS) {
        release_owners(&owners->item);
    }
    return status;
}

/* A keep cannot be taken back, so a failed restoration is reported and does not fail it. */
static CUresult hand_to_stream(cuh_Owners *owners, cuh_StreamHandle h_stream)
{
    bool is_token = (uintptr_t)h_stream.raw <= (uintptr_t)CU_STREAM_PER_THREAD;
    cuh_Scope scope;
    CUresult status =
        cuh_scope_enter(&scope, is_token ? cuh_StreamHandle_get_context(h_stream).raw : NULL);
    if (status != CUDA_SUCCESS) {
        release_owners(&owners->item);
        return status;
    }
    CUresult restored = CUDA_SUCCESS;
    status = hand_to_work(owners, h_stream.raw, &restored);
    cuh_scope_report(&scope, scope.switched ? cuh_scope_leave(&scope) : restored);
    return status;
}

CUresult cuh_owners_keep(cuh_StreamHandle h_stream, const cuh_OpaqueHandle *owners, size_t count)
{
    if (owners == NULL && count > 0) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    if (cuh_ending_limits() & CUH_IN_A_CALLBACK) {
        return CUDA_ERROR_NOT_PERMITTED;
    }
    size_t counted = 0;
    for (size_t i = 0; i < count; i++) {
        counted += cuh_box_is_counted(owners[i].box);
    }
    CUresult status = CUDA_SUCCESS;
    if (counted > 0) {
        cuh_Owners *retained = retain_owners(owners, count, counted);
        status = retained != NULL ? hand_to_stream(retained, h_stream) : CUDA_ERROR_OUT_OF_MEMORY;
    }
    cuh_deferred_collect_after_keeping();
    return status;
}
