/*
 * A spare is a box with no references whose resource still exists. It stays in its registry, where
 * no lookup can revive it, and it only borrows its context. Its kind has a life, and keeps that one
 * handle. `shelf` is any address that tells spares which can stand in for each other.
 */
#ifndef CUH_SPARES_H
#define CUH_SPARES_H

#include "box.h"

CUH_BEGIN_HIDDEN

/* Only a context that the layer owns tells of its end, before which its spares must go. */
bool cuh_spares_can_be_in(const cuh_Box *context);

/* A spare that has one reference and keeps `context` again, or null. */
cuh_Box *cuh_spares_take(cuh_ContextHandle context, const void *shelf);

/* For the `recycle` of a kind. The second has the kind itself as its shelf. */
bool cuh_spares_put_on(cuh_Box *box, const void *shelf);
bool cuh_spares_put(cuh_Box *box);

CUH_END_HIDDEN

#endif
