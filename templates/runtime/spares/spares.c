#include "layer.h"
#include "lock.h"

#define MAX_SPARES 1024
#define SLOT_BITS 5
#define SLOT_COUNT (1 << SLOT_BITS)
#define CACHE_LINE 64
#define KIND_COUNT (sizeof((cuh_ContextHandleBox *)NULL)->spares / sizeof(struct cuh_Spares *))

/* A thread first tries the slot that it hashes to, which takes one atomic operation and no lock. */
typedef struct Slot {
    cuh_Box *spare;
    char apart[CACHE_LINE - sizeof(cuh_Box *)];
} Slot;

/* The spares of one kind in one context. Each thread's box of a primary context shares them. */
typedef struct cuh_Spares {
    Slot slots[SLOT_COUNT];
    cuh_Mutex mutex; /* guards the next two */
    size_t count;
    cuh_Box *overflow[MAX_SPARES - SLOT_COUNT];

    CUcontext twins_context; /* null unless other boxes of the context may join */
    size_t index;
    size_t users; /* the context's boxes that point here */
    struct cuh_Spares *next;
} Spares;

/* Guards each one's users, and the list of those that twins can join: one for each device and kind.
 */
static cuh_Mutex spares_mutex;
static Spares *shared_spares;

static void forget_spares(void)
{
    spares_mutex = (cuh_Mutex){0};
    shared_spares = NULL;
}

CUH_AT_LOAD(watch_forks_for_spares)
{
    cuh_os_after_fork(forget_spares);
}

/* Only a registered context tells of its end, and an inherited one's spares are the parent's. */
static bool can_have_spares(const cuh_Box *context)
{
    return cuh_box_is_counted(context) && !cuh_box_is_inherited(context) &&
           cuh_box_kind(context)->registry == &cuh_ContextHandle_registry;
}

static Spares **link_of(cuh_Box *context, size_t index)
{
    return &((cuh_ContextHandleBox *)context)->spares[index];
}

static Spares *spares_of(cuh_Box *context, size_t index)
{
    return can_have_spares(context) ? CUH_LOAD(link_of(context, index), CUH_ACQUIRE) : NULL;
}

static cuh_Box **context_in(cuh_Box *box)
{
    return (cuh_Box **)((char *)box + cuh_box_kind(box)->kept[0]);
}

static Slot *own_slot(Spares *spares)
{
    return &spares->slots[cuh_hash(cuh_os_thread()) >> (64 - SLOT_BITS)];
}

static cuh_Box *empty_slot(Slot *slot)
{
    bool may_be_full = CUH_LOAD(&slot->spare, CUH_RELAXED) != NULL;
    return may_be_full ? CUH_EXCHANGE(&slot->spare, NULL, CUH_ACQUIRE) : NULL;
}

/* Other threads' slots come last, so that even a thread that only releases strands nothing. */
CUH_NEVER_INLINE static cuh_Box *take_any(Spares *spares)
{
    cuh_HostPause pause = cuh_lock(&spares->mutex);
    cuh_Box *box = spares->count > 0 ? spares->overflow[--spares->count] : NULL;
    cuh_unlock(&spares->mutex, pause);
    for (size_t i = 0; box == NULL && i < SLOT_COUNT; i++) {
        box = empty_slot(&spares->slots[i]);
    }
    return box;
}

static void end_all(Spares *spares)
{
    /* Bounded, since other threads may go on releasing. */
    cuh_Box *box = NULL;
    for (size_t i = 0; i < MAX_SPARES && (box = take_any(spares)) != NULL; i++) {
        cuh_box_end(box);
    }
}

/* The last user ends them under no lock. */
static void stop_using(Spares *spares)
{
    cuh_HostPause pause = cuh_lock(&spares_mutex);
    bool is_last = --spares->users == 0;
    if (is_last && spares->twins_context != NULL) {
        Spares **link = &shared_spares;
        while (*link != spares) {
            link = &(*link)->next;
        }
        *link = spares->next;
    }
    cuh_unlock(&spares_mutex, pause);
    if (is_last) {
        end_all(spares);
        free(spares);
    }
}

void cuh_spares_leave(cuh_Box *context)
{
    for (size_t index = 0; index < KIND_COUNT; index++) {
        Spares *spares = *link_of(context, index);
        if (spares != NULL) {
            *link_of(context, index) = NULL;
            stop_using(spares);
        }
    }
}

