/* Lending an object only where none of its earlier work can still meet the new. */
#include "leased.h"

#include "cleanup.h"
#include "host.h"
#include "keep.h"
#include "spares.h"
#include "types.h"

/* The object, and all that the lease's box keeps beside its context and its stream. */
typedef struct Used {
    const cuh_Lease *lease;
    cuh_OpaqueHandle handles[CUH_MOST_LEASE_OWNERS];
    size_t count;
} Used;

static Used used_by(const cuh_Lease *lease, const cuh_Box *box)
{
    Used used = {lease, {{NULL, &lease->object->base}}, 1};
    cuh_Box *kept = NULL;
    for (size_t i = 0; cuh_box_nth_kept(&kept, box, i); i++) {
        if (cuh_box_is_counted(kept) && kept != lease->context.box && kept != lease->stream.box) {
            used.handles[used.count++].box = kept;
        }
    }
    return used;
}

/* An invalidated capture is an error, since it has no graph to hold anything. */
static CUresult find_capture(cuh_Capture *capture, CUstream stream)
{
    CUresult status = cuh_capture_find(capture, stream);
    return status == CUDA_SUCCESS && capture->is_open && capture->id == 0
               ? CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED
               : status;
}

/* Within one capture a stream's address is not reused for long enough to matter. */
static cuh_Workplace workplace_of(const cuh_Lease *lease, cuuint64_t capture)
{
    bool has_no_key =
        lease->lane.key == 0 && capture != 0 && !cuh_stream_is_default(lease->lane.stream);
    return (cuh_Workplace){lease->kind,
                           has_no_key ? (uintptr_t)lease->lane.stream : lease->lane.key, capture};
}

/* The graph holds the stream too, so that the program may release that before the capture ends. */
static CUresult give_to_graph(Used used, const cuh_Capture *capture)
{
    used.handles[used.count++].box = used.lease->stream.box;
    return cuh_keep_quietly(used.handles, used.count, used.lease->lane.stream, capture);
}

static CUresult give_to_stream(const Used *used, const cuh_Lane *lane)
{
    cuh_Owners *owners = cuh_owners_new(used->handles, used->count, NULL);
    if (owners == NULL) {
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    CUresult restored = CUDA_SUCCESS;
    CUresult status =
        cuh_timeline_mark_soon(lane, used->lease->stream.box, &owners->base, &restored);
    cuh_box_release(&owners->base);
    cuh_scope_report(&(cuh_Scope){0}, restored);
    return status;
}

CUresult cuh_lease_begin(cuh_Lease *lease, const cuh_Box *box, void *raw, int *library_status)
{
    CUcontext of_stream = cuh_StreamHandle_get_context(lease->stream).raw;
    if (!cuh_spares_can_be_in(lease->context.box) ||
        (of_stream != NULL && of_stream != lease->context.raw)) {
        return CUDA_ERROR_INVALID_CONTEXT;
    }
    cuh_Capture capture;
    bool was_resting = false;
    CUresult status = find_capture(&capture, lease->stream.raw);
    lease->capture = capture.id;
    if (status == CUDA_SUCCESS) {
        status = cuh_lane_find(&lease->lane, lease->stream.raw, lease->stream.box, capture.id == 0);
    }
    if (status == CUDA_SUCCESS) {
        status = cuh_leased_take(&lease->object, &was_resting, workplace_of(lease, capture.id),
                                 lease->context, library_status);
    }
    if (status != CUDA_SUCCESS) {
        return status;
    }
    /* The lease may outlast the capture, and then its end could not reach the graph. */
    Used used = used_by(lease, box);
    if (capture.id != 0 && (!was_resting || used.count > 1) &&
        (status = find_capture(&capture, lease->stream.raw)) == CUDA_SUCCESS) {
        status = give_to_graph(used, &capture);
    }
    if (status == CUDA_SUCCESS) {
        memcpy(raw, &lease->object->base.entry.key, sizeof(void *));
    }
    return status;
}

CUresult cuh_lease_end(const cuh_Lease *lease, const cuh_Box *box)
{
    if (cuh_box_is_ordered(box)) {
        return CUDA_SUCCESS;
    }
    cuh_Lane lane = cuh_lane_within_reach(lease->lane);
    cuh_Capture capture;
    CUresult status = find_capture(&capture, lane.stream);
    Used used = used_by(lease, box);
    bool is_where_it_began = capture.id == lease->capture;
    if (status == CUDA_SUCCESS && capture.id != 0 && (!is_where_it_began || used.count > 1)) {
        status = give_to_graph(used, &capture);
    }
    if (status == CUDA_SUCCESS && (capture.id == 0 || !is_where_it_began)) {
        status = give_to_stream(&used, &lane);
    }
    if (status == CUDA_SUCCESS && (is_where_it_began || lease->capture == 0)) {
        cuh_leased_rest(lease->object, workplace_of(lease, capture.id));
    }
    return status;
}

cuh_Place cuh_lease_place(const cuh_Lease *lease, const cuh_Box *box)
{
    CUstream stream = cuh_lane_within_reach(lease->lane).stream;
    if (cuh_box_is_ordered(box) || !cuh_stream_is_default(stream)) {
        return (cuh_Place){0};
    }
    return cuh_cleanup_place_on(stream, lease->context.raw, lease->context.box,
                                lease->lane.life.thread);
}

void cuh_lease_abandon(const cuh_Lease *lease, cuh_Box *box)
{
    cuh_HostPause pause = cuh_host_pause();
    cuh_Place place = cuh_lease_place(lease, box);
    cuh_Scope scope;
    if (!place.is_barred && !cuh_life_is_over(&lease->lane.life) &&
        cuh_scope_enter(&scope, place.context) == CUDA_SUCCESS) {
        CUresult restored = CUDA_SUCCESS;
        cuh_timeline_order(box, cuh_lane_within_reach(lease->lane).stream, lease->stream.box,
                           lease->lane.life.thread, &restored);
        cuh_scope_report(&scope, scope.switched ? cuh_scope_leave(&scope) : restored);
    }
    cuh_host_resume(pause);
    cuh_box_hold_kept(&lease->object->base);
}

void cuh_lease_drop(const cuh_Lease *lease)
{
    cuh_box_release((cuh_Box *)lease->object);
}
