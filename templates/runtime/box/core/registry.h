/* Maps raw values to live boxes without keeping them alive. */
#ifndef CUH_REGISTRY_H
#define CUH_REGISTRY_H

#include "box.h"
#include "os.h"
#include "table.h"

CUH_BEGIN_HIDDEN

#define CUH_REGISTRY_SHARD_BITS 4

typedef struct cuh_Shard {
    _Alignas(64) cuh_Mutex lock;
    bool has_any; /* so that a miss seldom takes the lock; atomic */
    cuh_Table table;
} cuh_Shard;

/* All zeros is an empty registry. */
typedef struct cuh_Registry {
    cuh_Shard shards[1 << CUH_REGISTRY_SHARD_BITS];
} cuh_Registry;

/*
 * Twins are boxes of one and the same object, such as two threads' handles of a primary context.
 * A lookup finds one of them for as long as any is alive. The registry's lock guards these links.
 */
typedef struct cuh_Twins {
    cuh_Box *older;
    cuh_Box *newer;
} cuh_Twins;

/* Whether `found` can stand in for `fresh`, which may be null. It runs under the lock. */
typedef bool (*cuh_Reusable)(const cuh_Box *found, const cuh_Box *fresh);

/* Registers `box` with its kind's registry, superseding any box of that raw value but a twin. */
void cuh_registry_add(cuh_Box *box);

/* A new reference to a reusable box with the same raw value; failing that, adds `box`. */
cuh_Box *cuh_registry_find_or_add(cuh_Box *box, cuh_Reusable reusable);

/* A new reference, or null. With a null `reusable`, any box will do. */
cuh_Box *cuh_registry_find(cuh_Registry *registry, uintptr_t raw, cuh_Reusable reusable);

/* Whether any box has this raw value, even one whose last release has only just begun. */
bool cuh_registry_has(cuh_Registry *registry, uintptr_t raw);

static inline cuh_Shard *cuh_registry_shard(cuh_Registry *registry, uintptr_t raw)
{
    return &registry->shards[cuh_hash(raw) >> (64 - CUH_REGISTRY_SHARD_BITS)];
}

/* A new reference, or else the borrowed box. A miss comes after all uses of a box that has left. */
static inline cuh_Box *cuh_registry_find_or_borrow(cuh_Registry *registry, uintptr_t raw)
{
    bool may_be_there = CUH_LOAD(&cuh_registry_shard(registry, raw)->has_any, CUH_ACQUIRE);
    cuh_Box *found = may_be_there ? cuh_registry_find(registry, raw, NULL) : NULL;
    return found != NULL ? found : CUH_BORROWED;
}

/* Removes a box whose count was zero or one. If a lookup has joined the one, only drops that. */
bool cuh_registry_release(cuh_Box *box);

CUH_END_HIDDEN

#endif
