/* Each stream's queue of work, and the captures that record work instead. All need the lock. */
#ifndef FAKE_QUEUES_H
#define FAKE_QUEUES_H

#include "functions.h"
#include "list.h"

/* The rows that one side of a copy covers. */
typedef struct FakeRows {
    uintptr_t address;
    size_t pitch;
    bool is_drivers; /* so it must still be mapped when the work runs */
} FakeRows;

typedef enum FakeWorkKind {
    FAKE_NOTHING,
    FAKE_COPY,
    FAKE_SET,
    FAKE_HOST_FUNCTION,
    FAKE_UNTIL_AWAITED,
    FAKE_WAIT,
    FAKE_END_OF_LAUNCH
} FakeWorkKind;

typedef struct FakeWork {
    FakeWorkKind kind;
    CUgraphNodeType node_type; /* if it is captured */
    FakeRows to;
    FakeRows from;
    size_t width; /* in bytes */
    size_t height;
    uint32_t value;
    size_t value_size;
    void *staged; /* a copy of a source in ordinary host memory */
    uintptr_t pool;
    CUhostFn function;
    void *data;
    FakeMoment awaited;
    FakeObject *launch;
    struct FakeWork *next;
} FakeWork;

/* A queue is reused and never freed, and its counts only grow. So a moment never dangles. */
typedef struct FakeQueue {
    uint64_t id; /* zero once its stream has gone */
    const FakeObject *context;
    bool is_blocking;
    bool is_legacy;
    bool is_in_host_function;
    uint64_t thread; /* of a per-thread stream */
    FakeWork *first;
    FakeWork *last;
    size_t added;
    size_t finished;

    struct FakeCapture *capture;
    size_t captured; /* nodes, of which the capture's first stream has waited for `rejoined` */
    size_t rejoined;

    LINKS(FakeQueue) among_busy;
    struct FakeQueue *next_default; /* or the next unused one */
    struct FakeQueue *next_capturing;
} FakeQueue;

uint64_t fake_thread(void);

/* Null, and the call is refused, for a default stream with no context. */
FakeQueue *fake_queue_of(CUstream stream);

/* The same for adding work, which on the legacy stream spoils a blocking capture. */
FakeQueue *fake_queue_for_work(CUstream stream);

/* Queues the work or captures it, and gives the moment after it. */
FakeMoment fake_submit(FakeQueue *queue, FakeWork work);

bool fake_is_passed(FakeMoment moment);

/* Ends what runs until it is awaited. False if the moment had not been passed before. */
bool fake_ask_about(FakeMoment moment);
void fake_await(FakeMoment moment);

/* copies.c */
void fake_move_bytes(const FakeWork *work);
FakeRows fake_rows_at(CUmemorytype type, const void *host, CUdeviceptr device, size_t x, size_t y,
                      size_t pitch);
FakeWork fake_copy_of_rows(FakeRows to, FakeRows from, size_t width, size_t height);
FakeWork fake_set_of_rows(FakeRows to, uint32_t value, size_t value_size, size_t count,
                          size_t height);

/* captures.c. Each that gives a bool gives false, and refuses the call, if it spoils a capture. */
bool fake_check_legacy_use(const FakeQueue *queue);
bool fake_check_not_capturing(const FakeQueue *queue);
void fake_capture_work(FakeQueue *queue, FakeWork work);
uint64_t fake_capture_id(const FakeQueue *queue);
bool fake_check_event_is_outside_captures(const FakeObject *event);
void fake_join_capture(FakeQueue *queue, const FakeObject *event);
void fake_leave_capture(FakeQueue *queue);

/* graphs.c */
CUgraphNode fake_graph_add_work(FakeObject *graph, FakeWork work);

#endif
