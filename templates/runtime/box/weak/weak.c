#include "weak.h"

#include "lock.h"
#include "registry.h"

#include <stdlib.h>

/* Its raw value is the target's address. A target has at most one that has not expired. */
typedef struct WeakBox {
    cuh_Box base;
    cuh_Mutex mutex; /* keeps the target's memory valid while it is not expired */
    bool is_expired;
} WeakBox;

static cuh_Registry weak_registry;
CUH_FORGET_AT_FORK(weak_registry, NULL)

static const cuh_Kind weak_kind = {.head = {cuh_box_release_counted}, .registry = &weak_registry};

/* An expired one knew an earlier box at the same address. */
static bool is_current(const cuh_Box *found, const cuh_Box *fresh)
{
    (void)fresh;
    return !CUH_LOAD(&((const WeakBox *)found)->is_expired, CUH_RELAXED);
}

cuh_Box *cuh_weak_new(cuh_Box *target)
{
    WeakBox *box = cuh_box_new(&weak_kind, sizeof *box);
    if (box == NULL) {
        return NULL;
    }
    box->base.entry.key = (uintptr_t)target;
    /* From now on the target can be found, so its release may not assume that it is alone. */
    cuh_box_note_shared(target);
    CUH_STORE(&cuh_box_watchers.weak_references, cuh_weak_expire, CUH_RELEASE);
    cuh_Box *found = cuh_registry_find_or_add(&box->base, is_current);
    if (found != &box->base) {
        free(box);
    }
    return found;
}

/* A forked child has forgotten the registry, so it would never hear of the target's end. */
cuh_Box *cuh_weak_lock(cuh_Box *weak)
{
    WeakBox *box = (WeakBox *)weak;
    cuh_Box *target = (cuh_Box *)weak->entry.key;
    if (cuh_box_is_inherited(weak)) {
        return NULL;
    }
    cuh_HostPause pause = cuh_lock(&box->mutex);
    bool is_alive = is_current(weak, NULL) && cuh_box_try_retain(target);
    cuh_unlock(&box->mutex, pause);
    return is_alive ? target : NULL;
}

void cuh_weak_expire(cuh_Box *target)
{
    cuh_Box *weak = cuh_registry_find_or_borrow(&weak_registry, (uintptr_t)target);
    if (weak != CUH_BORROWED) {
        WeakBox *box = (WeakBox *)weak;
        cuh_HostPause pause = cuh_lock(&box->mutex);
        CUH_STORE(&box->is_expired, true, CUH_RELAXED);
        cuh_unlock(&box->mutex, pause);
        cuh_box_release(weak);
    }
}
