/*
 * Collecting: running what had to wait. That is what the driver's own thread has handed over, the
 * owners of finished work, and postponed releases. Each caller may run only some of it.
 */
#ifndef CUH_DEFERRED_H
#define CUH_DEFERRED_H

#include "outcome.h"

#include <cuhandle_box.h>

CUH_BEGIN_HIDDEN

typedef struct cuh_Deferred {
    struct cuh_Deferred *next;
    void (*run)(struct cuh_Deferred *item);
    bool only_releases; /* it does nothing but release boxes, which have limits of their own */
} cuh_Deferred;

/* A user object's destructor: `item` is a cuh_Deferred. It does not allocate. */
void CUDA_CB cuh_deferred_push(void *item);

/* Call this before making anything that the driver will hand back. It may run the host's code. */
void cuh_deferred_expect_more(void);

/* Collects a little, without waiting. Only the first may run the program's own code. */
void cuh_deferred_collect_after_keeping(void);
void cuh_deferred_collect_before_allocating(void);

/* As a retry, but it is for a caller that must not wait for the device. */
void cuh_deferred_retry_without_waiting(void);

/* Collects if that could cure a factory's failure, and tells whether to try the factory again. */
bool cuh_deferred_make_room(CUresult status, const CUresult *restore_status);

/* Collects all that is ready, under these further limits. True if there was any. */
bool cuh_deferred_collect(unsigned limits);

/* A drain of about `most` releases, none of which waits. It asks for another if more are left. */
void cuh_deferred_drain_some(size_t most);

bool cuh_deferred_is_pending(void);

/* The same, without what only one thread or only the host's drain may run. */
bool cuh_deferred_is_pending_for_any_thread(void);

/* How many things a drain would run. */
size_t cuh_deferred_length(void);

/* Set by a host that wants to hear of cuh_deferred_expect_more and of keeps. */
extern void (*cuh_deferred_before_adding)(void);

/* Set by the cleanup thread. It hears of what is pending, and whether a drain would not end it. */
extern void (*cuh_deferred_listener)(bool outlasts_a_drain);

void cuh_deferred_note_postponed(cuh_Outcome why);

/* The `release` of a context's kind, which is how a caller's own references go. */
void cuh_deferred_release_context(cuh_Box *context);

CUH_END_HIDDEN

#endif
