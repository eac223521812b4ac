/* Taking a lock of the layer on a thread that may hold the host's lock. */
#ifndef CUH_LOCK_H
#define CUH_LOCK_H

#include "host.h"
#include "os.h"
#include "thread.h"

CUH_BEGIN_HIDDEN

/*
 * Gives up the host's lock only if it has to wait, because getting that lock back can take
 * milliseconds. Pass the result to cuh_unlock.
 */
static inline cuh_HostPause cuh_lock(cuh_Mutex *mutex)
{
    bool has_host_lock = CUH_LOAD(&cuh_host_lock_probe, CUH_RELAXED) != NULL;
    if (has_host_lock && cuh_mutex_try_lock(mutex)) {
        return (cuh_HostPause){NULL};
    }
    bool may_run_hooks = has_host_lock && !(cuh_thread.limits & CUH_IN_A_CALLBACK);
    cuh_HostPause pause = may_run_hooks ? cuh_host_pause() : (cuh_HostPause){NULL};
    cuh_mutex_lock(mutex);
    return pause;
}

static inline void cuh_unlock(cuh_Mutex *mutex, cuh_HostPause pause)
{
    cuh_mutex_unlock(mutex);
    cuh_host_resume(pause);
}

/* Lets another thread finish something short that needs the mutex, which the caller holds. */
static inline void cuh_step_aside(cuh_Mutex *mutex)
{
    cuh_mutex_unlock(mutex);
    cuh_os_sleep(1);
    cuh_mutex_lock(mutex);
}

CUH_END_HIDDEN

#endif
