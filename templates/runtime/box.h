/* Making and releasing boxes. */
#ifndef CUH_BOX_H
#define CUH_BOX_H

#include <cuhandle_box.h>

#pragma GCC visibility push(hidden)

/* Where a release must run. */
typedef struct cuh_Place {
    CUcontext context;  /* null: wherever the caller is */
    bool ordering_lost; /* it belongs on another thread's per-thread stream */
} cuh_Place;

/* What the boxes of one function have in common. Only `head` is required. */
typedef struct cuh_Kind {
    cuh_KindHead head;
    struct cuh_Registry *registry;
    void (*destroy)(cuh_Box *box); /* ends the resource, without the host's lock */
    void (*drop)(cuh_Box *box);    /* lets go of what the box kept alive */

    /* Read by cuh_cleanup, the usual `destroy`. */
    CUresult (*call)(cuh_Box *box);
    const char *call_name;
    cuh_Place (*place)(const cuh_Box *box);
    bool breaks_capture;

    bool skips_superseded; /* its destroy would hit whatever took over the raw value */
    bool survives_fork;    /* its destroy touches only this process's memory or descriptors */
    bool never_postponed;  /* another thread may be waiting for its destroy */
} cuh_Kind;

/* How many forks lie between the first process and this one. */
extern uint16_t cuh_fork_generation;

static inline const cuh_Kind *cuh_box_kind(const cuh_Box *box)
{
    return (const cuh_Kind *)box->kind;
}

static inline cuh_Box cuh_box_start(const cuh_Kind *kind)
{
    return (cuh_Box){.kind = &kind->head, .references = 1, .fork_generation = cuh_fork_generation};
}

static inline bool cuh_box_is_inherited(const cuh_Box *box)
{
    return box->fork_generation != cuh_fork_generation;
}

/* Takes a reference unless the last one is gone. The caller's lock keeps the memory valid. */
bool cuh_box_try_retain(cuh_Box *box);

/* Accepts the boxes of empty and borrowed handles too. */
void cuh_box_release(cuh_Box *box);

/* Frees a box that owns no resource and that nobody else has seen. Returns `status`. */
CUresult cuh_box_discard(cuh_Box *box, CUresult status);

#pragma GCC visibility pop

#endif
