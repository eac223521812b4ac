/* Making and destroying the objects that leases are of. */
#include "leased.h"

#include "layer.h"

struct cuh_AllLeased cuh_all_leased;

static void forget_leased(void)
{
    cuh_all_leased = (struct cuh_AllLeased){0};
}

CUH_AT_LOAD(watch_forks_for_leases)
{
    cuh_os_after_fork(forget_leased);
}

static void destroy_event_of(const cuh_Leased *object)
{
    CUH_UNDO("cuEventDestroy", object->event, cuh_driver.EventDestroy(object->event));
}

CUresult cuh_leased_make(cuh_Leased **out, const cuh_Leased *wanted, int *library_status)
{
    cuh_Leased *object = malloc(sizeof *object);
    if (object == NULL) {
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    *object = *wanted;
    CUresult status = cuh_driver.EventCreate(&object->event, CU_EVENT_DISABLE_TIMING);
    if (status == CUDA_SUCCESS) {
        cuh_CaptureGuard guard = cuh_capture_relax();
        status = object->kind->make(&object->raw, library_status);
        if (status != CUDA_SUCCESS) {
            destroy_event_of(object);
        }
        cuh_capture_restore(&guard);
        cuh_capture_report(&guard, "making a library's object", NULL);
    }
    if (status != CUDA_SUCCESS) {
        free(object);
        return status;
    }
    object->is_lent = true;
    object->is_marked = true;
    cuh_mutex_lock(&cuh_all_leased.mutex);
    object->next = cuh_all_leased.first;
    cuh_all_leased.first = object;
    cuh_mutex_unlock(&cuh_all_leased.mutex);
    *out = object;
    return CUDA_SUCCESS;
}

static bool is_spare(const cuh_Leased *object)
{
    return !object->is_lent && object->graphs == 0;
}

/* With the context's end nothing can use its objects, not even one whose release has failed. */
static cuh_Leased *take_from_context(CUcontext context, bool is_ending)
{
    cuh_Leased *taken = NULL;
    cuh_mutex_lock(&cuh_all_leased.mutex);
    for (cuh_Leased **link = &cuh_all_leased.first; *link != NULL;) {
        cuh_Leased *object = *link;
        if (object->context == context && (is_ending || (is_spare(object) && object->is_marked))) {
            *link = object->next;
            object->next = taken;
            taken = object;
        } else {
            link = &object->next;
        }
    }
    cuh_mutex_unlock(&cuh_all_leased.mutex);
    return taken;
}

/* Not every library's destroy waits for the object's work. */
static void destroy_leased(const cuh_Leased *object)
{
    cuh_CaptureGuard guard = cuh_capture_relax();
    (void)cuh_driver.EventSynchronize(object->event);
    object->kind->destroy(object->raw);
    destroy_event_of(object);
    cuh_capture_restore(&guard);
    cuh_capture_report(&guard, "destroying a library's spare", NULL);
}

/* An object from before a reset is only forgotten, since its destroy would crash. */
static void destroy_in_context(CUcontext context, bool is_ending)
{
    cuh_Leased *taken = take_from_context(context, is_ending);
    if (taken == NULL) {
        return;
    }
    cuh_Scope scope;
    unsigned long long context_id = 0;
    CUresult status = cuh_scope_enter(&scope, context);
    if (status == CUDA_SUCCESS) {
        status = cuh_driver.CtxGetId(context, &context_id);
    }
    while (taken != NULL) {
        cuh_Leased *next = taken->next;
        if (status == CUDA_SUCCESS && taken->context_id == context_id) {
            destroy_leased(taken);
        }
        free(taken);
        taken = next;
    }
    cuh_scope_report(&scope, cuh_scope_leave(&scope));
    if (status != CUDA_ERROR_CONTEXT_IS_DESTROYED) {
        cuh_report_status("destroying a library's spares", NULL, status,
                          "was skipped and they leaked, as their context was out of reach");
    }
}

/* The lowest context above `after` that has objects, or null. */
static CUcontext next_context(CUcontext after)
{
    uintptr_t lowest = UINTPTR_MAX;
    cuh_mutex_lock(&cuh_all_leased.mutex);
    for (const cuh_Leased *object = cuh_all_leased.first; object != NULL; object = object->next) {
        uintptr_t context = (uintptr_t)object->context;
        lowest = context > (uintptr_t)after && context < lowest ? context : lowest;
    }
    cuh_mutex_unlock(&cuh_all_leased.mutex);
    return lowest != UINTPTR_MAX ? (CUcontext)lowest : NULL;
}

void cuh_leases_destroy_spares(cuh_ContextHandle h_context)
{
    if (h_context.raw != NULL && cuh_ending_limits() == 0 && cuh_os_may_call_driver()) {
        (void)cuh_deferred_collect(CUH_WITHOUT_WAITS | CUH_WITHOUT_USER_CODE);
        destroy_in_context(h_context.raw, false);
    }
}

/* A handle of the context keeps it alive while its spares are destroyed. */
void cuh_leases_destroy_all_spares(void)
{
    cuh_HostPause pause = cuh_host_pause();
    for (CUcontext raw = next_context(NULL); raw != NULL; raw = next_context(raw)) {
        cuh_ContextHandle context = cuh_ContextHandle_find(raw);
        if (cuh_box_is_counted(context.box)) {
            cuh_leases_destroy_spares(context);
        }
        cuh_box_release(context.box);
    }
    cuh_host_resume(pause);
}

cuh_Outcome cuh_leases_leave(cuh_Box *context)
{
    uintptr_t raw = context->entry.key;
    bool has_twin_left = cuh_box_kind(context)->twins_offset != 0 &&
                         cuh_registry_has(&cuh_ContextHandle_registry, raw);
    if (has_twin_left || !cuh_host_is_alive()) {
        return CUH_ENDED;
    }
    cuh_HostPause pause = cuh_host_pause();
    bool has_any = next_context((CUcontext)(raw - 1)) == (CUcontext)raw;
    bool may_wait = !(cuh_ending_limits() & CUH_WITHOUT_WAITS);
    if (has_any && may_wait) {
        destroy_in_context((CUcontext)raw, true);
    }
    cuh_host_resume(pause);
    return has_any && !may_wait ? CUH_WOULD_WAIT : CUH_ENDED;
}
