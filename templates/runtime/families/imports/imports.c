#include "imports.h"

#include "cleanup.h"
#include "lock.h"
#include "registry.h"
#include "table.h"

static struct {
    cuh_Mutex mutex;
    cuh_Table owners;
} counted;
CUH_FORGET_AT_FORK(counted, NULL)

static cuh_Imports *imports_of(cuh_Box *box)
{
    return (cuh_Imports *)((char *)box + cuh_box_kind(box)->imports_offset);
}

cuh_Box *cuh_imports_join(cuh_Box *box)
{
    cuh_Imports *owner = NULL;
    cuh_mutex_lock(&counted.mutex);
    /* An owner in its last release must end or become pending first. */
    while ((owner = (cuh_Imports *)cuh_table_find(&counted.owners, box->entry.key)) != NULL &&
           !cuh_box_try_retain(owner->box)) {
        cuh_step_aside(&counted.mutex);
    }
    if (owner == NULL) {
        if (cuh_box_kind(box)->registry != NULL) {
            cuh_box_note_shared(box);
            cuh_registry_add(box);
        }
        owner = imports_of(box);
        *owner = (cuh_Imports){.listing.key = box->entry.key, .box = box};
        cuh_table_put(&counted.owners, &owner->listing);
    }
    owner->count++;
    cuh_Box *joined = owner->box;
    cuh_mutex_unlock(&counted.mutex);
    if (joined != box) {
        (void)cuh_box_discard(box, CUDA_SUCCESS);
    }
    return joined;
}

/* Its count is zero, so no import joins it meanwhile. */
cuh_Outcome cuh_imports_attempt(cuh_Box *box)
{
    cuh_Imports *imports = imports_of(box);
    cuh_Cleanup cleanup;
    do {
        cuh_cleanup_run(box, &cleanup);
    } while (cleanup.outcome == CUH_ENDED && cleanup.call.called == CUDA_SUCCESS &&
             --imports->count > 0 && cleanup.call.restored == CUDA_SUCCESS);
    if (!cuh_outcome_is_pending(cleanup.outcome)) {
        cuh_mutex_lock(&counted.mutex);
        cuh_table_remove(&counted.owners, &imports->listing);
        cuh_mutex_unlock(&counted.mutex);
    }
    cuh_cleanup_report(box, &cleanup);
    return cleanup.outcome;
}
