#include "postponed.h"

#include "deferred.h"
#include "ending.h"
#include "lock.h"
#include "threads.h"

/* With a list for each thread, or for a few, a thread finds its own without a search. */
#define THREAD_LISTS 64

/* A hasty retry leaves a list once this many of its boxes have stayed. */
#define PATIENCE 2

typedef struct BoxList {
    cuh_Entry *first;
    cuh_Entry *last;
    size_t length; /* atomic */
} BoxList;

/* The mutex is never held across a driver call, so a callback may take it. */
static struct Postponed {
    cuh_Mutex mutex;
    BoxList by_reason[CUH_NEEDS_ITS_THREAD];
    BoxList by_thread[THREAD_LISTS];
    BoxList leaked;
    size_t total; /* atomic */
    cuh_Signal settled;
    uint64_t settled_count; /* atomic */
} postponed;

static void forget_postponed(void)
{
    postponed = (struct Postponed){0};
}

CUH_AT_LOAD(watch_forks_for_postponed_releases)
{
    cuh_os_after_fork(forget_postponed);
}

static void count_in(BoxList *list, size_t change)
{
    CUH_STORE(&list->length, list->length + change, CUH_SEQ_CST);
    if (list != &postponed.leaked) {
        CUH_STORE(&postponed.total, postponed.total + change, CUH_RELAXED);
    }
}

static void put_last(BoxList *list, cuh_Box *box)
{
    box->entry.next = NULL;
    *(list->first != NULL ? &list->last->next : &list->first) = &box->entry;
    list->last = &box->entry;
    count_in(list, 1);
}

static cuh_Box *take_first_locked(BoxList *list)
{
    cuh_Entry *first = list->first;
    if (first != NULL) {
        list->first = first->next;
        count_in(list, (size_t)-1);
    }
    return (cuh_Box *)first;
}

static cuh_Box *take_first(BoxList *list)
{
    cuh_HostPause pause = cuh_lock(&postponed.mutex);
    cuh_Box *box = take_first_locked(list);
    cuh_unlock(&postponed.mutex, pause);
    return box;
}

static BoxList *list_for(const cuh_Box *box, cuh_Outcome why)
{
    if (why == CUH_NEEDS_ITS_THREAD) {
        return &postponed.by_thread[cuh_ending_thread(box) % THREAD_LISTS];
    }
    return cuh_outcome_is_postponed(why) ? &postponed.by_reason[why] : &postponed.leaked;
}

CUH_NEVER_INLINE void cuh_postponed_add(cuh_Box *box, cuh_Outcome why)
{
    BoxList *list = list_for(box, why);
    cuh_box_tell_watchers(box, why);
    if (cuh_box_kind(box)->lists_itself) {
        CUH_STORE(&box->references, 1, CUH_RELEASE);
    }
    /* An exiting process has lost its other threads, perhaps with the mutex held. */
    if (cuh_os_is_exiting()) {
        return;
    }
    cuh_HostPause pause = cuh_lock(&postponed.mutex);
    put_last(list, box);
    cuh_unlock(&postponed.mutex, pause);
    if (cuh_outcome_is_postponed(why)) {
        cuh_deferred_note_postponed(why);
    }
}

size_t cuh_postponed_count(cuh_Outcome why)
{
    return CUH_LOAD(&postponed.by_reason[why].length, CUH_SEQ_CST);
}

size_t cuh_postponed_total(void)
{
    return CUH_LOAD(&postponed.total, CUH_RELAXED);
}

static bool has_left_for_good(cuh_Box *box)
{
    bool is_revived =
        cuh_box_kind(box)->lists_itself && CUH_SUBTRACT(&box->references, 1, CUH_ACQ_REL) != 0;
    return is_revived || !cuh_outcome_is_postponed(cuh_ending_run_again(box));
}

