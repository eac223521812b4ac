/* Lending an object only where none of its earlier work can still meet the new. */
#include "layer.h"
#include "leased.h"

/* What a graph owns of a lease. It keeps all that the lease's own box keeps. */
typedef struct GraphShare {
    cuh_Box base;
    cuh_Lease lease;
    cuh_Box *owners[CUH_MOST_LEASE_OWNERS];
} GraphShare;

typedef struct LeaseOwners {
    const cuh_Lease *lease;
    cuh_OpaqueHandle handles[CUH_MOST_LEASE_OWNERS];
    size_t count;
} LeaseOwners;

/* A spoilt capture is an error, since it has no graph to hold anything. */
static CUresult find_workplace(cuh_Workplace *place, CUstream stream)
{
    cuh_Capture capture;
    CUresult status = cuh_capture_find(&capture, stream);
    *place = (cuh_Workplace){
        .stream = stream,
        .capture_id = capture.id,
        .thread = stream == CU_STREAM_PER_THREAD ? cuh_thread_number() : 0,
    };
    if (status != CUDA_SUCCESS || capture.id != 0) {
        return status;
    }
    return capture.is_open ? CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED
                           : cuh_driver.StreamGetId(stream, &place->stream_id);
}

/* Another thread's per-thread stream cannot be marked, so only that stream gets the object again.
 */
static CUresult mark_locked(cuh_Leased *object, const cuh_Workplace *here)
{
    if (here->thread != object->last.thread) {
        object->is_marked = false;
        return CUDA_SUCCESS;
    }
    CUresult status = cuh_driver.EventRecord(object->event, here->stream);
    object->is_marked = status == CUDA_SUCCESS;
    object->last = *here;
    return status;
}

/* Graphs */

/* Work from before the capture could not be marked during it, so the graph's end does that. */
static CUresult end_share(cuh_Box *base)
{
    const cuh_Lease *lease = &((GraphShare *)base)->lease;
    cuh_Leased *object = lease->object;
    CUresult status = CUDA_SUCCESS;
    cuh_mutex_lock(&cuh_all_leased.mutex);
    if (!object->is_marked && !object->is_lent) {
        cuh_Workplace here;
        status = find_workplace(&here, lease->stream.raw);
        if (status == CUDA_SUCCESS) {
            status = here.capture_id != 0 ? CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED
                                          : mark_locked(object, &here);
        }
    }
    object->graphs -= status == CUDA_SUCCESS;
    cuh_mutex_unlock(&cuh_all_leased.mutex);
    return status;
}

static cuh_Place place_of_share(const cuh_Box *base)
{
    return (cuh_Place){.context = ((const GraphShare *)base)->lease.context.raw};
}

static void drop_share(cuh_Box *base)
{
    for (size_t i = CUH_MOST_LEASE_OWNERS; i > 0; i--) {
        cuh_box_release(((GraphShare *)base)->owners[i - 1]);
    }
}

#define OWNER_AT(index) (offsetof(GraphShare, owners) + (index) * sizeof(cuh_Box *))

static const cuh_Kind share_kind = {
    .head = {cuh_box_release_counted},
    .attempt = cuh_cleanup_attempt,
    .call = end_share,
    .call_name = "cuh_lease_end",
    .place = place_of_share,
    .marks_stream = true,
    .drop = drop_share,
    .kept = CUH_KEPT(OWNER_AT(0), OWNER_AT(1), OWNER_AT(2), OWNER_AT(3), OWNER_AT(4), OWNER_AT(5)),
};

static void add_owner(cuh_Box *kept, void *data)
{
    LeaseOwners *owners = data;
    owners->handles[owners->count++].box = kept;
}

static void add_workspace(cuh_Box *kept, void *data)
{
    const cuh_Lease *lease = ((LeaseOwners *)data)->lease;
    if (kept != lease->context.box && kept != lease->stream.box) {
        add_owner(kept, data);
    }
}

/* All that the box keeps beside its context and its stream. */
static LeaseOwners workspaces_of(const cuh_Lease *lease, const cuh_Box *box)
{
    LeaseOwners workspaces = {.lease = lease};
    cuh_box_visit_kept(box, add_workspace, &workspaces);
    return workspaces;
}

/* A keep collects, which must run no user's code inside a factory or a release. */
static CUresult give_to_work(const cuh_Lease *lease, const cuh_OpaqueHandle *owners, size_t count)
{
    unsigned limits = cuh_ending_limit(CUH_WITHOUT_WAITS | CUH_WITHOUT_USER_CODE);
    CUresult status = cuh_owners_keep(lease->stream, owners, count);
    cuh_ending_restore_limits(limits);
    return status;
}

