#include "host.h"

#include <string.h>

CUH_BEGIN_HIDDEN

const cuh_Host *cuh_installed_host;
cuh_LockProbe cuh_host_lock_probe;

static cuh_Host host_table;

/* Set by the first table or the first host object: a later host would drop what it never held. */
static bool settled;

static void *may_hold_lock(void)
{
    return &host_table;
}

CUresult cuh_set_host(const cuh_Host *host)
{
    if (host == NULL || host->size < sizeof host->size || host->size % sizeof(void *) != 0) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    cuh_Host copy = {0};
    memcpy(&copy, host, host->size < sizeof copy ? host->size : sizeof copy);
    if ((copy.unlock == NULL) != (copy.relock == NULL)) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    if (CUH_EXCHANGE(&settled, true, CUH_RELAXED)) {
        return CUDA_ERROR_NOT_PERMITTED;
    }
    host_table = copy;
    CUH_STORE(&cuh_installed_host, &host_table, CUH_RELEASE);
    if (host_table.unlock != NULL) {
        CUH_STORE(&cuh_host_lock_probe, may_hold_lock, CUH_RELEASE);
    }
    return CUDA_SUCCESS;
}

cuh_HostPause cuh_host_give_up_lock(void)
{
    return (cuh_HostPause){cuh_host_is_alive() ? host_table.unlock() : NULL};
}

bool cuh_host_is_alive(void)
{
    const cuh_Host *host = cuh_host();
    return host == NULL || host->is_alive == NULL || host->is_alive();
}

void *cuh_host_hold(void *object)
{
    const cuh_Host *host = cuh_host();
    if (object == NULL) {
        return NULL;
    }
    if (host == NULL) {
        CUH_STORE(&settled, true, CUH_RELAXED);
    } else if (host->hold != NULL && cuh_host_is_alive()) {
        host->hold(object);
    }
    return object;
}

void cuh_host_drop(void *object)
{
    const cuh_Host *host = cuh_host();
    if (object != NULL && host != NULL && host->drop != NULL && cuh_host_is_alive()) {
        host->drop(object);
    }
}

void cuh_host_run(void (*function)(void *), void *argument)
{
    const cuh_Host *host = cuh_host();
    if (!cuh_host_is_alive()) {
        return;
    }
    if (host != NULL && host->run_locked != NULL) {
        host->run_locked(function, argument);
    } else {
        function(argument);
    }
}

CUH_END_HIDDEN
