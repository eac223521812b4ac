#include "registry.h"

#include "host.h"

static inline cuh_Shard *lock_shard(cuh_Registry *registry, uintptr_t raw)
{
    cuh_Shard *shard = &registry->shards[cuh_hash(raw) >> (64 - CUH_REGISTRY_SHARD_BITS)];
    cuh_lock(&shard->lock);
    return shard;
}

static inline void count_entry(const cuh_Box *box, int change)
{
    uint32_t *slot = cuh_registry_slot(cuh_box_kind(box)->registry, box->entry.key);
    __atomic_store_n(slot, *slot + (uint32_t)change, __ATOMIC_RELAXED);
}

static inline void remove_locked(cuh_Shard *shard, cuh_Box *box)
{
    if (cuh_table_remove(&shard->table, &box->entry)) {
        count_entry(box, -1);
    }
}

static inline void add_locked(cuh_Shard *shard, cuh_Box *box)
{
    cuh_Box *older = (cuh_Box *)cuh_table_put(&shard->table, &box->entry);
    if (older != NULL) {
        older->superseded = true;
    } else {
        count_entry(box, 1);
    }
}

static inline cuh_Box *find_locked(cuh_Shard *shard, uintptr_t raw, cuh_Reusable reusable)
{
    cuh_Box *box = (cuh_Box *)cuh_table_find(&shard->table, raw);
    if (box == NULL || (reusable != NULL && !reusable(box))) {
        return NULL;
    }
    return cuh_box_try_retain(box) ? box : NULL;
}

void cuh_registry_add(cuh_Box *box)
{
    cuh_Shard *shard = lock_shard(cuh_box_kind(box)->registry, box->entry.key);
    add_locked(shard, box);
    cuh_unlock(&shard->lock);
}

cuh_Box *cuh_registry_find_or_add(cuh_Box *box, cuh_Reusable reusable)
{
    cuh_Shard *shard = lock_shard(cuh_box_kind(box)->registry, box->entry.key);
    cuh_Box *found = find_locked(shard, box->entry.key, reusable);
    if (found == NULL) {
        add_locked(shard, box);
    }
    cuh_unlock(&shard->lock);
    return found != NULL ? found : box;
}

cuh_Box *cuh_registry_find(cuh_Registry *registry, uintptr_t raw, cuh_Reusable reusable)
{
    cuh_Shard *shard = lock_shard(registry, raw);
    cuh_Box *found = find_locked(shard, raw, reusable);
    cuh_unlock(&shard->lock);
    return found;
}

cuh_Box *cuh_registry_search(cuh_Registry *registry, uintptr_t raw)
{
    cuh_HostPause pause = cuh_host_pause();
    cuh_Box *found = cuh_registry_find(registry, raw, NULL);
    cuh_host_resume(pause);
    return found != NULL ? found : CUH_BORROWED;
}

void cuh_registry_remove(cuh_Box *box)
{
    cuh_Shard *shard = lock_shard(cuh_box_kind(box)->registry, box->entry.key);
    remove_locked(shard, box);
    cuh_unlock(&shard->lock);
}

bool cuh_registry_release(cuh_Box *box)
{
    cuh_Shard *shard = lock_shard(cuh_box_kind(box)->registry, box->entry.key);
    bool is_last = __atomic_load_n(&box->references, __ATOMIC_ACQUIRE) <= 1 ||
                   __atomic_sub_fetch(&box->references, 1, __ATOMIC_ACQ_REL) == 0;
    if (is_last) {
        remove_locked(shard, box);
    }
    cuh_unlock(&shard->lock);
    return is_last;
}

void cuh_registry_forget(cuh_Registry *registry)
{
    *registry = (cuh_Registry){0};
}
