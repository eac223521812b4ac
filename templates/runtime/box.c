#include "box.h"

#include "host.h"
#include "os.h"
#include "registry.h"

#include <stdlib.h>

/* A release can set off another through a host's hook, to any depth. Past this one they queue. */
#define MAX_NESTED_RELEASES 16

typedef struct Releases {
    unsigned depth;
    cuh_Entry *postponed;
} Releases;

static _Thread_local Releases releases;

uint16_t cuh_fork_generation;

static void count_fork(void)
{
    cuh_fork_generation++;
}

__attribute__((constructor)) static void watch_forks(void)
{
    cuh_os_after_fork(count_fork);
}

bool cuh_box_try_retain(cuh_Box *box)
{
    uint32_t *references = &cuh_box_counter(box)->references;
    uint32_t seen = __atomic_load_n(references, __ATOMIC_RELAXED);
    while (seen != 0) {
        if (__atomic_compare_exchange_n(references, &seen, seen + 1, true, __ATOMIC_ACQUIRE,
                                        __ATOMIC_RELAXED)) {
            return true;
        }
    }
    return false;
}

CUresult cuh_box_discard(cuh_Box *box, CUresult status)
{
    const cuh_Kind *kind = cuh_box_kind(box);
    if (kind->drop != NULL) {
        kind->drop(box);
    }
    free(box);
    return status;
}

static bool needs_destroy(const cuh_Box *box)
{
    const cuh_Kind *kind = cuh_box_kind(box);
    if (cuh_box_is_inherited(box) && !kind->survives_fork) {
        return false;
    }
    return kind->destroy != NULL && !(box->superseded && kind->skips_superseded);
}

/* Ends `pause`, so that host objects are dropped in the state that the caller was in. */
static void destroy_and_free(cuh_Box *box, cuh_HostPause pause)
{
    if (needs_destroy(box)) {
        cuh_box_kind(box)->destroy(box);
    }
    cuh_host_resume(pause);
    (void)cuh_box_discard(box, CUDA_SUCCESS);
}

static void finish(cuh_Box *box)
{
    const cuh_Kind *kind = cuh_box_kind(box);
    cuh_HostPause pause = {0};
    if (kind->registry != NULL || kind->destroy != NULL) {
        pause = cuh_host_pause();
    }
    if (kind->registry != NULL && !cuh_box_is_inherited(box)) {
        cuh_registry_remove(box);
    }

    Releases *mine = &releases;
    if (mine->depth >= MAX_NESTED_RELEASES && !kind->never_postponed) {
        box->entry.next = mine->postponed;
        mine->postponed = &box->entry;
        cuh_host_resume(pause);
        return;
    }
    mine->depth++;
    destroy_and_free(box, pause);
    while (mine->postponed != NULL && mine->depth <= MAX_NESTED_RELEASES) {
        cuh_Box *next = (cuh_Box *)mine->postponed;
        mine->postponed = next->entry.next;
        destroy_and_free(next, cuh_host_pause());
    }
    mine->depth--;
}

void cuh_box_release(cuh_Box *box)
{
    if (!cuh_box_is_counted(box)) {
        return;
    }
    cuh_Box *counter = cuh_box_counter(box);
    if (__atomic_sub_fetch(&counter->references, 1, __ATOMIC_ACQ_REL) == 0) {
        finish(counter);
    }
}
