#include "imports.h"

#include "cleanup.h"
#include "table.h"

/* Held across the driver's destroys. */
static cuh_Mutex imports_mutex;
static cuh_Signal destroyed;
static cuh_Table owners;

static void forget_owners(void)
{
    imports_mutex = (cuh_Mutex){0};
    destroyed = (cuh_Signal){0};
    owners = (cuh_Table){0};
}

CUH_AT_LOAD(watch_forks_for_imports)
{
    cuh_os_after_fork(forget_owners);
}

static cuh_Imports *imports_of(cuh_Box *box)
{
    return (cuh_Imports *)((char *)box + cuh_box_kind(box)->imports_offset);
}

cuh_Box *cuh_imports_join(cuh_Box *box)
{
    cuh_mutex_lock(&imports_mutex);
    cuh_Imports *owner = (cuh_Imports *)cuh_table_find(&owners, box->entry.key);
    /* An owner in its last release must finish first. The new import keeps the object meanwhile. */
    while (owner != NULL && !cuh_box_try_retain(owner->box)) {
        cuh_signal_wait(&destroyed, &imports_mutex);
        owner = (cuh_Imports *)cuh_table_find(&owners, box->entry.key);
    }
    if (owner == NULL) {
        owner = imports_of(box);
        *owner = (cuh_Imports){.listing.key = box->entry.key, .box = box};
        cuh_table_put(&owners, &owner->listing);
    }
    owner->count++;
    cuh_Box *joined = owner->box;
    cuh_mutex_unlock(&imports_mutex);
    if (joined != box) {
        (void)cuh_box_discard(box, CUDA_SUCCESS);
    }
    return joined;
}

void cuh_imports_destroy(cuh_Box *box)
{
    cuh_Imports *imports = imports_of(box);
    cuh_Cleanup cleanup;
    cuh_mutex_lock(&imports_mutex);
    cuh_table_remove(&owners, &imports->listing);
    do {
        cuh_cleanup_run(box, &cleanup);
    } while (--imports->count > 0 && cleanup.entered == CUDA_SUCCESS &&
             cleanup.destroyed == CUDA_SUCCESS && cleanup.restored == CUDA_SUCCESS);
    cuh_signal_wake_all(&destroyed);
    cuh_mutex_unlock(&imports_mutex);
    cuh_cleanup_report(box, &cleanup);
}
