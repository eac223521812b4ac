#include "site.h"

#include "capture.h"
#include "lock.h"
#include "pending.h"
#include "scope.h"
#include "types.h"

#define MOST_SPARES_OF_A_KIND 1024

/* The spares of one kind. */
typedef struct cuh_Shelf {
    const void *kind;
    bool waits; /* their destroy does */
    struct cuh_Shelf *next;
    size_t count;
    cuh_Box *spares[MOST_SPARES_OF_A_KIND];
} Shelf;

cuh_Mutex cuh_site_mutex;
CUH_FORGET_AT_FORK(cuh_site_mutex, NULL)

static cuh_Table sites;
CUH_FORGET_AT_FORK(sites, NULL)

static const cuh_Keeper keeper_of_sites;

static cuh_Site *site_at(CUcontext context)
{
    return (cuh_Site *)cuh_table_find(&sites, (uintptr_t)context);
}

static void free_if_unneeded(cuh_Site *site)
{
    if (site->users == 0 && site->shelves == NULL) {
        cuh_table_remove(&sites, &site->entry);
        free(site);
    }
}

/* Null without memory. An earlier life's spares move to the new site, and each knows its life. */
static cuh_Site *find_or_add_site(cuh_Life life)
{
    cuh_Site *older = site_at(life.context);
    if (older != NULL && older->life.id == life.id) {
        return older;
    }
    cuh_Site *site = calloc(1, sizeof *site);
    if (site != NULL) {
        site->entry.key = (uintptr_t)life.context;
        site->life = life;
        cuh_table_put(&sites, &site->entry);
        CUH_STORE(&cuh_keeper, &keeper_of_sites, CUH_RELEASE);
    }
    if (site != NULL && older != NULL) {
        site->shelves = older->shelves;
        older->shelves = NULL;
        free_if_unneeded(older);
    }
    return site;
}

