/* Work on a stream as an owner: through a mark, or during a capture through the graph. */
#include "keep.h"

#include "ending.h"
#include "occasions.h"
#include "scope.h"
#include "steps.h"
#include "timeline.h"
#include "types.h"
#include "user_object.h"

/* Guards the uses in every cuh_MadeIn. */
static cuh_Mutex uses_mutex;
CUH_FORGET_AT_FORK(uses_mutex, NULL)

/* These nodes come after the stream's earlier ones, and so take their place. */
static bool note_uses(cuh_MadeIn *made, uintptr_t stream, const cuh_Capture *capture)
{
    cuh_CapturedUse *uses = malloc((made->use_count + capture->last_node_count + 1) * sizeof *uses);
    if (uses == NULL) {
        return false;
    }
    size_t count = 0;
    for (size_t i = 0; i < made->use_count; i++) {
        uses[count] = made->uses[i];
        count += made->uses[i].stream != stream;
    }
    for (size_t i = 0; i < capture->last_node_count; i++) {
        uses[count++] = (cuh_CapturedUse){stream, capture->last_nodes[i]};
    }
    free(made->uses);
    *made = (cuh_MadeIn){made->id, count, uses};
    return true;
}

/* Finds the capture's own memory among a box and all that it keeps. */
static bool note_uses_under(cuh_Box *box, uintptr_t stream, const cuh_Capture *capture, int depth)
{
    if (!cuh_box_is_counted(box) || depth == 0) {
        return true;
    }
    const cuh_Kind *kind = cuh_box_kind(box);
    cuh_MadeIn *made = CUH_MEMBER_AT(cuh_MadeIn, box, kind->capture_offset);
    bool is_noted =
        kind->capture_offset == 0 || made->id != capture->id || note_uses(made, stream, capture);
    cuh_Box *kept = NULL;
    for (size_t i = 0; is_noted && cuh_box_nth_kept(&kept, box, i); i++) {
        is_noted = note_uses_under(kept, stream, capture, depth - 1);
    }
    return is_noted;
}

/* Whatever happens, it takes the reference. */
static CUresult keep_in_capture(cuh_Owners *owners, CUstream stream, const cuh_Capture *capture)
{
    uintptr_t name =
        stream == CU_STREAM_PER_THREAD ? cuh_thread_number() * 2 + 1 : (uintptr_t)stream;
    bool is_noted = true;
    cuh_mutex_lock(&uses_mutex);
    for (size_t i = 0; i < owners->count && is_noted; i++) {
        is_noted = note_uses_under(owners->handles[i].box, name, capture, CUH_MOST_NESTED_RELEASES);
    }
    cuh_mutex_unlock(&uses_mutex);
    if (!is_noted) {
        cuh_box_release(&owners->base);
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    return cuh_graph_add_user_object(capture->graph, owners);
}

CUresult cuh_keep_quietly(const cuh_OpaqueHandle *handles, size_t count, CUstream stream,
                          const cuh_Capture *capture)
{
    cuh_Owners *owners = cuh_owners_new(handles, count, NULL);
    unsigned limits = cuh_thread_limit(CUH_WITHOUT_USER_CODE);
    CUresult status =
        owners != NULL ? keep_in_capture(owners, stream, capture) : CUDA_ERROR_OUT_OF_MEMORY;
    cuh_thread.limits = limits;
    return status;
}

static CUresult hand_to_work(cuh_StreamHandle h_stream, const cuh_OpaqueHandle *handles,
                             size_t count, CUresult *restored)
{
    cuh_Capture capture;
    CUresult status = cuh_capture_find(&capture, h_stream.raw);
    if (status != CUDA_SUCCESS || (capture.is_open && capture.graph == NULL)) {
        return status != CUDA_SUCCESS ? status : CUDA_ERROR_STREAM_CAPTURE_INVALIDATED;
    }
    cuh_Lane lane;
    status =
        capture.is_open ? CUDA_SUCCESS : cuh_lane_find(&lane, h_stream.raw, h_stream.box, true);
    cuh_Owners *owners = status == CUDA_SUCCESS ? cuh_owners_new(handles, count, NULL) : NULL;
    if (owners == NULL) {
        return status != CUDA_SUCCESS ? status : CUDA_ERROR_OUT_OF_MEMORY;
    }
    return capture.is_open
               ? keep_in_capture(owners, h_stream.raw, &capture)
               : cuh_timeline_mark(&lane, cuh_box_as_hold(&owners->base), false, restored);
}

/* A keep cannot be taken back, so a failed restoration is reported and does not fail it. */
static CUresult hand_to_stream(cuh_StreamHandle h_stream, const cuh_OpaqueHandle *handles,
                               size_t count)
{
    cuh_Scope scope;
    CUresult status = cuh_scope_enter(&scope, cuh_stream_is_default(h_stream.raw)
                                                  ? cuh_StreamHandle_get_context(h_stream).raw
                                                  : NULL);
    if (status == CUDA_SUCCESS) {
        CUresult restored = CUDA_SUCCESS;
        status = hand_to_work(h_stream, handles, count, &restored);
        cuh_scope_report(&scope, scope.switched ? cuh_scope_leave(&scope) : restored);
    }
    return status;
}

CUresult cuh_owners_keep(cuh_StreamHandle h_stream, const cuh_OpaqueHandle *owners, size_t count)
{
    if (owners == NULL && count > 0) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    if (cuh_thread.limits & CUH_IN_A_CALLBACK) {
        return CUDA_ERROR_NOT_PERMITTED;
    }
    bool has_any = false;
    for (size_t i = 0; i < count && !has_any; i++) {
        has_any = cuh_box_is_counted(owners[i].box);
    }
    CUresult status = has_any ? hand_to_stream(h_stream, owners, count) : CUDA_SUCCESS;
    cuh_collect_after_keeping();
    return status;
}
