#include "user_object.h"

#include "driver.h"
#include "occasions.h"
#include "report.h"
#include "table.h"

typedef struct cuh_Placement {
    cuh_Sibling on_graph; /* the key is the graph */
    cuh_Owners *owners;
    struct cuh_Placement *next; /* of the same owners */
} Placement;

/* No holder of the mutex needs the host's lock, so a thread may wait for it with that lock held. */
static struct {
    cuh_Mutex mutex;
    cuh_Table by_graph;
} placements;
CUH_FORGET_AT_FORK(placements, NULL)

static void place(Placement *placement, CUgraph graph, cuh_Owners *owners)
{
    *placement = (Placement){
        .on_graph.entry.key = (uintptr_t)graph, .owners = owners, .next = owners->placement};
    owners->placement = placement;
    cuh_table_push(&placements.by_graph, &placement->on_graph);
}

/* A null `graph` means every one. */
static void unplace(cuh_Owners *owners, CUgraph graph)
{
    for (Placement **link = &owners->placement, *placement = NULL; (placement = *link) != NULL;) {
        if (graph == NULL || placement->on_graph.entry.key == (uintptr_t)graph) {
            *link = placement->next;
            cuh_table_pull(&placements.by_graph, &placement->on_graph);
            free(placement);
        } else {
            link = &placement->next;
        }
    }
}

static Placement *newest_on(CUgraph graph)
{
    return (Placement *)cuh_table_find(&placements.by_graph, (uintptr_t)graph);
}

/* The driver forbids calls here, so the owners' release becomes pending. */
static void CUDA_CB end_user_object(void *payload)
{
    cuh_Owners *owners = payload;
    unsigned limits = cuh_thread_limit(CUH_IN_A_CALLBACK);
    cuh_placements_remove(NULL, owners);
    CUH_SUBTRACT(&cuh_user_object_count, 1, CUH_RELAXED);
    cuh_box_release(&owners->base);
    cuh_thread.limits = limits;
}

CUresult cuh_graph_add_user_object(CUgraph graph, cuh_Owners *owners)
{
    cuh_collect_in_graph_call();
    Placement *placement = malloc(sizeof *placement);
    CUresult status = placement == NULL
                          ? CUDA_ERROR_OUT_OF_MEMORY
                          : cuh_driver.UserObjectCreate(&owners->object, owners, end_user_object, 1,
                                                        CU_USER_OBJECT_NO_DESTRUCTOR_SYNC);
    if (status != CUDA_SUCCESS) {
        free(placement);
        cuh_box_release(&owners->base);
        return status;
    }
    CUH_ADD(&cuh_user_object_count, 1, CUH_RELAXED);
    cuh_mutex_lock(&placements.mutex);
    place(placement, graph, owners);
    cuh_mutex_unlock(&placements.mutex);
    CUuserObject object = owners->object;
    status = cuh_driver.GraphRetainUserObject(graph, object, 1, CU_GRAPH_USER_OBJECT_MOVE);
    if (status != CUDA_SUCCESS) {
        cuh_placements_remove(graph, owners);
        uintptr_t raw = (uintptr_t)object;
        cuh_report_status("cuUserObjectRelease", &raw, cuh_driver.UserObjectRelease(object, 1),
                          NULL);
    }
    return status;
}

void cuh_placements_remove(CUgraph graph, cuh_Owners *owners)
{
    if (cuh_os_is_exiting() || (owners != NULL && cuh_box_is_inherited(&owners->base))) {
        return;
    }
    cuh_mutex_lock(&placements.mutex);
    if (owners != NULL) {
        unplace(owners, graph);
    }
    for (Placement *newest = NULL; owners == NULL && (newest = newest_on(graph)) != NULL;) {
        unplace(newest->owners, graph);
    }
    cuh_mutex_unlock(&placements.mutex);
}

void cuh_placements_copy(CUgraph copy, CUgraph source)
{
    cuh_placements_remove(copy, NULL);
    cuh_mutex_lock(&placements.mutex);
    unsigned limits = cuh_thread_limit(CUH_IN_OWN_CALLS);
    for (Placement *original = newest_on(source); original != NULL;
         original = (Placement *)original->on_graph.older) {
        Placement *placement = malloc(sizeof *placement);
        if (placement != NULL) {
            place(placement, copy, original->owners);
        }
    }
    cuh_thread.limits = limits;
    cuh_mutex_unlock(&placements.mutex);
}

size_t cuh_placements_list(CUgraph graph, cuh_TakenObject *objects, size_t count, size_t room)
{
    cuh_mutex_lock(&placements.mutex);
    for (Placement *placement = newest_on(graph); placement != NULL;
         placement = (Placement *)placement->on_graph.older, count++) {
        if (count < room) {
            objects[count] = (cuh_TakenObject){graph, placement->owners->object};
        }
    }
    cuh_mutex_unlock(&placements.mutex);
    return count;
}