CUresult cuh_site_enter(cuh_Site **site, cuh_Life life, CUevent *idle)
{
    if (!(cuh_driver.EventCreate && cuh_driver.EventDestroy && cuh_driver.EventQuery &&
          cuh_driver.EventRecord && cuh_driver.StreamIsCapturing)) {
        return CUDA_ERROR_NOT_SUPPORTED;
    }
    cuh_mutex_lock(&cuh_site_mutex);
    cuh_Site *found = *site = find_or_add_site(life);
    if (found != NULL) {
        found->users++;
        *idle = found->idle_count > 0 ? found->idle_events[--found->idle_count] : NULL;
    }
    cuh_mutex_unlock(&cuh_site_mutex);
    return found != NULL ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

/* What cannot be destroyed goes with its context, and nobody is the worse for it. */
static void destroy_own(const cuh_Site *site, CUevent event, CUstream stream)
{
    unsigned limits = cuh_thread_limit(CUH_IN_OWN_CALLS);
    if (!cuh_life_is_over(&site->life)) {
        (void)(event != NULL ? cuh_driver.EventDestroy(event) : cuh_driver.StreamDestroy(stream));
    }
    cuh_thread.limits = limits;
}

/* The last user stays one until all is destroyed, so that the context cannot end under it. */
void cuh_site_leave(cuh_Site *site, CUevent lent)
{
    cuh_mutex_lock(&cuh_site_mutex);
    if (lent != NULL) {
        site->idle_events[site->idle_count++] = lent;
    }
    while (site->idle_count == CUH_IDLE_EVENTS ||
           (site->users == 1 &&
            (site->idle_count > 0 || CUH_LOAD(&site->idle_stream, CUH_RELAXED) != NULL))) {
        CUevent event = site->idle_count > 0 ? site->idle_events[--site->idle_count] : NULL;
        CUstream stream =
            event == NULL ? CUH_EXCHANGE(&site->idle_stream, NULL, CUH_RELAXED) : NULL;
        cuh_mutex_unlock(&cuh_site_mutex);
        destroy_own(site, event, stream);
        cuh_mutex_lock(&cuh_site_mutex);
    }
    site->users--;
    free_if_unneeded(site);
    cuh_mutex_unlock(&cuh_site_mutex);
}

/* It makes the event, or with a null `event` the stream. */
static CUresult make_own(const cuh_Site *site, CUevent *event, CUstream *stream, CUresult *restored)
{
    cuh_Scope scope;
    CUresult status = cuh_scope_enter(&scope, site->life.context);
    if (status == CUDA_SUCCESS) {
        status = event != NULL ? cuh_driver.EventCreate(event, CU_EVENT_DISABLE_TIMING)
                               : cuh_driver.StreamCreate(stream, CU_STREAM_NON_BLOCKING);
        CUresult left = cuh_scope_leave(&scope);
        *restored = *restored != CUDA_SUCCESS ? *restored : left;
    }
    return status;
}

CUresult cuh_site_need_event(CUevent *event, cuh_Site *site, CUresult *restored)
{
    return *event != NULL ? CUDA_SUCCESS : make_own(site, event, NULL, restored);
}

CUresult cuh_site_new_stream(CUstream *stream, cuh_Site *site, CUresult *restored)
{
    return cuh_driver.StreamCreate && cuh_driver.StreamDestroy
               ? make_own(site, NULL, stream, restored)
               : CUDA_ERROR_NOT_SUPPORTED;
}

CUresult cuh_site_idle_stream(CUstream *stream, cuh_Site *site, CUresult *restored)
{
    CUstream found = CUH_LOAD(&site->idle_stream, CUH_ACQUIRE);
    CUresult status = found != NULL ? CUDA_SUCCESS : cuh_site_new_stream(stream, site, restored);
    if (status == CUDA_SUCCESS && found == NULL &&
        !CUH_COMPARE_EXCHANGE(&site->idle_stream, &found, *stream, CUH_ACQ_REL)) {
        destroy_own(site, NULL, *stream);
    }
    *stream = found != NULL ? found : *stream;
    return status;
}

CUresult cuh_site_record(CUevent event, CUstream stream, uint64_t user)
{
    CUresult status = cuh_driver.EventRecord(event, stream);
    if (status == CUDA_SUCCESS) {
        status = cuh_capture_refuse(stream);
    }
    if (status == CUDA_SUCCESS && user != cuh_thread_number()) {
        cuh_CaptureGuard guard = cuh_capture_relax();
        status = cuh_driver.EventQuery(event);
        cuh_capture_restore(&guard);
        status = status == CUDA_ERROR_INVALID_VALUE || status == CUDA_ERROR_CAPTURED_EVENT
                     ? CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED
                 : status == CUDA_ERROR_NOT_READY ? CUDA_SUCCESS
                                                  : status;
    }
    return status == CUDA_ERROR_STREAM_CAPTURE_INVALIDATED ? CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED
                                                           : status;
}

static Shelf **link_to_shelf(cuh_Site *site, const void *kind)
{
    Shelf **link = &site->shelves;
    while (*link != NULL && (*link)->kind != kind) {
        link = &(*link)->next;
    }
    return link;
}

bool cuh_site_shelve(cuh_Life life, const void *kind, cuh_Box *spare)
{
    cuh_HostPause pause = cuh_lock(&cuh_site_mutex);
    unsigned limits = cuh_thread_limit(CUH_IN_OWN_CALLS);
    cuh_Site *site = site_at(life.context);
    site = site != NULL ? site : find_or_add_site(life);
    Shelf **link = site != NULL ? link_to_shelf(site, kind) : NULL;
    if (link != NULL && *link == NULL && (*link = calloc(1, sizeof **link)) != NULL) {
        (*link)->kind = kind;
        (*link)->waits = cuh_box_kind(spare)->waits_for_device;
    }
    bool has_room = link != NULL && *link != NULL && (*link)->count < MOST_SPARES_OF_A_KIND;
    if (has_room) {
        (*link)->spares[(*link)->count++] = spare;
    } else if (site != NULL) {
        free_if_unneeded(site);
    }
    cuh_thread.limits = limits;
    cuh_unlock(&cuh_site_mutex, pause);
    return has_room;
}

cuh_Box *cuh_site_unshelve(CUcontext context, const void *kind)
{
    cuh_HostPause pause = cuh_lock(&cuh_site_mutex);
    cuh_Site *site = site_at(context);
    Shelf *shelf = site != NULL ? *link_to_shelf(site, kind) : NULL;
    cuh_Box *spare = shelf != NULL && shelf->count > 0 ? shelf->spares[--shelf->count] : NULL;
    cuh_unlock(&cuh_site_mutex, pause);
    return spare;
}

static Shelf *take_shelves(CUcontext context, bool that_wait)
{
    Shelf *taken = NULL;
    cuh_HostPause pause = cuh_lock(&cuh_site_mutex);
    cuh_Site *site = site_at(context);
    if (site != NULL) {
        for (Shelf **link = &site->shelves, *shelf = NULL; (shelf = *link) != NULL;) {
            if (shelf->waits == that_wait) {
                *link = shelf->next;
                shelf->next = taken;
                taken = shelf;
            } else {
                link = &shelf->next;
            }
        }
        free_if_unneeded(site);
    }
    cuh_unlock(&cuh_site_mutex, pause);
    return taken;
}

bool cuh_site_destroy_spares(CUcontext context, bool that_wait)
{
    bool had_any = false;
    for (Shelf *shelf = take_shelves(context, that_wait), *next = NULL; shelf != NULL;
         shelf = next) {
        had_any = had_any || shelf->count > 0;
        while (shelf->count > 0) {
            cuh_box_end(shelf->spares[--shelf->count]);
        }
        next = shelf->next;
        free(shelf);
    }
    if (that_wait) {
        cuh_pending_reconsider(CUH_KEPT_FOR_SPARES);
    }
    return had_any;
}

/* The lowest context above `after` that has a site, or null. */
static CUcontext next_context(CUcontext after)
{
    uintptr_t lowest = 0;
    cuh_HostPause pause = cuh_lock(&cuh_site_mutex);
    for (const cuh_Entry *site = NULL; (site = cuh_table_next(&sites, site)) != NULL;) {
        lowest = site->key > (uintptr_t)after && (lowest == 0 || site->key < lowest) ? site->key
                                                                                     : lowest;
    }
    cuh_unlock(&cuh_site_mutex, pause);
    return (CUcontext)lowest;
}

/* Its handle keeps a context from ending meanwhile. */
static bool destroy_all_spares(void)
{
    bool had_any = false;
    for (CUcontext context = next_context(NULL); context != NULL; context = next_context(context)) {
        cuh_Box *box = cuh_context_find_box(context);
        had_any |= cuh_site_destroy_spares(context, true);
        had_any |= cuh_site_destroy_spares(context, false);
        cuh_box_release(box);
    }
    return had_any;
}

static bool has_spares_that_wait(const cuh_Site *site)
{
    const Shelf *shelf = site->shelves;
    while (shelf != NULL && !(shelf->waits && shelf->count > 0)) {
        shelf = shelf->next;
    }
    return shelf != NULL;
}

/*
 * Destroying a library's spare spoils every capture in its context. So a thread's exit leaves them,
 * and one box of the primary context stays for their sake.
 */
static cuh_Outcome leave_site(cuh_Box *box, bool has_twin)
{
    CUcontext context = (CUcontext)box->entry.key;
    cuh_Outcome outcome = CUH_ENDED;
    cuh_HostPause pause = cuh_lock(&cuh_site_mutex);
    cuh_Site *site = site_at(context);
    bool is_last = site != NULL && !has_twin && (site->guard == NULL || site->guard == box);
    if (is_last && site->users > 0) {
        outcome = CUH_WORK_IS_QUEUED;
    } else if (is_last && has_spares_that_wait(site) && cuh_box_kind(box)->twins_offset != 0) {
        outcome = CUH_KEPT_FOR_SPARES;
    }
    if (site != NULL && (is_last || site->guard == box)) {
        site->guard = outcome != CUH_ENDED ? box : NULL;
    }
    cuh_unlock(&cuh_site_mutex, pause);
    if (is_last && outcome == CUH_ENDED) {
        (void)cuh_site_destroy_spares(context, true);
        (void)cuh_site_destroy_spares(context, false);
    }
    return outcome;
}

static const cuh_Keeper keeper_of_sites = {leave_site, destroy_all_spares};
