/* What the fake's functions are made of. All but fake_enter and fake_lock need its lock. */
#ifndef FAKE_INTERNAL_H
#define FAKE_INTERNAL_H

#include "fake.h"
#include "findings.h"
#include "order.h"

#include <string.h>

#define FAKE_MAX_VARIANTS 4
#define FAKE_MAX_REPEATED 3
#define FAKE_MOST_DEVICES 32

/* A linked fake is a test's double, with the defaults. Under `handlegen fake` it stands in. */
typedef struct FakeMachine {
    /*
     * A stand-in refuses the arguments that CUDA does, and objects only to what CUDA forbids. It is
     * slow to reuse an address, so that it can tell a stale one.
     */
    bool stands_in;
    int device_count;
    size_t memory; /* of each device */
    void (*report)(const FakeFinding *finding);
    void (*note_call)(const FakeCall *call);
} FakeMachine;

extern FakeMachine fake_machine;

typedef void (*FakeEntry)(void);

typedef struct FakeFunction {
    const char *name;
    struct FakeVariant {
        int version; /* zero for a library's function */
        FakeEntry entry;
        FakeEntry per_thread_entry; /* null where no default stream is involved */
    } variants[FAKE_MAX_VARIANTS];
    bool makes_or_queues;
    bool breaks_capture;
    bool spoils_captures; /* all of them, even under the guard */
    bool cannot_fail;     /* it gives nothing */
    bool hidden;
    int added_variant;
    size_t calls;
} FakeFunction;

typedef struct FakeObject {
    const char *type; /* null once destroyed */
    bool is_view;     /* part of its first parent, and never destroyed on its own */
    bool is_counted;
    bool is_listed;
    bool has_one_owner;
    bool is_reset;  /* a primary context, until it is retained again */
    unsigned flags; /* as it was made with, like the next two */
    int priority;
    int device;
    unsigned level;       /* of a mipmap */
    unsigned pool_access; /* a bit for each device. It outlives the object, as on a real driver */
    void *description;    /* a copy of the shape or the properties that it was made with */
    const struct FakeResource *resource; /* null where any call of its type may end it */
    const FakeSite *made_at;             /* these two outlive it too */
    const FakeSite *ended_at;
    struct FakeRegion *region;
    uintptr_t value; /* its own address, or that of its memory */
    size_t size;
    size_t charged; /* the bytes of its device's memory that it takes */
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
    bool stays; /* once a call has given it, so do all later ones */
    const char *name;
    const char *phrase;
} FakeCode;

/* Generated. Both lists end with null. */
extern FakeFunction *const fake_functions[];
extern const FakeCode fake_codes[];
extern const int fake_default_version;

/* calls.c */

void fake_lock(void);
void fake_unlock(void);

#define FAKE_LOCKED(statement)                                                                     \
    do {                                                                                           \
        fake_lock();                                                                               \
        statement;                                                                                 \
        fake_unlock();                                                                             \
    } while (0)

/* The first drops the lock until some other thread has called the second. */
void fake_await_change(void);
void fake_announce_change(void);

/* Drops the lock, and has the driver refuse the function's calls. */
void fake_call_host_function(CUhostFn function, void *data);

/* The callback runs once the lock is dropped. It may tell the program all that `clock` follows. */
void fake_queue_callback(void (*callback)(void *), void *argument, const FakeClock *clock);

/* Takes the lock, which fake_leave drops. False where the call is to fail instead of acting. */
bool fake_enter(FakeCall *call);
CUresult fake_leave(FakeCall *call);

/* A library's function fails with the number of the CUresult as its own status. */
int64_t fake_leave_library(FakeCall *call, int64_t success, bool fails_if_negative);

/* For the thread's next call, in which a null stream is the per-thread one. */
void fake_use_per_thread_stream(const void *caller);
bool fake_null_is_per_thread(void);

/* The place of the call in progress. */
const FakeSite *fake_site(void);

/* These check a call's arguments, unless it has failed already. */
void fake_need_context(void);
void fake_check(const char *type, uintptr_t value);

/* False where the call has failed, or a test has asked for it to be skipped. */
bool fake_should_act(void);

/* For a call that gives an object even when it fails. Its failure is put aside until it leaves. */
bool fake_should_act_despite_failure(void);
bool fake_call_failed(void);
bool fake_is_trusting(void);

/* A hand-written function gives this to leave the rest of its call to the catalogue. */
#define FAKE_GO_ON ((CUresult)997)

/* Takes a hand-written function's status. False if the catalogue's behaviour is to follow. */
bool fake_has_answered(CUresult status);

/* For a check that only a stand-in makes, since tests make up their arguments. */
static inline CUresult fake_go_on_if(bool holds)
{
    return holds || !fake_machine.stands_in ? FAKE_GO_ON : CUDA_ERROR_INVALID_VALUE;
}

/* Each fails the call in progress, if there is one. `object` may be null, or destroyed. */
void fake_refuse(CUresult status);
CUH_PRINTS(1, 2) void fake_violation(const char *format, ...);
CUH_PRINTS(3, 4)
void fake_misuse(CUresult status, const FakeObject *object, const char *format, ...);
void fake_report_misuse(CUresult status, FakeFinding *finding);

