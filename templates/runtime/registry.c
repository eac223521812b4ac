#include "registry.h"

#include "host.h"

static cuh_Shard *lock_shard(cuh_Registry *registry, uintptr_t raw)
{
    cuh_Shard *shard = &registry->shards[cuh_hash(raw) >> (64 - CUH_REGISTRY_SHARD_BITS)];
    cuh_lock(&shard->lock);
    return shard;
}

static void add_locked(cuh_Shard *shard, cuh_Box *box)
{
    cuh_Box *older = (cuh_Box *)cuh_table_put(&shard->table, &box->entry);
    if (older != NULL) {
        older->superseded = true;
    }
}

static cuh_Box *find_locked(cuh_Shard *shard, uintptr_t raw, cuh_Reusable reusable)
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

cuh_Box *cuh_registry_find_or_borrow(cuh_Registry *registry, uintptr_t raw)
{
    cuh_HostPause pause = cuh_host_pause();
    cuh_Box *found = cuh_registry_find(registry, raw, NULL);
    cuh_host_resume(pause);
    return found != NULL ? found : CUH_BORROWED;
}

void cuh_registry_remove(cuh_Box *box)
{
    cuh_Shard *shard = lock_shard(cuh_box_kind(box)->registry, box->entry.key);
    cuh_table_remove(&shard->table, &box->entry);
    cuh_unlock(&shard->lock);
}

void cuh_registry_forget(cuh_Registry *registry)
{
    *registry = (cuh_Registry){0};
}