static CUresult share_with_graph(const cuh_Lease *lease, const cuh_Box *box)
{
    GraphShare *share = malloc(sizeof *share);
    if (share == NULL) {
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    *share = (GraphShare){.base = cuh_box_start(&share_kind), .lease = *lease};
    LeaseOwners owners = {.lease = lease};
    cuh_box_visit_kept(box, add_owner, &owners);
    for (size_t i = 0; i < owners.count; i++) {
        share->owners[i] = cuh_box_retain(owners.handles[i].box);
    }
    cuh_mutex_lock(&cuh_all_leased.mutex);
    lease->object->graphs++;
    cuh_mutex_unlock(&cuh_all_leased.mutex);
    CUresult status = give_to_work(lease, &(cuh_OpaqueHandle){NULL, &share->base}, 1);
    cuh_box_release(&share->base);
    return status;
}

/* Beginning */

/* Whether new work here would come after all of the object's work, in a stream or in one graph. */
static bool is_in_order(const cuh_Leased *object, const cuh_Workplace *here)
{
    const cuh_Workplace *last = &object->last;
    if (here->capture_id == 0) {
        return object->graphs == 0 && last->capture_id == 0 && last->stream_id == here->stream_id;
    }
    return last->capture_id == here->capture_id && last->stream == here->stream &&
           last->thread == here->thread;
}

static bool is_idle(const cuh_Leased *object)
{
    if (object->graphs > 0 || !object->is_marked) {
        return false;
    }
    cuh_CaptureGuard guard = cuh_capture_relax();
    bool is_done = cuh_driver.EventQuery(object->event) == CUDA_SUCCESS;
    cuh_capture_restore(&guard);
    return is_done;
}

/* One that worked on this stream comes first, since it needs no question to the driver. */
static cuh_Leased *take_spare(const cuh_Leased *wanted, bool *has_share)
{
    cuh_Leased *found = NULL;
    cuh_mutex_lock(&cuh_all_leased.mutex);
    for (int pass = 0; pass < 2 && found == NULL; pass++) {
        for (cuh_Leased *object = cuh_all_leased.first; object != NULL && found == NULL;
             object = object->next) {
            bool fits = !object->is_lent && object->kind == wanted->kind &&
                        object->context_id == wanted->context_id;
            if (fits && (pass == 0 ? is_in_order(object, &wanted->last) : is_idle(object))) {
                found = object;
            }
        }
    }
    if (found != NULL) {
        *has_share = found->graphs > 0;
        found->is_lent = true;
        found->last = wanted->last;
    }
    cuh_mutex_unlock(&cuh_all_leased.mutex);
    return found;
}

static void put_back(cuh_Leased *object)
{
    cuh_mutex_lock(&cuh_all_leased.mutex);
    object->is_lent = false;
    cuh_mutex_unlock(&cuh_all_leased.mutex);
}

/* Only a context that the layer owns tells of its end, before which its spares must go. */
static bool can_lease_in(const cuh_Lease *lease)
{
    const cuh_Box *context = lease->context.box;
    CUcontext of_stream = cuh_StreamHandle_get_context(lease->stream).raw;
    return cuh_box_is_counted(context) && !cuh_box_is_inherited(context) &&
           cuh_box_is_registered_context(context) &&
           (of_stream == NULL || of_stream == lease->context.raw);
}

CUresult cuh_lease_begin(cuh_Lease *lease, const cuh_Box *box, void *raw, int *library_status)
{
    if (!can_lease_in(lease)) {
        return CUDA_ERROR_INVALID_CONTEXT;
    }
    cuh_Leased wanted = {.kind = lease->kind, .context = lease->context.raw};
    CUresult status = find_workplace(&wanted.last, lease->stream.raw);
    if (status == CUDA_SUCCESS) {
        status = cuh_driver.CtxGetId(wanted.context, &wanted.context_id);
    }
    if (status != CUDA_SUCCESS) {
        return status;
    }
    bool has_share = false;
    lease->object = take_spare(&wanted, &has_share);
    if (lease->object == NULL && cuh_deferred_collect(CUH_WITHOUT_WAITS | CUH_WITHOUT_USER_CODE)) {
        lease->object = take_spare(&wanted, &has_share);
    }
    status = lease->object != NULL ? lease->kind->reset(lease->object->raw, library_status)
                                   : cuh_leased_make(&lease->object, &wanted, library_status);
    if (status == CUDA_SUCCESS && wanted.last.capture_id != 0 &&
        (!has_share || workspaces_of(lease, box).count > 0)) {
        status = share_with_graph(lease, box);
    }
    if (status == CUDA_SUCCESS) {
        memcpy(raw, &lease->object->raw, sizeof lease->object->raw);
    } else if (lease->object != NULL) {
        put_back(lease->object);
    }
    return status;
}

/* Ending */

CUresult cuh_lease_end(const cuh_Lease *lease, const cuh_Box *box)
{
    cuh_Leased *object = lease->object;
    cuh_Workplace here;
    CUresult status = find_workplace(&here, lease->stream.raw);
    LeaseOwners workspaces = workspaces_of(lease, box);
    bool is_in_new_capture = here.capture_id != 0 && here.capture_id != object->last.capture_id;
    if (status == CUDA_SUCCESS && is_in_new_capture) {
        status = share_with_graph(lease, box);
    } else if (status == CUDA_SUCCESS && here.capture_id == 0 && workspaces.count > 0) {
        status = give_to_work(lease, workspaces.handles, workspaces.count);
    }
    if (status != CUDA_SUCCESS) {
        return status;
    }
    cuh_mutex_lock(&cuh_all_leased.mutex);
    if (here.capture_id == 0) {
        status = mark_locked(object, &here);
    } else if (is_in_new_capture) {
        object->is_marked = false;
        object->last = here;
    }
    object->is_lent = status != CUDA_SUCCESS;
    cuh_mutex_unlock(&cuh_all_leased.mutex);
    return status;
}
