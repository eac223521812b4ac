/*
 * A mark is an event behind the work that a stream had, and it holds one box until it is passed. A
 * timeline is one stream's marks in their order, so that one query can tell of many.
 */
#ifndef CUH_TIMELINE_H
#define CUH_TIMELINE_H

#include "life.h"

CUH_BEGIN_HIDDEN

/* A stream as timelines know it. Addresses are reused, and a default token names many streams. */
typedef struct cuh_Lane {
    CUstream stream;
    cuh_Life life;   /* its thread is the one that uses the stream */
    uintptr_t key;   /* no other stream ever has it; zero where there is none */
    bool needs_wait; /* the driver must see a wait for its marks, though they have been passed */
} cuh_Lane;

static inline cuh_Lane cuh_lane_within_reach(cuh_Lane lane)
{
    CUstream stream = cuh_stream_within_reach(lane.stream, lane.life.thread);
    return (cuh_Lane){stream, lane.life, stream == lane.stream ? lane.key : 0, lane.needs_wait};
}

/* The caller has given up the host's lock, and has a default token's context current. */

/* Asking a stream for its id would spoil a capture, so only its user may, and never a release. */
CUresult cuh_lane_find(cuh_Lane *lane, CUstream stream, cuh_Box *stream_box, bool may_ask);

/*
 * Takes over a hold on `held`, and lets go of it if it fails. A release may come as another thread
 * begins a capture on the stream, so it `must_check`, and then gets
 * CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED. It runs no hook, so it leaves a failed restoration in
 * `restored`.
 */
CUresult cuh_timeline_mark(const cuh_Lane *lane, cuh_Box *held, bool must_check,
                           CUresult *restored);

/* A release's mark. Where the stream is capturing, it is made once the capture has ended. */
CUresult cuh_timeline_mark_soon(const cuh_Lane *lane, cuh_Box *stream_box, cuh_Box *held,
                                CUresult *restored);

/*
 * For a kind's `abandon`: marks the stream that the box's release follows, while the program still
 * answers for that stream. The release can then run later, on any thread, without it. If this
 * fails, the box is not ordered, and its end tries the stream again.
 */
void cuh_timeline_order(cuh_Box *box, CUstream stream, cuh_Box *stream_box, uint64_t user,
                        CUresult *restored);

CUH_END_HIDDEN

#endif
