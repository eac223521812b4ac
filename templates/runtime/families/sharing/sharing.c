#include "layer.h"
#include "lock.h"

/* Held across the driver's calls. */
static struct {
    cuh_Mutex mutex;
    cuh_Sharer *first;
} sharing;
CUH_FORGET_AT_FORK(sharing, NULL)

static bool has_another_user(const cuh_Sharer *sharer)
{
    const cuh_Sharer *other = sharing.first;
    while (other != NULL && (other == sharer || other->context != sharer->context ||
                             other->peer != sharer->peer || other->lives != sharer->lives)) {
        other = other->next;
    }
    return other != NULL;
}

static void unlist_sharer(cuh_Sharer *sharer)
{
    cuh_Sharer **link = &sharing.first;
    while (*link != NULL && *link != sharer) {
        link = &(*link)->next;
    }
    *link = *link != NULL ? sharer->next : NULL;
    sharer->context = NULL;
}

CUresult cuh_sharer_join(cuh_Sharer *sharer, CUcontext context, CUcontext peer, unsigned int flags)
{
    unsigned long long lives = cuh_life_of(context).id + cuh_life_of(peer).id;
    cuh_mutex_lock(&sharing.mutex);
    *sharer = (cuh_Sharer){context, peer, lives, sharing.first};
    sharing.first = sharer;
    CUresult status =
        has_another_user(sharer) ? CUDA_SUCCESS : cuh_driver.CtxEnablePeerAccess(peer, flags);
    if (status != CUDA_SUCCESS) {
        unlist_sharer(sharer);
    }
    cuh_mutex_unlock(&sharing.mutex);
    return status;
}

CUresult cuh_sharer_leave(cuh_Sharer *sharer, CUcontext peer)
{
    bool has_lapsed = sharer->lives != cuh_life_of(sharer->context).id + cuh_life_of(peer).id;
    cuh_mutex_lock(&sharing.mutex);
    CUresult status = has_lapsed || has_another_user(sharer)
                          ? CUDA_SUCCESS
                          : cuh_driver.CtxDisablePeerAccess(peer);
    if (status == CUDA_SUCCESS) {
        unlist_sharer(sharer);
    }
    cuh_mutex_unlock(&sharing.mutex);
    return status;
}

void cuh_sharer_forget(cuh_Sharer *sharer)
{
    if (sharer->context != NULL) {
        cuh_HostPause pause = cuh_lock(&sharing.mutex);
        unlist_sharer(sharer);
        cuh_unlock(&sharing.mutex, pause);
    }
}
