/*
 * Collecting is letting go of what finished work held, and trying pending releases again. There is
 * one collector, whose caller passes the policy.
 */
#ifndef CUH_COLLECT_H
#define CUH_COLLECT_H

#include "box.h"

CUH_BEGIN_HIDDEN

#define CUH_ALL SIZE_MAX

typedef struct cuh_Policy {
    unsigned limits;
    size_t questions; /* how many streams, and releases that are likely still pending, it may try */
    size_t most;      /* of what is ready */
    bool is_glance;   /* it comes with every call, so it asks only about streams whose turn it is */
} cuh_Policy;

/* Gives how much it has ended. A release that is being collected starts no other collection. */
size_t cuh_collect(cuh_Policy policy);

bool cuh_collect_is_allowed(void);
bool cuh_collect_has_any(void);

extern size_t cuh_collections; /* how many have ended anything; atomic */

/* Waits for the collectors that are running the program's own code. */
void cuh_collect_await_user_code(void);

/* CUH_WITHOUT_USER_CODE where the host schedules drains, since then only they may run its code. */
unsigned cuh_collect_limits_of_host(void);

/* Which marks to wait for. */
typedef struct cuh_Awaited {
    CUcontext context;     /* null for all */
    bool only_free_memory; /* those that alone keep memory from being freed */
} cuh_Awaited;

/* Set by the timelines, once there is one. */
typedef struct cuh_MarkSource {
    size_t (*collect)(cuh_Policy policy);
    bool (*has)(cuh_Awaited awaited, uint64_t *newest); /* zero becomes the newest mark's number */
    const size_t *count;
} cuh_MarkSource;

extern const cuh_MarkSource *cuh_mark_source;

/* Whether anything is left that a thread may run which neither waits nor is the host's drain. */
bool cuh_collect_has_unattended_work(void);

/* How many releases are left for a drain, without those that wait. */
size_t cuh_collect_drain_length(void);

/* Asks the host again, if anything is left for a drain. */
void cuh_collect_ask_for_drain(void);

/* A drain of about `most` releases. It asks for another if more are left. */
void cuh_collect_drain(unsigned limits, size_t most);

/* Call it before leaving anything to a later collection. It may run the host's code. */
void cuh_collect_expect_more(void);
extern void (*cuh_collect_host_listener)(void);

/* Set by the cleanup thread. It hears of work for it, and whether a drain would not end that. */
extern void (*cuh_collect_thread_listener)(bool outlasts_a_drain);
void cuh_collect_tell_thread(bool outlasts_a_drain);

/* How many of the layer's user objects are alive; atomic. */
extern size_t cuh_user_object_count;

CUH_END_HIDDEN

#endif
