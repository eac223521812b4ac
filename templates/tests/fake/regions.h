/* The memory that the driver knows of, and what has been done to it. */
#ifndef FAKE_REGIONS_H
#define FAKE_REGIONS_H

#include "functions.h"
#include "list.h"

/* An H100's, for memory that is mapped by hand. */
#define FAKE_GRANULARITY ((size_t)2 << 20)

typedef struct FakeAccess {
    FakeAct act;
    FakeStamp stamp;
} FakeAccess;

/* Addresses that are taken. They outlast their allocation, so that a stale pointer can be told. */
typedef struct FakePages {
    uintptr_t start;
    size_t size;
    size_t references;         /* one for each region */
    struct FakeRegion *region; /* the newest, which it keeps while it can be found */
    size_t graph_nodes;        /* that allocate here at each launch */
    bool is_attachment;        /* they lie in the program's memory, or in reserved addresses */
    bool is_shared;            /* with other processes, through `file` unless that is -1 */
    int file;
    const struct FakeQueue *freed_on;
    LINKS(FakePages) among_idle;
} FakePages;

typedef enum FakeSide {
    FAKE_DEVICE_MEMORY,
    FAKE_HOST_MEMORY,
    FAKE_MANAGED_MEMORY,
    FAKE_NO_MEMORY /* reserved addresses */
} FakeSide;

/* One allocation or mapping. Queued work keeps it. */
typedef struct FakeRegion {
    uintptr_t start;
    size_t size;
    FakeSide side;
    size_t references;
    FakePages *pages;
    FakeObject *object; /* null once the program has asked for its free */
    uintptr_t pool;

    FakeAccess made;
    bool is_unmade; /* its stream has not reached the allocation yet */
    FakeAct freed;  /* it has no site until the free has run */

    FakeAccess *uses; /* the newest of each chain */
    size_t use_count;
    void *segments; /* a search tree of what copies and memsets have done to its bytes */
    struct FakeSignal *signals;
    bool is_given_to_a_kernel;
} FakeRegion;

/* How to allocate. All zeros is what the object's resource implies. */
typedef struct FakeMemory {
    FakeSide side;
    size_t alignment;
    uintptr_t hint;
    FakePages *pages;              /* a graph's, which it is to take */
    const struct FakeQueue *queue; /* whose freed memory it may take */
} FakeMemory;

/* memory.c */

/* Each refuses the call if it fails. */
void fake_give_memory(FakeObject *object, const FakeMemory *how);
void fake_attach_memory(FakeObject *object);

/* The same without an address that the program can use, as for an array. */
FakeRegion *fake_hidden_memory(FakeObject *object, size_t size);

void fake_take_memory(FakeObject *object);
void fake_reset_memory(void);

/* The live allocation that has this address. */
FakeObject *fake_memory_at(uintptr_t address);

/* The newest region that has this address, which may be freed, or null. An attachment comes first.
 */
FakeRegion *fake_region_at(uintptr_t address);

FakeRegion *fake_region_retain(FakeRegion *region);
void fake_region_release(FakeRegion *region);

/* Pages for an allocation node, or null, and the end of that node. */
FakePages *fake_pages_for_graph(size_t size);
void fake_pages_leave_graph(FakePages *pages);

/* A violation that names what was at the address, if anything. */
CUH_PRINTS(2, 3) void fake_misuse_of_memory(uintptr_t address, const char *format, ...);

/* accesses.c. Each checks the order of something that is running now, and records it. */

void fake_check_use(FakeRegion *region, FakeAccess access, const FakeClock *clock);
void fake_check_free(FakeRegion *region, FakeAct act, const FakeClock *clock);

/* races.c. For a copy or a memset, after fake_check_use. */
void fake_check_bytes(FakeRegion *region, uintptr_t start, size_t size, bool writes,
                      FakeAccess access, const FakeClock *clock);
bool fake_was_written(const FakeRegion *region, uintptr_t address);
void fake_forget_bytes(FakeRegion *region);

/* Reports that `later` should have been ordered after `earlier`. */
void fake_report_order(const char *kind, const FakeRegion *region, FakePart earlier, FakePart later,
                       FakeText message);

/* values.c */
void fake_forget_signals(FakeRegion *region);

/* pool_memory.c */
void fake_pool_take_back(const FakeObject *memory);

#endif
