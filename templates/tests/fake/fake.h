/*
 * A strict fake CUDA driver, for tests with no GPU. Link it, and name it in CUHANDLE_DRIVER.
 *
 * It follows the catalogue of the driver's resources, and never the spec. Like a real driver it
 * needs cuInit, keeps a stack of contexts for each thread, gives a destroyed object's address to
 * the next one, and loses a context's resources with it. Its memory is real, and it runs no kernel.
 * Each stream has a queue, in which a host function that blocks holds up all later work.
 *
 * Misuse is a violation: a use after destroy, a destroy by the wrong call, with the wrong size or
 * in the wrong context, a parent destroyed before its child, and a call through the wrong ABI
 * variant. So is a mistake of stream order, as `handlegen fake` finds them.
 */
#ifndef FAKE_H
#define FAKE_H

#include <cuhandle.h>

#ifdef __cplusplus
extern "C" {
#endif

#define FAKE_DEVICE_COUNT 8

typedef struct FakeCall {
    struct FakeFunction *function;
    uintptr_t arguments[16];
    const char *name;
    CUresult status;
    bool is_skipped;
    CUresult late_failure; /* what it gives although it has acted */
    const void *caller;    /* the address that it returns to */
} FakeCall;

/* Runs with no lock held, so it may block. Before a call, a failure that it returns fails it. */
typedef CUresult (*FakeInterceptor)(const FakeCall *call);

/* Returned before a call, this has it check its handles and succeed without doing anything. */
#define FAKE_SKIP ((CUresult)998)

/* Sets CUHANDLE_DRIVER to this library. Call it before the layer's first use. */
void fake_install(void);

/* Destroys every object, and forgets every count and every setting below. cuInit stays done. */
void fake_reset(void);

/* By default a violation is printed and aborts. The handler must return. */
void fake_on_violation(void (*handler)(const char *message));

void fake_intercept(FakeInterceptor before, FakeInterceptor after);

/* Each fails one call: the nth from now, counting from 1, or the next of a function. */
void fake_fail_call(unsigned n, CUresult status);
void fake_fail_function(const char *name, CUresult status);

/* Fails a function's nth call from now, beside any other that is to fail. A sticky code stays. */
void fake_fail_nth(const char *name, size_t n, CUresult status);

/* Gives each device this much memory. */
void fake_set_memory(size_t bytes);

/* From now on, every call fails but those that a real driver still serves after a fault. */
void fake_go_sticky(CUresult status);

/* These three matter only before the layer loads the driver. */
void fake_hide(const char *name);
void fake_set_version(int version);
void fake_add_variant(const char *name, int version);

/* A null `name` counts the calls of every function. */
size_t fake_call_count(const char *name);

/* A global-mode capture, which an unguarded release invalidates. */
void fake_begin_capture(void);
bool fake_end_capture(void);
CUstreamCaptureMode fake_capture_mode(void);

/* While held, the destructors of user objects wait for fake_run_callbacks. */
void fake_hold_callbacks(bool held);
void fake_run_callbacks(void);

/* For tests that cannot guess a call's history: any address is mapped, and any stream capturing. */
void fake_trust_arguments(void);

/* Lets a parent go before its children, as it must once a destroy has failed. */
void fake_tolerate_orphans(void);

/* An object that a test owns, of a raw type such as "CUstream", and its end. */
uintptr_t fake_new(const char *type);
void fake_delete(uintptr_t object);
bool fake_is_alive(uintptr_t object);

/* A second value for an object that fits an int, as a cuFFT plan must. */
uintptr_t fake_number_of(uintptr_t object);

/* What is made after a mark can be abandoned: it stays alive, and no longer counts as a leak. */
size_t fake_mark(void);
void fake_abandon_since(size_t mark);

/* Work on a stream that uses this memory or object, and runs until somebody waits or asks. */
void fake_start_work(CUstream stream, uintptr_t uses);

/* One of the fake's functions, such as another library's destroy. */
void *fake_address_of(const char *name);

/* Leaves out what programs do not destroy, such as a kernel or a library. */
size_t fake_live_objects(void);

CUcontext fake_context_of(uintptr_t object);
CUcontext fake_current_context(void);
void fake_set_current_context(CUcontext context);

#ifdef __cplusplus
}
#endif

#endif
/* Template revision 0.4.0 */
