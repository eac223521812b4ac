/* Maps raw values to live boxes without keeping them alive. Call with the host paused. */
#ifndef CUH_REGISTRY_H
#define CUH_REGISTRY_H

#include "box.h"
#include "os.h"
#include "table.h"

#pragma GCC visibility push(hidden)

#define CUH_REGISTRY_SHARD_BITS 4

typedef struct cuh_Shard {
    _Alignas(64) cuh_Lock lock;
    cuh_Table table;
} cuh_Shard;

/* All zeros is an empty registry. */
typedef struct cuh_Registry {
    cuh_Shard shards[1 << CUH_REGISTRY_SHARD_BITS];
} cuh_Registry;

/* Whether a registered box can stand in for a new one. It runs under the registry's lock. */
typedef bool (*cuh_Reusable)(const cuh_Box *box);

/* Registers `box` with its kind's registry, superseding any box with the same raw value. */
void cuh_registry_add(cuh_Box *box);

/* A new reference to a reusable box with the same raw value; failing that, adds `box`. */
cuh_Box *cuh_registry_find_or_add(cuh_Box *box, cuh_Reusable reusable);

/* A new reference, or null. With a null `reusable`, any box will do. */
cuh_Box *cuh_registry_find(cuh_Registry *registry, uintptr_t raw, cuh_Reusable reusable);

/* A new reference, or else the borrowed box. This one pauses the host itself. */
cuh_Box *cuh_registry_find_or_borrow(cuh_Registry *registry, uintptr_t raw);

void cuh_registry_remove(cuh_Box *box);

/* For a forked child, where another thread may have left the registry half changed. */
void cuh_registry_forget(cuh_Registry *registry);

#pragma GCC visibility pop

#endif
