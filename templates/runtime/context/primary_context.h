#ifndef CUH_PRIMARY_CONTEXT_H
#define CUH_PRIMARY_CONTEXT_H

#pragma GCC visibility push(hidden)

/* Drops the calling thread's cached primary contexts, as its exit does. */
void cuh_primary_cache_clear(void);

#pragma GCC visibility pop

#endif
