/* How the fake makes and ends resources, by the facts of the catalogue. These need its lock. */
#ifndef FAKE_RESOURCES_H
#define FAKE_RESOURCES_H

#include "internal.h"

typedef struct FakeResource {
    const char *name;
    const char *type;
    bool is_memory;
    bool is_attachment; /* it has no value of its own, as a mapping has only its address */
    bool is_often_left; /* it does not count as a leak */
} FakeResource;

typedef struct FakeMaking {
    const FakeResource *resource;
    bool in_context;
    bool pushes_context;
    uintptr_t it; /* what an attachment is attached to */
    size_t size;
    uintptr_t parents[2];
    uintptr_t draws_on;
    unsigned flags;
    int priority;
    const CUdevice *device; /* null for the current one */
    const void *description;
    size_t description_size;
    struct FakeMemory *memory;             /* null for what its resource and its size imply */
    uintptr_t repeated[FAKE_MAX_REPEATED]; /* what the ending call must be given again */
    uintptr_t key;                         /* tells one set of arguments from another */
    bool is_made_once;  /* equal arguments give the same object, which needs as many ends */
    bool has_one_owner; /* each of those ends fails while anything lives in it */
} FakeMaking;

typedef enum FakeRunningWork {
    FAKE_SPARES,
    FAKE_ORDERED,
    FAKE_WAITS,
    FAKE_PULLS
} FakeRunningWork;

typedef struct FakeEnding {
    const FakeResource *resource;
    bool needs_context;
    FakeRunningWork running_work;
    uintptr_t repeated[FAKE_MAX_REPEATED];
} FakeEnding;

/* Each gives the value, or zero if the call has failed. */
uintptr_t fake_make(FakeMaking making);
uintptr_t fake_lend(FakeMaking making);

/* An object from a call that the catalogue does not know. Any call may end it, and none need. */
uintptr_t fake_make_unchecked(const char *type);

/* `endings` are those that the call can perform, up to a null resource. */
void fake_end(uintptr_t it, const FakeEnding *endings);

void fake_unlist(FakeObject *object);

uintptr_t fake_digest(uintptr_t so_far, const void *bytes, size_t size);

#endif
/* Template revision 0.4.0 */
