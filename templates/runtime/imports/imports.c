#include "imports.h"

#include "cleanup.h"
#include "postponed.h"
#include "table.h"

/* Held across the driver's destroys. */
static cuh_Mutex imports_mutex;
static cuh_Table import_owners;

static void forget_owners(void)
{
    imports_mutex = (cuh_Mutex){0};
    import_owners = (cuh_Table){0};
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
    cuh_Imports *owner = NULL;
    /* An owner in its last release must settle first. The new import keeps the object meanwhile. */
    for (;;) {
        uint64_t settled = cuh_postponed_settled_count();
        cuh_mutex_lock(&imports_mutex);
        owner = (cuh_Imports *)cuh_table_find(&import_owners, box->entry.key);
        if (owner == NULL || cuh_box_try_retain(owner->box)) {
            break;
        }
        cuh_mutex_unlock(&imports_mutex);
        cuh_postponed_await_settling(settled);
    }
    if (owner == NULL) {
        owner = imports_of(box);
        *owner = (cuh_Imports){.listing.key = box->entry.key, .box = box};
        cuh_table_put(&import_owners, &owner->listing);
    }
    owner->count++;
    cuh_Box *joined = owner->box;
    cuh_mutex_unlock(&imports_mutex);
    if (joined != box) {
        (void)cuh_box_discard(box, CUDA_SUCCESS);
    }
    return joined;
}

cuh_Outcome cuh_imports_attempt(cuh_Box *box)
{
    cuh_Imports *imports = imports_of(box);
    cuh_Cleanup cleanup;
    cuh_mutex_lock(&imports_mutex);
    do {
        cuh_cleanup_run(box, &cleanup);
    } while (cleanup.outcome == CUH_ENDED && cleanup.call.called == CUDA_SUCCESS &&
             --imports->count > 0 && cleanup.call.restored == CUDA_SUCCESS);
    if (!cuh_outcome_is_postponed(cleanup.outcome)) {
        cuh_table_remove(&import_owners, &imports->listing);
    }
    cuh_mutex_unlock(&imports_mutex);
    cuh_cleanup_report(box, &cleanup);
    return cleanup.outcome;
}
