#ifndef CUH_PRIMARY_CONTEXT_H
#define CUH_PRIMARY_CONTEXT_H

#include <cuhandle_compiler.h>

CUH_BEGIN_HIDDEN

/* Drops the calling thread's cached primary contexts, as its exit does. */
void cuh_primary_cache_clear(void);

/* The same, and every other thread retains its contexts again at its next lookup. */
void cuh_primary_caches_expire(void);

CUH_END_HIDDEN

#endif
