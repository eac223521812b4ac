/* Calls into the embedding program. None may be made under a lock of the layer. */
#ifndef CUH_HOST_H
#define CUH_HOST_H

#include <cuhandle.h>

#pragma GCC visibility push(hidden)

/* Null until cuh_set_host. Read it with cuh_host(). */
extern const cuh_Host *cuh_installed_host;

static inline const cuh_Host *cuh_host(void)
{
    return __atomic_load_n(&cuh_installed_host, __ATOMIC_ACQUIRE);
}

/* A stretch without the host's lock. Pauses nest. */
typedef struct cuh_HostPause {
    void *token; /* null where there was nothing to give up */
} cuh_HostPause;

bool cuh_host_is_alive(void);

static inline cuh_HostPause cuh_host_pause(void)
{
    const cuh_Host *host = cuh_host();
    if (host == NULL || host->unlock == NULL || !cuh_host_is_alive()) {
        return (cuh_HostPause){NULL};
    }
    return (cuh_HostPause){host->unlock()};
}

static inline void cuh_host_resume(cuh_HostPause pause)
{
    if (pause.token != NULL) {
        cuh_host()->relock(pause.token);
    }
}

/* Returns `object`. */
void *cuh_host_hold(void *object);
void cuh_host_drop(void *object);

/* Runs host code with the host's lock; not at all once the host is gone. */
void cuh_host_run(void (*function)(void *), void *argument);

#pragma GCC visibility pop

#endif
