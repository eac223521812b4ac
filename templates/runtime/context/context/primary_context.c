/* Each thread's cache of primary contexts. */
#include "cleanup.h"
#include "host.h"
#include "steps.h"
#include "types.h"

typedef struct PrimaryBox {
    cuh_ContextHandleBox shared;
    cuh_Reserve reserve;
    cuh_Twins twins;
    int device_id;
    cuh_Life life;
    struct PrimaryBox *next_cached;
} PrimaryBox;

/* Holds a reference to each of its boxes. */
static _Thread_local PrimaryBox *cache;

/* A host that has gone may have taken its part of the driver's state with it. */
static CUresult release_primary(cuh_Box *base)
{
    if (!cuh_host_is_alive()) {
        return CUDA_SUCCESS;
    }
    return cuh_driver.DevicePrimaryCtxRelease(((PrimaryBox *)base)->device_id);
}

static const cuh_Kind primary_kind = {
    .head = {cuh_box_release_counted},
    .registry = &cuh_ContextHandle_registry,
    .obstacle = cuh_context_obstacle,
    .attempt = cuh_cleanup_attempt,
    .call = release_primary,
    .call_name = "cuDevicePrimaryCtxRelease",
    .reserve_offset = offsetof(PrimaryBox, reserve),
    .twins_offset = offsetof(PrimaryBox, twins),
};

static void clear_at_exit(void *first);

/* The exit handler gets its own copy of `cache`, since thread-local storage may be gone by then. */
static bool set_cache(PrimaryBox *first)
{
    cache = first;
    return cuh_os_at_thread_exit(CUH_EXIT_OF_CACHE, clear_at_exit, first);
}

/* Takes a box out of the cache, and leaves the caller with the cache's one reference. */
static cuh_Box *uncache(PrimaryBox **link)
{
    PrimaryBox *box = *link;
    *link = box->next_cached;
    (void)set_cache(cache);
    CUH_STORE(&box->reserve.thread, 0, CUH_RELAXED);
    CUH_SUBTRACT(&box->shared.base.references, box->reserve.spare, CUH_RELEASE);
    CUH_STORE(&box->reserve.spare, 0, CUH_RELAXED);
    return &box->shared.base;
}

static void clear_cache(void)
{
    while (cache != NULL) {
        cuh_box_release(uncache(&cache));
    }
}

/* A reset leaves the count of retains as it was, so the older box still has one to give back. */
static void drop_expired_twin(PrimaryBox *box)
{
    PrimaryBox **link = &box->next_cached;
    while (*link != NULL && (*link)->device_id != box->device_id) {
        link = &(*link)->next_cached;
    }
    if (*link != NULL) {
        cuh_box_release(uncache(link));
    }
}

static void clear_at_exit(void *first)
{
    cache = first;
    clear_cache();
}

/* Runs no hook, because the host may not be ready for one this early in the child. */
static void forget_cache(void)
{
    while (cache != NULL) {
        cuh_Box *box = uncache(&cache);
        if (CUH_SUBTRACT(&box->references, 1, CUH_RELAXED) == 0) {
            free(box);
        }
    }
}

CUH_AT_LOAD(offer_primary_cache)
{
    static cuh_ForkEntry entry = {.state = &entry, .handler = forget_cache};
    cuh_fork_add(&entry);
    cuh_cache_clearer = clear_cache;
}

static cuh_ContextHandle new_reference(PrimaryBox *box)
{
    cuh_Box *base = &box->shared.base;
    return (cuh_ContextHandle){(CUcontext)base->entry.key, cuh_box_retain_fast(base)};
}

/* After a reset a context must be retained again. */
cuh_ContextHandle cuh_primary_context_cached(int device_id)
{
    for (PrimaryBox *box = cache; box != NULL; box = box->next_cached) {
        if (box->device_id == device_id && !cuh_life_is_over(&box->life)) {
            return new_reference(box);
        }
    }
    return (cuh_ContextHandle){0};
}

CUresult cuh_primary_context_retain(cuh_ContextHandle *out, int device_id)
{
    PrimaryBox *box = cuh_box_new(&primary_kind, sizeof *box);
    if (box == NULL) {
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    box->reserve.thread = cuh_os_thread();
    box->device_id = device_id;
    box->next_cached = cache;
    box->shared.base.counting = CUH_HAS_RESERVE;

    CUcontext raw = NULL;
    CUresult status = set_cache(box) ? cuh_driver.DevicePrimaryCtxRetain(&raw, device_id)
                                     : CUDA_ERROR_OUT_OF_MEMORY;
    if (status != CUDA_SUCCESS) {
        (void)set_cache(box->next_cached);
        return cuh_box_discard(&box->shared.base, status);
    }
    box->shared.base.entry.key = (uintptr_t)raw;
    box->life = cuh_life_of(raw);
    cuh_registry_add(&box->shared.base);
    *out = new_reference(box);
    drop_expired_twin(box);
    return CUDA_SUCCESS;
}

CUresult cuh_current_context(cuh_ContextHandle *out)
{
    CUcontext raw = NULL;
    CUresult status = cuh_driver.CtxGetCurrent(&raw);
    if (status != CUDA_SUCCESS || raw == NULL) {
        return status;
    }
    /* The cache comes first: in the registry, all threads would contend for one key. */
    for (PrimaryBox *box = cache; box != NULL; box = box->next_cached) {
        if (box->shared.base.entry.key == (uintptr_t)raw) {
            *out = new_reference(box);
            return CUDA_SUCCESS;
        }
    }
    *out = cuh_ContextHandle_find(raw);
    return CUDA_SUCCESS;
}