static Spares *find_shared(CUcontext context, size_t index)
{
    Spares *spares = shared_spares;
    while (spares != NULL && !(spares->twins_context == context && spares->index == index)) {
        spares = spares->next;
    }
    return spares;
}

/* With `may_add`, gives null only without memory. */
CUH_NEVER_INLINE static Spares *join_spares(cuh_ContextHandle context, size_t index, bool may_add)
{
    bool has_twins = cuh_box_kind(context.box)->twins_offset != 0;
    cuh_HostPause pause = cuh_lock(&spares_mutex);
    Spares *joined = *link_of(context.box, index);
    Spares *spares = joined == NULL && has_twins ? find_shared(context.raw, index) : joined;
    if (spares == NULL && may_add && (spares = calloc(1, sizeof *spares)) != NULL) {
        spares->twins_context = has_twins ? context.raw : NULL;
        spares->index = index;
        if (has_twins) {
            spares->next = shared_spares;
            shared_spares = spares;
        }
    }
    if (spares != joined) {
        spares->users++;
        CUH_STORE(link_of(context.box, index), spares, CUH_RELEASE);
    }
    cuh_unlock(&spares_mutex, pause);
    return spares;
}

static Spares *find_or_join(cuh_ContextHandle context, size_t index)
{
    Spares *spares = spares_of(context.box, index);
    return spares != NULL || !can_have_spares(context.box) ? spares
                                                           : join_spares(context, index, false);
}

CUresult cuh_spares_prepare(cuh_ContextHandle context, const cuh_Kind *kind)
{
    size_t index = kind->spares_index;
    bool is_ready = !can_have_spares(context.box) || spares_of(context.box, index) != NULL ||
                    join_spares(context, index, true) != NULL;
    return is_ready ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

cuh_Box *cuh_spares_take(cuh_ContextHandle context, const cuh_Kind *kind)
{
    Spares *spares = find_or_join(context, kind->spares_index);
    if (spares == NULL) {
        return NULL;
    }
    cuh_Box *box = empty_slot(own_slot(spares));
    box = box != NULL ? box : take_any(spares);
    if (box != NULL) {
        *context_in(box) = cuh_box_retain_fast(context.box);
        CUH_STORE(&box->references, 1, CUH_RELEASE);
    }
    return box;
}

CUH_NEVER_INLINE static bool put_in_overflow(Spares *spares, cuh_Box *box)
{
    cuh_HostPause pause = cuh_lock(&spares->mutex);
    bool has_room = spares->count < MAX_SPARES - SLOT_COUNT;
    if (has_room) {
        spares->overflow[spares->count++] = box;
    }
    cuh_unlock(&spares->mutex, pause);
    return has_room;
}

bool cuh_spares_put(cuh_Box *box)
{
    cuh_Box *context = *context_in(box);
    Spares *spares = spares_of(context, cuh_box_kind(box)->spares_index);
    if (spares == NULL) {
        return false;
    }
    cuh_box_announce_end(box);
    *context_in(box) = CUH_BORROWED;
    cuh_Box *none = NULL;
    if (!CUH_COMPARE_EXCHANGE(&own_slot(spares)->spare, &none, box, CUH_RELEASE) &&
        !put_in_overflow(spares, box)) {
        *context_in(box) = context;
        return false;
    }
    /* This comes last, since it may end the context, and this spare before it. */
    cuh_box_release_counted(context);
    return true;
}

void cuh_spares_free(cuh_ContextHandle h_context)
{
    for (size_t index = 0; index < KIND_COUNT; index++) {
        Spares *spares = find_or_join(h_context, index);
        if (spares != NULL) {
            end_all(spares);
        }
    }
}

/* A handle of the context keeps it alive while its spares are destroyed. */
void cuh_spares_free_shared(void)
{
    for (size_t done = 0;; done++) {
        cuh_HostPause pause = cuh_lock(&spares_mutex);
        const Spares *spares = shared_spares;
        for (size_t i = 0; spares != NULL && i < done; i++) {
            spares = spares->next;
        }
        CUcontext raw = spares != NULL ? spares->twins_context : NULL;
        cuh_unlock(&spares_mutex, pause);
        if (raw == NULL) {
            return;
        }
        cuh_ContextHandle context = cuh_ContextHandle_find(raw);
        cuh_spares_free(context);
        cuh_box_release(context.box);
    }
}
