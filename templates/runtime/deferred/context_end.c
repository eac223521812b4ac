/* What is pending must not outlast the program's own use of a context. */
#include "layer.h"
#include "postponed.h"

#ifdef CUH_HAS_CONTEXT
#include "primary_context.h"
#endif

/* How many of a box's references are those of pending things. */
typedef struct Tally {
    cuh_Entry entry; /* the key is the box's address */
    size_t references;
    struct Tally *next_to_follow;
} Tally;

typedef struct Tallies {
    cuh_Table table;
    Tally *to_follow; /* boxes that only pending things keep, so that what they keep counts too */
} Tallies;

/* Without memory a reference goes uncounted, and so passes for the program's own. */
static void tally_one(cuh_Box *box, void *data)
{
    Tallies *tallies = data;
    if (!cuh_box_is_counted(box)) {
        return;
    }
    Tally *tally = (Tally *)cuh_table_find(&tallies->table, (uintptr_t)box);
    if (tally == NULL && (tally = calloc(1, sizeof *tally)) != NULL) {
        tally->entry.key = (uintptr_t)box;
        cuh_table_put(&tallies->table, &tally->entry);
    }
    if (tally != NULL && ++tally->references == cuh_box_use_count(box)) {
        tally->next_to_follow = tallies->to_follow;
        tallies->to_follow = tally;
    }
}

static void tally_and_follow(cuh_Box *box, void *data)
{
    Tallies *tallies = data;
    tally_one(box, tallies);
    while (tallies->to_follow != NULL) {
        const Tally *tally = tallies->to_follow;
        tallies->to_follow = tally->next_to_follow;
        cuh_box_visit_kept((cuh_Box *)tally->entry.key, tally_one, tallies);
    }
}

/* Whether pending things have every reference to the box but the caller's one. */
static bool is_callers_last(cuh_Box *box)
{
    Tallies tallies = {0};
    cuh_postponed_visit(tally_and_follow, &tallies);
#ifdef CUH_HAS_TIMELINE
    cuh_timelines_visit(tally_and_follow, &tallies);
#endif
    const Tally *own = (Tally *)cuh_table_find(&tallies.table, (uintptr_t)box);
    bool is_last = own != NULL && own->references + 1 == cuh_box_use_count(box);
    for (cuh_Entry *entry = cuh_table_take_all(&tallies.table); entry != NULL;) {
        cuh_Entry *next = entry->next;
        free(entry);
        entry = next;
    }
    return is_last;
}

static void collect_what_keeps(cuh_Box *context)
{
    /* This turns all that has finished into postponed boxes, which show what they keep. */
    (void)cuh_deferred_collect(CUH_WITHOUT_WAITS | CUH_WITHOUT_USER_CODE);
    if (!is_callers_last(context)) {
        return;
    }
#ifdef CUH_HAS_TIMELINE
    if (cuh_box_kind(context)->waits_for_device) {
        cuh_timelines_await((CUcontext)context->entry.key);
    }
#endif
    cuh_deferred_retry();
}

void cuh_deferred_release_context(cuh_Box *context)
{
    if (cuh_deferred_is_pending() && cuh_ending_limits() == 0 && cuh_os_may_call_driver() &&
        cuh_host_is_alive() && cuh_box_use_count(context) > 1) {
        collect_what_keeps(context);
    }
    cuh_box_release_counted(context);
}

void cuh_deferred_before_reset(void)
{
#ifdef CUH_HAS_TIMELINE
    cuh_timelines_await(NULL);
#endif
    cuh_deferred_retry();
#ifdef CUH_HAS_LEASES
    cuh_leases_destroy_all_spares();
#endif
#ifdef CUH_HAS_SPARES
    cuh_spares_free_shared();
#endif
#ifdef CUH_HAS_CONTEXT
    cuh_primary_caches_expire();
#endif
}
