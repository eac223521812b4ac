/* What the fake's functions are made of. All but fake_enter and fake_lock need its lock. */
#ifndef FAKE_INTERNAL_H
#define FAKE_INTERNAL_H

#include "fake.h"

#define FAKE_MAX_VARIANTS 8

typedef struct FakeFunction {
    const char *name;
    void (*address)(void);
    int version;                     /* of the variant that `address` implements */
    int variants[FAKE_MAX_VARIANTS]; /* all versions, up to a zero */
    bool breaks_capture;
    bool hidden;
    CUresult next_failure;
    size_t calls;
} FakeFunction;

typedef struct FakeObject {
    const char *type; /* null once destroyed */
    bool is_view;     /* part of its first parent, and never destroyed on its own */
    bool is_counted;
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

/* Takes the lock, which fake_leave drops. False where the call is to fail instead of acting. */
bool fake_enter(FakeCall *call);
CUresult fake_leave(FakeCall *call);

FakeFunction *fake_function(const char *name);
void fake_reset_loading(void);
void fake_reset_objects(void);
void fake_queue_callback(void (*callback)(void *), void *argument);

/* Fails the call in progress, if there is one. */
__attribute__((format(printf, 1, 2))) void fake_violation(const char *format, ...);
void fake_refuse(CUresult status);

/* A violation and null for anything but a live object of `type`; null and stream tokens pass. */
FakeObject *fake_use(const char *type, uintptr_t value);

/* Each gives zero if the call has failed. */
uintptr_t fake_create(const char *type, bool in_context, uintptr_t parent, uintptr_t other_parent);
uintptr_t fake_view(const char *type, uintptr_t parent, uintptr_t key);

void fake_destroy(const char *type, uintptr_t value, bool in_own_context);
void fake_free(FakeObject *object);
void fake_stop_counting(FakeObject *object);
bool fake_call_failed(void);

#endif
