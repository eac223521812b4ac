/* Calls into the embedding program. None may be made under a lock of the layer. */
#ifndef CUH_HOST_H
#define CUH_HOST_H

#include <cuhandle_box.h>

CUH_BEGIN_HIDDEN

/* Null until cuh_set_host. Read it with cuh_host(). */
extern const cuh_Host *cuh_installed_host;

static inline const cuh_Host *cuh_host(void)
{
    return CUH_LOAD(&cuh_installed_host, CUH_ACQUIRE);
}

/* A stretch without the host's lock. Pauses nest. */
typedef struct cuh_HostPause {
    void *token; /* null where there was nothing to give up */
} cuh_HostPause;

bool cuh_host_is_alive(void);

/* Gives null only where this thread is sure to lack the host's lock. */
typedef void *(*cuh_LockProbe)(void);

/* Null while there is no lock. A host built with the layer can put in one that costs less. */
extern cuh_LockProbe cuh_host_lock_probe;

cuh_HostPause cuh_host_give_up_lock(void);

static inline cuh_HostPause cuh_host_pause(void)
{
    cuh_LockProbe probe = CUH_LOAD(&cuh_host_lock_probe, CUH_ACQUIRE);
    return probe != NULL && probe() != NULL ? cuh_host_give_up_lock() : (cuh_HostPause){NULL};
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

CUH_END_HIDDEN

#endif
