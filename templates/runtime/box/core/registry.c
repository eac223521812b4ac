#include "registry.h"

#include "lock.h"

typedef struct Visit {
    cuh_Shard *shard;
    cuh_HostPause pause;
} Visit;

static inline Visit lock_shard(cuh_Registry *registry, uintptr_t raw)
{
    cuh_Shard *shard = cuh_registry_shard(registry, raw);
    return (Visit){shard, cuh_lock(&shard->lock)};
}

static inline void unlock_shard(Visit visit)
{
    CUH_STORE(&visit.shard->has_any, visit.shard->table.size > 0, CUH_RELEASE);
    cuh_unlock(&visit.shard->lock, visit.pause);
}

/* Null for a box whose object can have only one handle. */
static inline cuh_Twins *twins_of(cuh_Box *box)
{
    size_t offset = cuh_box_kind(box)->twins_offset;
    return offset != 0 ? (cuh_Twins *)((char *)box + offset) : NULL;
}

/* Only the newest of several twins is in the table, so an older one takes over when it leaves. */
static inline void remove_locked(cuh_Shard *shard, cuh_Box *box)
{
    cuh_Twins twins = twins_of(box) != NULL ? *twins_of(box) : (cuh_Twins){0};
    if (twins.older != NULL) {
        twins_of(twins.older)->newer = twins.newer;
    }
    if (twins.newer != NULL) {
        twins_of(twins.newer)->older = twins.older;
    } else if (twins.older != NULL &&
               cuh_table_find(&shard->table, box->entry.key) == &box->entry) {
        cuh_table_put(&shard->table, &twins.older->entry);
    } else {
        cuh_table_remove(&shard->table, &box->entry);
    }
}

static inline void add_locked(cuh_Shard *shard, cuh_Box *box)
{
    cuh_Box *older = (cuh_Box *)cuh_table_put(&shard->table, &box->entry);
    if (older != NULL && twins_of(box) != NULL && twins_of(older) != NULL) {
        twins_of(box)->older = older;
        twins_of(older)->newer = box;
    } else if (older != NULL) {
        older->superseded = true;
    }
}

static inline cuh_Box *find_locked(cuh_Shard *shard, uintptr_t raw, cuh_Reusable reusable,
                                   const cuh_Box *fresh)
{
    cuh_Box *box = (cuh_Box *)cuh_table_find(&shard->table, raw);
    while (box != NULL &&
           !((reusable == NULL || reusable(box, fresh)) && cuh_box_try_retain(box))) {
        box = twins_of(box) != NULL ? twins_of(box)->older : NULL;
    }
    return box;
}

void cuh_registry_add(cuh_Box *box)
{
    Visit visit = lock_shard(cuh_box_kind(box)->registry, box->entry.key);
    add_locked(visit.shard, box);
    unlock_shard(visit);
}

cuh_Box *cuh_registry_find_or_add(cuh_Box *box, cuh_Reusable reusable)
{
    Visit visit = lock_shard(cuh_box_kind(box)->registry, box->entry.key);
    cuh_Box *found = find_locked(visit.shard, box->entry.key, reusable, box);
    if (found == NULL) {
        add_locked(visit.shard, box);
    }
    unlock_shard(visit);
    return found != NULL ? found : box;
}

cuh_Box *cuh_registry_find(cuh_Registry *registry, uintptr_t raw, cuh_Reusable reusable)
{
    Visit visit = lock_shard(registry, raw);
    cuh_Box *found = find_locked(visit.shard, raw, reusable, NULL);
    unlock_shard(visit);
    return found;
}

bool cuh_registry_has(cuh_Registry *registry, uintptr_t raw)
{
    Visit visit = lock_shard(registry, raw);
    bool is_there = cuh_table_find(&visit.shard->table, raw) != NULL;
    unlock_shard(visit);
    return is_there;
}

bool cuh_registry_release(cuh_Box *box)
{
    cuh_Registry *registry = cuh_box_kind(box)->registry;
    Visit visit = lock_shard(registry, box->entry.key);
    /* A box that was ever shared may have a weak reference, which takes no lock of ours. */
    bool is_last = cuh_box_counting(box) == CUH_NEVER_SHARED ||
                   CUH_LOAD(&box->references, CUH_ACQUIRE) == 0 ||
                   CUH_SUBTRACT(&box->references, 1, CUH_ACQ_REL) == 0;
    if (is_last) {
        remove_locked(visit.shard, box);
    }
    unlock_shard(visit);
    return is_last;
}
