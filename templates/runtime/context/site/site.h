/*
 * A site is the layer's record of one life of a context. While anybody is using it, it has events
 * and a stream to lend, and the context may not end. It also has the context's spares.
 */
#ifndef CUH_SITE_H
#define CUH_SITE_H

#include "life.h"
#include "table.h"

CUH_BEGIN_HIDDEN

#define CUH_IDLE_EVENTS 256

typedef struct cuh_Site {
    cuh_Entry entry; /* the key is the context */
    cuh_Life life;
    size_t users;
    size_t idle_count;
    CUevent idle_events[CUH_IDLE_EVENTS];
    CUstream idle_stream; /* it never waits for another; null until it is needed */
    struct cuh_Shelf *shelves;
    const cuh_Box *guard; /* the one box of a primary context that stays for its spares' sake */
} cuh_Site;

/* Guards every site, and what other parts keep in them. No driver call is made under it. */
extern cuh_Mutex cuh_site_mutex;

/* The caller has given up the host's lock for all of these. None of them runs a hook. */

/* Makes the caller a user, and lends it an idle event if there is one, until it leaves. */
CUresult cuh_site_enter(cuh_Site **site, cuh_Life life, CUevent *lent);
void cuh_site_leave(cuh_Site *site, CUevent lent);

/* These leave a failed restoration of the caller's context in `restored`. */
CUresult cuh_site_need_event(CUevent *event, cuh_Site *site, CUresult *restored);
CUresult cuh_site_new_stream(CUstream *stream, cuh_Site *site, CUresult *restored);
CUresult cuh_site_idle_stream(CUstream *stream, cuh_Site *site, CUresult *restored);

/*
 * Records an event, and only then asks about a capture, since a record spoils none and any other
 * use of a captured event does. Gives CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED if it was captured. Any
 * thread but the stream's `user` also queries it, which shows a capture that began and ended
 * meanwhile.
 */
CUresult cuh_site_record(CUevent event, CUstream stream, uint64_t user);

/* A spare is a box with no references whose resource still exists. These take any caller. */

/* False if there is no room. What comes back may be from an earlier life. */
bool cuh_site_shelve(cuh_Life life, const void *kind, cuh_Box *spare);
cuh_Box *cuh_site_unshelve(CUcontext context, const void *kind);

/* Of one context, those whose destroy waits, or the others. True if there were any. */
bool cuh_site_destroy_spares(CUcontext context, bool that_wait);

CUH_END_HIDDEN

#endif
