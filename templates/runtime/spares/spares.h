/*
 * A spare is a box with no references whose resource still exists. It stays in its registry, where
 * no lookup can revive it, and it only borrows its context. Its kind must keep that one handle.
 */
#ifndef CUH_SPARES_H
#define CUH_SPARES_H

#include "box.h"

CUH_BEGIN_HIDDEN

/* Gives the context a place for this kind's spares, before a box of that kind is made. */
CUresult cuh_spares_prepare(cuh_ContextHandle context, const cuh_Kind *kind);

/* A spare that has one reference and keeps `context` again, or null. */
cuh_Box *cuh_spares_take(cuh_ContextHandle context, const cuh_Kind *kind);

/* The `recycle` of a kind. */
bool cuh_spares_put(cuh_Box *box);

/* Call it before a context's box ends its context. */
void cuh_spares_leave(cuh_Box *context);

/* Destroys the spares of every primary context. */
void cuh_spares_free_shared(void);

CUH_END_HIDDEN

#endif
