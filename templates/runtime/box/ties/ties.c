#include "ties.h"

#include "lock.h"
#include "pending.h"
#include "report.h"

static struct {
    cuh_Mutex mutex;
    cuh_Tie *first;
} ties;
CUH_FORGET_AT_FORK(ties, NULL)

static cuh_Tie *tie_of(const cuh_Box *box)
{
    return CUH_MEMBER_AT(cuh_Tie, box, cuh_box_kind(box)->tie_offset);
}

static void unlink_tie(cuh_Tie *tie)
{
    *tie->link = tie->next;
    if (tie->next != NULL) {
        tie->next->link = tie->link;
    }
    tie->link = NULL;
}

static void untie_at_exit(void *thread)
{
    cuh_mutex_lock(&ties.mutex);
    for (cuh_Tie *tie = ties.first; tie != NULL; tie = tie->next) {
        if (tie->thread == (uintptr_t)thread) {
            unlink_tie(tie);
        }
    }
    cuh_mutex_unlock(&ties.mutex);
    cuh_pending_reconsider(CUH_NEEDS_ANOTHER_THREAD);
}

void cuh_tie_make(cuh_Tie *tie, bool lasts_with_thread)
{
    (void)cuh_os_at_thread_exit(CUH_EXIT_OF_TIES, untie_at_exit,
                                (void *)(uintptr_t)cuh_thread_number());
    cuh_HostPause pause = cuh_lock(&ties.mutex);
    *tie = (cuh_Tie){lasts_with_thread, cuh_thread_number(), ties.first, &ties.first};
    if (tie->next != NULL) {
        tie->next->link = &tie->next;
    }
    ties.first = tie;
    cuh_unlock(&ties.mutex, pause);
}

void cuh_tie_undo(cuh_Box *box)
{
    cuh_HostPause pause = cuh_lock(&ties.mutex);
    if (tie_of(box)->link != NULL && !cuh_box_is_inherited(box)) {
        unlink_tie(tie_of(box));
    }
    cuh_unlock(&ties.mutex, pause);
}

/* The program's own release of a graphics resource runs where the program has chosen. */
cuh_Outcome cuh_tie_check(cuh_Box *box)
{
    const cuh_Tie *tie = tie_of(box);
    if (tie->thread == cuh_thread_number() || cuh_box_is_inherited(box) ||
        (!tie->lasts_with_thread && cuh_thread.limits == 0)) {
        return CUH_ENDED;
    }
    cuh_HostPause pause = cuh_lock(&ties.mutex);
    bool is_alive = tie->link != NULL;
    cuh_unlock(&ties.mutex, pause);
    if (is_alive || tie->lasts_with_thread) {
        return is_alive ? CUH_NEEDS_ANOTHER_THREAD : CUH_ENDED;
    }
    cuh_report_status(cuh_box_kind(box)->call_name, &box->entry.key, CUDA_ERROR_ILLEGAL_STATE,
                      "was skipped and the resource leaked, as its thread has exited");
    return CUH_LEAKED;
}