CUresult fake_not_modelled(const char *name);

#define FAKE_CALL(about, ...)                                                                      \
    {                                                                                              \
        .function = &(about), .arguments = {__VA_ARGS__}, .caller = CUH_RETURN_ADDRESS()           \
    }

/* The first element of an array that the program gave, which may be null. */
#define FAKE_FIRST(array) ((array) != NULL ? (uintptr_t)(array)[0] : 0)

#define FAKE_NOT_MODELLED(entry, symbol, name)                                                     \
    CUresult entry(void) CUH_SYMBOL(symbol);                                                       \
    CUresult entry(void)                                                                           \
    {                                                                                              \
        return fake_not_modelled(name);                                                            \
    }

#define FAKE_PER_THREAD(entry, symbol, parameters, arguments)                                      \
    CUresult entry##_per_thread parameters CUH_SYMBOL(symbol);                                     \
    CUresult entry##_per_thread parameters                                                         \
    {                                                                                              \
        fake_use_per_thread_stream(CUH_RETURN_ADDRESS());                                          \
        return entry arguments;                                                                    \
    }

#define FAKE_GIVE(out, value)                                                                      \
    do {                                                                                           \
        if ((out) != NULL && !fake_call_failed()) {                                                \
            *(out) = (value);                                                                      \
        }                                                                                          \
    } while (0)

/* The whole of a function that only tells one thing. */
#define FAKE_ANSWER(out, value)                                                                    \
    ((out) != NULL ? (*(out) = (value), CUDA_SUCCESS) : CUDA_ERROR_INVALID_VALUE)

#define FAKE_KEY(so_far, argument) fake_digest(so_far, &(argument), sizeof(CUH_TYPE_OF(argument)))
#define FAKE_KEY_OF_TEXT(so_far, text) fake_digest(so_far, text, (text) != NULL ? strlen(text) : 0)

/* failures.c */
void fake_inject_failure(FakeFunction *function);
void fake_reset_failures(void);
void fake_fault_device(void);
CUresult fake_device_fault(void);

/* loading.c */
CUresult fake_get_address(const char *name, void **address, int version, cuuint64_t flags,
                          CUdriverProcAddressQueryResult *found) CUH_SYMBOL("cuGetProcAddress_v2");
CUresult fake_get_address_v1(const char *name, void **address, int version, cuuint64_t flags)
    CUH_SYMBOL("cuGetProcAddress");
CUresult fake_get_export_table(const void **table, const CUuuid *id) CUH_SYMBOL("cuGetExportTable");

/* Where there is none, the first gives null and the second aborts. */
FakeFunction *fake_find_function(const char *name);
FakeFunction *fake_function(const char *name);

const FakeCode *fake_code(CUresult status);
void fake_reset_loading(void);

/* objects.c */

FakeObject *fake_find(uintptr_t value);
size_t fake_next_serial(void);
void fake_empty_context(FakeObject *context);
void fake_reset_objects(void);
FakeObject *fake_first_object(bool (*is_wanted)(const FakeObject *, const void *),
                              const void *data);

/* A violation and null for anything but a live object of `type`; null and stream tokens pass. */
FakeObject *fake_use(const char *type, uintptr_t value);

/* Each gives zero if the call has failed. */
uintptr_t fake_create(const char *type, bool in_context, uintptr_t parent, uintptr_t other_parent);
uintptr_t fake_view(const char *type, uintptr_t parent, uintptr_t key);

/* An object's detail, which starts as zeros. `on_destroy` must free it. */
void *fake_detail(FakeObject *object, size_t size, void (*on_destroy)(FakeObject *object));
void fake_free_detail(FakeObject *object);

void fake_free(FakeObject *object);
void fake_set_counted(FakeObject *object, bool is_counted);

/* An object that any call of its type may end. A device pointer gets a little memory. */
FakeObject *fake_create_any(const char *type);
size_t fake_counted_objects(void);

/* contexts.c and devices.c */
void fake_push_context(CUcontext context);
void fake_forget_context(CUcontext context);
void fake_reset_contexts(void);
FakeObject *fake_primary_context(CUdevice device);
bool fake_is_green(const FakeObject *context);
CUresult fake_check_device(CUdevice device);
CUdevice fake_current_device(void);
int fake_device_attribute(CUdevice_attribute attribute);

/* Has the object take this much of its device's memory. False, and the call fails, without room. */
bool fake_charge(FakeObject *object, size_t size);
void fake_refund(FakeObject *object);

/* graphs.c */
uintptr_t fake_graph_new_node(uintptr_t graph);

/* queues.c. A null context stands for all. */
void fake_finish_work_in(const FakeObject *context);
void fake_take_from_work(uintptr_t object, bool is_pulled);
bool fake_work_draws_on(uintptr_t pool);
void fake_forget_threads_of_work(void);

/* streams.c */
void fake_retire_default_queues(const FakeObject *context);

/* captures.c */
void fake_refuse_during_capture(void);
void fake_spoil_captures(void);
bool fake_is_capturing(CUstream stream);
void fake_abandon_own_capture(void);
bool fake_is_being_captured(const FakeObject *graph);
void fake_reset_captures(void);

#endif
/* Template revision 0.4.0 */