static size_t retry_list(BoxList *list, bool is_thorough, size_t most)
{
    size_t left = 0;
    size_t stayed = 0;
    size_t length = CUH_LOAD(&list->length, CUH_RELAXED);
    while (left + stayed < length && left < most && (is_thorough || stayed < PATIENCE)) {
        cuh_Box *box = cuh_host_is_alive() ? take_first(list) : NULL;
        if (box == NULL) {
            break;
        }
        *(has_left_for_good(box) ? &left : &stayed) += 1;
    }
    return left;
}

size_t cuh_postponed_retry(bool is_thorough, size_t most)
{
    unsigned limits = cuh_ending_limits();
    size_t left = 0;
    for (int why = CUH_DRIVER_FORBIDS_CALLS; why < CUH_NEEDS_ITS_THREAD; why++) {
        bool is_barred = (why == CUH_WOULD_WAIT && (limits & CUH_WITHOUT_WAITS)) ||
                         (why == CUH_WOULD_RUN_USER_CODE && (limits & CUH_WITHOUT_USER_CODE));
        left += is_barred ? 0 : retry_list(&postponed.by_reason[why], is_thorough, most - left);
    }
    size_t own = cuh_thread_number_if_any() % THREAD_LISTS;
    for (size_t i = 0; i < (is_thorough ? THREAD_LISTS : 1); i++) {
        BoxList *list = &postponed.by_thread[(own + i) % THREAD_LISTS];
        left += retry_list(list, is_thorough, most - left);
    }
    return left;
}

void cuh_postponed_untie(uint64_t thread)
{
    BoxList *tied = &postponed.by_thread[thread % THREAD_LISTS];
    cuh_mutex_lock(&postponed.mutex);
    bool has_any = tied->first != NULL;
    while (tied->first != NULL) {
        put_last(&postponed.by_reason[CUH_DRIVER_FORBIDS_CALLS], take_first_locked(tied));
    }
    cuh_mutex_unlock(&postponed.mutex);
    if (has_any) {
        cuh_deferred_note_postponed(CUH_DRIVER_FORBIDS_CALLS);
    }
}

static void visit_lists(const BoxList *lists, size_t count, void (*visit)(cuh_Box *, void *),
                        void *data)
{
    for (size_t i = 0; i < count; i++) {
        for (cuh_Entry *entry = lists[i].first; entry != NULL; entry = entry->next) {
            cuh_Box *box = (cuh_Box *)entry;
            if (cuh_box_kind(box)->lists_itself) {
                visit(box, data);
            } else {
                cuh_box_visit_kept(box, visit, data);
            }
        }
    }
}

void cuh_postponed_visit(void (*visit)(cuh_Box *kept, void *data), void *data)
{
    cuh_HostPause pause = cuh_lock(&postponed.mutex);
    visit_lists(postponed.by_reason, CUH_NEEDS_ITS_THREAD, visit, data);
    visit_lists(postponed.by_thread, THREAD_LISTS, visit, data);
    cuh_unlock(&postponed.mutex, pause);
}

uint64_t cuh_postponed_settled_count(void)
{
    return CUH_LOAD(&postponed.settled_count, CUH_ACQUIRE);
}

void cuh_postponed_await_settling(uint64_t seen)
{
    cuh_mutex_lock(&postponed.mutex);
    while (postponed.settled_count == seen) {
        cuh_signal_wait(&postponed.settled, &postponed.mutex);
    }
    cuh_mutex_unlock(&postponed.mutex);
}

CUH_NEVER_INLINE void cuh_postponed_note_settled(void)
{
    if (!cuh_os_is_exiting()) {
        cuh_HostPause pause = cuh_lock(&postponed.mutex);
        CUH_ADD(&postponed.settled_count, 1, CUH_RELEASE);
        cuh_signal_wake_all(&postponed.settled);
        cuh_unlock(&postponed.mutex, pause);
    }
}

size_t cuh_postponed_free_leaks(void)
{
    size_t count = 0;
    for (cuh_Box *box = NULL; (box = take_first(&postponed.leaked)) != NULL; count++) {
        (void)cuh_box_discard(box, CUDA_SUCCESS);
    }
    return count;
}
