#include "recording_host.h"

#include <stdio.h>

Recording recording;
_Thread_local bool host_lock_is_held;

static void hold(void *object)
{
    ++*(int *)object;
}

static void drop(void *object)
{
    --*(int *)object;
}

static void *unlock(void)
{
    if (!host_lock_is_held) {
        return NULL;
    }
    host_lock_is_held = false;
    recording.unlocks++;
    return &host_lock_is_held;
}

static void relock(void *token)
{
    *(bool *)token = true;
}

static void report(const char *message, CUresult status)
{
    Report *kept = &recording.reports[recording.report_count++ % MAX_REPORTS];
    snprintf(kept->text, sizeof kept->text, "%s", message);
    kept->status = status;
}

static bool is_alive(void)
{
    return !recording.is_gone;
}

static void run_locked(void (*function)(void *), void *argument)
{
    bool was_held = host_lock_is_held;
    host_lock_is_held = true;
    recording.runs_locked++;
    function(argument);
    host_lock_is_held = was_held;
}

cuh_Host recording_host(void)
{
    return (cuh_Host){
        .size = sizeof(cuh_Host),
        .hold = hold,
        .drop = drop,
        .unlock = unlock,
        .relock = relock,
        .report = report,
        .is_alive = is_alive,
        .run_locked = run_locked,
    };
}
