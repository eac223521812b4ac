/* What the fake's functions are made of. All but fake_enter and fake_lock need its lock. */
#ifndef FAKE_INTERNAL_H
#define FAKE_INTERNAL_H

#include "fake.h"

#include <string.h>

#define FAKE_MAX_VARIANTS 8
#define FAKE_MAX_REPEATED 3

typedef struct FakeFunction {
    const char *name;
    struct {
        int version;
        void (*address)(void);
    } entries[3]; /* the variants that the spec and the runtime call, and that cuda.h selects */
    int variants[FAKE_MAX_VARIANTS]; /* all versions, up to a zero; a library's function has none */
    bool breaks_capture;
    bool spoils_captures; /* all of them, even under the guard */
    bool cannot_fail;     /* it gives nothing */
    bool hidden;
    CUresult next_failure;
    size_t calls;
} FakeFunction;

/* A point in a stream's work. With no queue it has always been passed. */
typedef struct FakeMoment {
    struct FakeQueue *queue;
    size_t count;
} FakeMoment;

typedef struct FakeObject {
    const char *type; /* null once destroyed */
    bool is_view;     /* part of its first parent, and never destroyed on its own */
    bool is_counted;
    bool has_one_owner;
    bool is_reset;        /* a primary context, until it is retained again */
    bool is_from_pool;    /* its memory outlives it */
    unsigned flags;       /* as it was made with */
    unsigned pool_access; /* a bit for each device. It outlives the object, as on a real driver */
    void *description;    /* a copy of the shape or the properties that it was made with */
    FakeMoment moment;    /* of an event's last record, or of the free of pool memory */
    uint64_t capture_id;  /* of the capture that recorded an event, or allocated memory */
    const struct FakeResource *resource; /* null where any call of its type may end it */
    uintptr_t value;                     /* its own address, or that of its memory */
    size_t size;
    size_t serial;
    size_t extra_ends; /* it was made more than once */
    uintptr_t repeated[FAKE_MAX_REPEATED];
    uintptr_t draws_on;
    struct FakeObject *next_listed;
    uintptr_t key;
    struct FakeObject *context;
    struct FakeObject *parents[2];
    size_t children;
    struct FakeObject *first_view;
    struct FakeObject *next; /* the parent's next view, or the next free object */
    void *detail;
    void (*on_destroy)(struct FakeObject *object);
} FakeObject;

typedef struct FakeCode {
    int number;
    const char *name;
} FakeCode;

/* Generated. Both lists end with null. */
extern FakeFunction *const fake_functions[];
extern const FakeCode fake_codes[];
extern const int fake_default_version;

void fake_lock(void);
void fake_unlock(void);

/* The first drops the lock until some other thread has called the second. */
void fake_await_change(void);
void fake_announce_change(void);

/* Drops the lock, and has the driver refuse the function's calls. */
void fake_call_host_function(CUhostFn function, void *data);

/* Takes the lock, which fake_leave drops. False where the call is to fail instead of acting. */
bool fake_enter(FakeCall *call);
CUresult fake_leave(FakeCall *call);

/* A library's function fails with the number of the CUresult as its own status. */
int fake_leave_library(FakeCall *call, int success);

/* These check a call's arguments, unless it has failed already. */
void fake_need_context(void);
void fake_check(const char *type, uintptr_t value);

/* False where the call has failed, or a test has asked for it to be skipped. */
bool fake_should_act(void);

#define FAKE_GIVE(out, value)                                                                      \
    do {                                                                                           \
        if ((out) != NULL && !fake_call_failed()) {                                                \
            *(out) = (value);                                                                      \
        }                                                                                          \
    } while (0)

#define FAKE_KEY(so_far, argument) fake_digest(so_far, &(argument), sizeof(CUH_TYPE_OF(argument)))
#define FAKE_KEY_OF_TEXT(so_far, text) fake_digest(so_far, text, (text) != NULL ? strlen(text) : 0)

FakeFunction *fake_function(const char *name);
void fake_reset_loading(void);
void fake_reset_objects(void);
void fake_queue_callback(void (*callback)(void *), void *argument);

/* Fails the call in progress, if there is one. */
CUH_LIKE_PRINTF void fake_violation(const char *format, ...);
void fake_refuse(CUresult status);

FakeObject *fake_find(uintptr_t value);
size_t fake_next_serial(void);
void fake_empty_context(FakeObject *context);

/* A violation and null for anything but a live object of `type`; null and stream tokens pass. */
FakeObject *fake_use(const char *type, uintptr_t value);

/* Each gives zero if the call has failed. */
uintptr_t fake_create(const char *type, bool in_context, uintptr_t parent, uintptr_t other_parent);
uintptr_t fake_view(const char *type, uintptr_t parent, uintptr_t key);

void fake_destroy(const char *type, uintptr_t value, bool in_own_context);
void fake_free(FakeObject *object);
void fake_stop_counting(FakeObject *object);
bool fake_call_failed(void);
bool fake_is_trusting(void);

/* An object that any call of its type may end. A device pointer gets a little memory. */
FakeObject *fake_create_any(const char *type);
size_t fake_counted_objects(void);

/* contexts.c and devices.c */
void fake_push_context(CUcontext context);
void fake_forget_context(CUcontext context);
void fake_reset_contexts(void);
CUresult fake_check_device(CUdevice device);

/* memory.c */
void fake_give_memory(FakeObject *object, size_t size);
void fake_take_memory(FakeObject *object);
FakeObject *fake_memory_at(uintptr_t address);
size_t fake_rounded(size_t size);
void fake_adopt_memory(FakeObject *object, uintptr_t address, size_t size);
bool fake_is_usable(uintptr_t address, size_t size);

/* pool_memory.c. A freed block stays mapped, for the pool to hand out again. */
void fake_pool_take_back(const FakeObject *memory);
bool fake_is_freed_block(uintptr_t address);
void fake_reset_pools(void);

/* graphs.c */
uintptr_t fake_graph_new_node(uintptr_t graph);

/* queues.c. Memory that is pulled from under running work faults the device. */
void fake_finish_all_work(void);
void fake_finish_work_in(const FakeObject *context);
void fake_take_from_work(uintptr_t start, size_t size, bool is_pulled);
bool fake_work_draws_on(uintptr_t pool);
void fake_retire_default_queues(const FakeObject *context);
void fake_forget_host_functions(void);
void fake_fault_device(void);
CUresult fake_device_fault(void);

/* captures.c */
void fake_refuse_during_capture(void);
void fake_spoil_captures(void);
void fake_reset_captures(void);

#endif
