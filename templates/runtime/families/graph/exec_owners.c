#include "exec_owners.h"

#include "site.h"
#include "timeline.h"

/*
 * A graph that was destroyed behind the layer's back leaves placements at its address, and the
 * driver lets a graph release an object that it never had. The second reference makes that
 * harmless.
 */
#define REFERENCES_TO_EACH 2

static void release_objects(cuh_Box *base)
{
    const cuh_ExecOwners *held = (const cuh_ExecOwners *)base;
    for (size_t i = 0; i < held->count; i++) {
        CUH_UNDO("cuUserObjectRelease", held->objects[i].object,
                 cuh_driver.UserObjectRelease(held->objects[i].object, REFERENCES_TO_EACH));
    }
}

static void drop_added(cuh_Box *base)
{
    for (cuh_Owners *owners = ((cuh_ExecOwners *)base)->added, *older = NULL; owners != NULL;
         owners = older) {
        older = owners->older;
        cuh_box_release(&owners->base);
    }
}

static const cuh_Kind exec_owners_kind = {
    .head = {cuh_box_release_counted},
    .destroy = release_objects,
    .drop = drop_added,
    .kept = CUH_KEPT(offsetof(cuh_ExecOwners, earlier)),
};

static size_t list_objects(const cuh_Graph *source, cuh_TakenObject *objects, size_t room)
{
    size_t count = 0;
    cuh_mutex_lock(&cuh_graph_mutex);
    for (const cuh_Graph *graph = source; graph != NULL; graph = cuh_graph_next(graph, source)) {
        count = cuh_placements_list(graph->raw, objects, count, room);
    }
    cuh_mutex_unlock(&cuh_graph_mutex);
    return count;
}

CUresult cuh_exec_owners_take_off(cuh_ExecOwners **out, const cuh_Graph *source)
{
    size_t room = list_objects(source, NULL, 0);
    cuh_ExecOwners *held =
        cuh_box_new(&exec_owners_kind, sizeof *held + room * sizeof *held->objects);
    if (held == NULL) {
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    size_t count = list_objects(source, held->objects, room);
    CUresult status = CUDA_SUCCESS;
    while (held->count < count && held->count < room && status == CUDA_SUCCESS) {
        cuh_TakenObject taken = held->objects[held->count];
        status = cuh_driver.UserObjectRetain(taken.object, REFERENCES_TO_EACH);
        if (status == CUDA_SUCCESS && (status = cuh_driver.GraphReleaseUserObject(
                                           taken.graph, taken.object, 1)) != CUDA_SUCCESS) {
            CUH_UNDO("cuUserObjectRelease", taken.object,
                     cuh_driver.UserObjectRelease(taken.object, REFERENCES_TO_EACH));
        }
        held->count += status == CUDA_SUCCESS;
    }
    if (status != CUDA_SUCCESS) {
        cuh_exec_owners_put_back(held);
        cuh_box_release(&held->base);
        return status;
    }
    *out = held;
    return CUDA_SUCCESS;
}

/* An object that its graph cannot have back is never released, since that graph still uses it. */
void cuh_exec_owners_put_back(cuh_ExecOwners *held)
{
    for (size_t i = held->count; i-- > 0;) {
        cuh_TakenObject taken = held->objects[i];
        unsigned limits = cuh_thread_limit(CUH_IN_OWN_CALLS);
        CUresult retained = cuh_driver.GraphRetainUserObject(taken.graph, taken.object, 1, 0);
        cuh_thread.limits = limits;
        if (retained != CUDA_SUCCESS) {
            uintptr_t raw = (uintptr_t)taken.object;
            cuh_report_status("cuGraphRetainUserObject", &raw, retained,
                              "failed, so its owners leaked");
            held->objects[i] = held->objects[--held->count];
        }
    }
}

/* An upload is ordered behind the exec's launches, on whichever streams they are. */
static CUresult mark_launches(cuh_ExecOwners *held, CUgraphExec exec, cuh_Site *site,
                              CUresult *restored)
{
    CUstream stream = NULL;
    CUresult status = cuh_driver.GraphUpload != NULL ? cuh_site_new_stream(&stream, site, restored)
                                                     : CUDA_ERROR_NOT_SUPPORTED;
    if (status != CUDA_SUCCESS) {
        return status;
    }
    status = cuh_driver.GraphUpload(exec, stream);
    if (status == CUDA_SUCCESS) {
        status = cuh_timeline_mark(&(cuh_Lane){stream, .life = site->life},
                                   cuh_box_hold(&held->base), false, restored);
    }
    (void)cuh_driver.StreamDestroy(stream);
    return status;
}

CUresult cuh_exec_owners_retire(cuh_ExecOwners *held, CUgraphExec exec, cuh_Life life)
{
    if (held->count == 0 && held->added == NULL && held->earlier == NULL) {
        return CUDA_SUCCESS;
    }
    CUresult restored = CUDA_SUCCESS;
    cuh_Site *site = NULL;
    CUevent unused = NULL;
    unsigned limits = cuh_thread_limit(CUH_IN_OWN_CALLS);
    cuh_CaptureGuard guard = cuh_capture_relax();
    CUresult status =
        life.context != NULL ? CUDA_SUCCESS : cuh_life_of_stream(&life, CU_STREAM_PER_THREAD, NULL);
    if (status == CUDA_SUCCESS && (status = cuh_site_enter(&site, life, &unused)) == CUDA_SUCCESS) {
        status = mark_launches(held, exec, site, &restored);
        cuh_site_leave(site, unused);
    }
    cuh_capture_restore(&guard);
    cuh_thread.limits = limits;
    cuh_scope_report(&(cuh_Scope){0}, restored);
    return status;
}
