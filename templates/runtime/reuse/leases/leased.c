/* Making, finding and destroying the objects that leases are of. */
#include "leased.h"

#include "cleanup.h"
#include "lock.h"
#include "occasions.h"
#include "site.h"
#include "spares.h"
#include "steps.h"

static struct {
    cuh_Mutex mutex;
    cuh_Table by_place;
} resting;
CUH_FORGET_AT_FORK(resting, NULL)

static uintptr_t key_of(cuh_Workplace place)
{
    return (cuh_hash(cuh_hash(place.stream) ^ place.capture) ^ (uintptr_t)place.kind) | 1;
}

static void wake(cuh_Leased *object)
{
    if (object->resting.entry.key != 0) {
        cuh_table_pull(&resting.by_place, &object->resting);
        object->resting.entry.key = 0;
    }
}

static bool shelve_leased(cuh_Box *base)
{
    cuh_Leased *object = (cuh_Leased *)base;
    if (cuh_box_is_inherited(base)) {
        return false;
    }
    cuh_HostPause pause = cuh_lock(&resting.mutex);
    wake(object);
    cuh_unlock(&resting.mutex, pause);
    return cuh_spares_put_on(base, object->place.kind);
}

/* The library may have gone with the host. */
static CUresult destroy_leased(cuh_Box *base)
{
    if (cuh_host_is_alive()) {
        ((cuh_Leased *)base)->place.kind->destroy((void *)base->entry.key);
    }
    return CUDA_SUCCESS;
}

static cuh_Place place_of_leased(cuh_Box *base)
{
    return (cuh_Place){.context = ((cuh_Leased *)base)->life.context};
}

static const cuh_Kind leased_kind = {
    .head = {cuh_box_release_counted},
    .recycle = shelve_leased,
    .attempt = cuh_cleanup_attempt,
    .call = destroy_leased,
    .call_name = "destroying a library's spare",
    .place = place_of_leased,
    .life_offset = offsetof(cuh_Leased, life),
    .kept = CUH_KEPT(offsetof(cuh_Leased, context)),
    .breaks_capture = true,
    .waits_for_device = true,
};

static CUresult make_leased(cuh_Leased **out, const cuh_LeaseKind *kind, cuh_ContextHandle context,
                            int *library_status)
{
    cuh_Leased *object = malloc(sizeof *object);
    if (object == NULL) {
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    void *raw = NULL;
    cuh_CaptureGuard guard = cuh_capture_relax();
    CUresult status = kind->make(&raw, library_status);
    cuh_capture_restore(&guard);
    cuh_capture_report(&guard, "making a library's object", NULL);
    if (status != CUDA_SUCCESS) {
        free(object);
        return status;
    }
    *object = (cuh_Leased){cuh_box_start(&leased_kind), cuh_box_retain(context.box),
                           cuh_life_of(context.raw), .place.kind = kind};
    object->life.context = context.raw;
    object->base.entry.key = (uintptr_t)raw;
    cuh_box_note_shared(&object->base); /* so that its last release counts down to zero */
    *out = object;
    return CUDA_SUCCESS;
}

static cuh_Leased *take_resting(cuh_Workplace place)
{
    cuh_Leased *found = NULL;
    cuh_mutex_lock(&resting.mutex);
    cuh_Sibling *sibling = (cuh_Sibling *)cuh_table_find(&resting.by_place, key_of(place));
    for (; sibling != NULL && found == NULL; sibling = sibling->older) {
        cuh_Leased *object = CUH_OWNER_OF(cuh_Leased, resting, sibling);
        bool fits = object->place.kind == place.kind && object->place.stream == place.stream &&
                    object->place.capture == place.capture;
        if (fits && cuh_box_try_retain(&object->base)) {
            wake(found = object);
        }
    }
    cuh_mutex_unlock(&resting.mutex);
    return found;
}

CUresult cuh_leased_take(cuh_Leased **out, bool *was_resting, cuh_Workplace place,
                         cuh_ContextHandle context, int *library_status)
{
    *out = take_resting(place);
    *was_resting = *out != NULL;
    if (*out == NULL && (*out = (cuh_Leased *)cuh_spares_take(context, place.kind)) == NULL) {
        cuh_collect_before_lending();
        *out = (cuh_Leased *)cuh_spares_take(context, place.kind);
    }
    return *out != NULL ? place.kind->reset((void *)(*out)->base.entry.key, library_status)
                        : make_leased(out, place.kind, context, library_status);
}

void cuh_leased_rest(cuh_Leased *object, cuh_Workplace place)
{
    if (place.stream != 0) {
        cuh_mutex_lock(&resting.mutex);
        object->place = place;
        object->resting.entry.key = key_of(place);
        cuh_table_push(&resting.by_place, &object->resting);
        cuh_mutex_unlock(&resting.mutex);
    }
}

/* An object whose work is still running is no spare yet. */
void cuh_leases_destroy_spares(cuh_ContextHandle h_context)
{
    if (h_context.raw != NULL && cuh_collect_is_allowed()) {
        cuh_collect_released_memory(h_context.raw);
        (void)cuh_site_destroy_spares(h_context.raw, true);
    }
}
