/* Each stream's queue of work, and the captures that record operations instead. All need the lock.
 */
#ifndef FAKE_QUEUES_H
#define FAKE_QUEUES_H

#include "regions.h"

/* A point in a stream's work. With no queue it has always been passed. */
typedef struct FakeMoment {
    struct FakeQueue *queue;
    size_t count;
} FakeMoment;

/* A moment, and once it has been passed, all that it follows. */
typedef struct FakeMark {
    size_t references;
    FakeMoment moment;
    FakeClock clock;
    double milliseconds;
} FakeMark;

/* The rows that one side of a copy covers. */
typedef struct FakeRows {
    uintptr_t address;
    size_t pitch;
    size_t slice_pitch;
} FakeRows;

typedef struct FakeUse {
    FakeRegion *region;
    bool is_target; /* of a copy or a memset */
} FakeUse;

typedef enum FakeWorkKind {
    FAKE_NOTHING,
    FAKE_COPY,
    FAKE_SET,
    FAKE_KERNEL,
    FAKE_ALLOCATE,
    FAKE_FREE,
    FAKE_HOST_FUNCTION,
    FAKE_UNTIL_AWAITED,
    FAKE_WRITE_VALUE,
    FAKE_WAIT_FOR_VALUE,
    FAKE_RECORD,
    FAKE_WAIT,
    FAKE_TELL,   /* somebody whom the fake cannot see may learn of this moment */
    FAKE_BRANCH, /* what comes next in a graph follows only the mark */
    FAKE_END_OF_LAUNCH
} FakeWorkKind;

/* The queue takes over `uses`, `staged` and a reference to `mark`. */
typedef struct FakeWork {
    FakeWorkKind kind;
    FakeAct act;
    FakeUse *uses;
    size_t use_count;
    FakeRows to;
    FakeRows from;
    size_t width; /* in bytes */
    size_t height;
    size_t depth;
    uint64_t value;
    size_t value_size;
    unsigned condition;
    void *staged; /* a copy of a source in ordinary host memory */
    CUhostFn function;
    void *data;
    FakeMoment awaited;
    FakeMark *mark;
    FakeObject *launch;
    struct FakeWork *next;
} FakeWork;

/* What the streams of one context have run. */
typedef struct FakeHistory {
    size_t references;
    FakeClock all;
    FakeClock legacy;
    FakeClock blocking;
} FakeHistory;

typedef struct FakeNodes {
    CUgraphNode *items;
    size_t count;
} FakeNodes;

/* A queue is reused and never freed, and its counts only grow. So a moment never dangles. */
typedef struct FakeQueue {
    uint64_t id; /* zero once its stream has gone */
    int number;  /* as a FakeAct has it */
    const FakeSite *made_at;
    const FakeObject *context;
    FakeHistory *history;
    bool is_blocking;
    bool is_legacy;
    bool is_in_host_function;
    uint64_t thread; /* of a per-thread stream */
    FakeClock clock;
    FakeWork *first;
    FakeWork *last;
    size_t added;
    size_t finished;

    struct FakeCapture *capture;
    FakeNodes frontier; /* what the next captured node depends on */

    LINKS(FakeQueue) among_busy;
    struct FakeQueue *next_default; /* or the next unused one */
    struct FakeQueue *next_capturing;
} FakeQueue;

typedef struct FakeEvent {
    FakeMark *mark;      /* of its last record, or null */
    uint64_t capture_id; /* if that was in a capture, where it came after `nodes` */
    FakeNodes nodes;
} FakeEvent;

/* streams.c */

uint64_t fake_thread(void);

/* Null, and the call is refused, for a default stream with no context. */
FakeQueue *fake_queue_of(CUstream stream);

/* The same for adding work, which on the legacy stream spoils a blocking capture. */
FakeQueue *fake_queue_for_work(CUstream stream);

/* Null if nobody has used it. */
FakeQueue *fake_legacy_queue(const FakeObject *context);

/* Has the queue used again, if it has neither a stream nor work. */
void fake_reuse_if_retired(FakeQueue *queue);

/* Green contexts share that of a null context with the streams that a test has made. */
FakeHistory *fake_history_of(const FakeObject *context);
void fake_history_release(FakeHistory *history);

/* queues.c */

void fake_submit(FakeQueue *queue, FakeWork work);
void fake_run_what_is_ready(void);
void fake_work_add_use(FakeWork *work, FakeRegion *region, bool is_target);

/* A new mark behind the queue's work. `launch` is null unless it is within a graph. */
FakeMark *fake_mark_queue(FakeQueue *queue, const FakeSite *launch);
FakeMark *fake_mark_retain(FakeMark *mark);
void fake_mark_release(FakeMark *mark);

bool fake_is_passed(FakeMoment moment);

/* Both end what runs until it is awaited. The first is false if the mark had not been passed. */
bool fake_ask_about(FakeMark *mark);
void fake_await(FakeMark *mark);
void fake_await_queue(FakeQueue *queue);

/* running.c. False while the work has to wait, after which it is called again. */
bool fake_try_to_run(FakeQueue *queue, FakeWork *work);
void fake_note_finished(FakeQueue *queue);

/* bytes.c and values.c */
void fake_move_bytes(const FakeWork *work, FakeAccess access, const FakeClock *clock);
void fake_write_value(const FakeWork *work, const FakeClock *clock);
bool fake_has_value_come(const FakeWork *work, FakeClock *clock);
bool fake_are_values_awaited(void);
void fake_forget_value_watcher(void);

/* events.c */
FakeEvent *fake_event_of(FakeObject *object);
void fake_record_event(FakeQueue *queue, FakeObject *event, const FakeSite *launch);
void fake_wait_for_event(FakeQueue *queue, FakeObject *event, const FakeSite *launch);

/* captures.c. Each that gives a bool gives false, and refuses the call, if it spoils a capture. */
bool fake_check_legacy_use(const FakeQueue *queue);
bool fake_check_not_capturing(const FakeQueue *queue);
bool fake_check_no_capture_in(const FakeObject *context);
bool fake_check_event_is_outside_captures(const FakeEvent *event);
void fake_capture_event(FakeQueue *queue, FakeEvent *event);
void fake_join_capture(FakeQueue *queue, const FakeEvent *event);
void fake_leave_capture(FakeQueue *queue);

#endif
/* Template revision 0.4.0 */
